package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/form"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
	"mcpdesk/app/usage"
)

func (c *operatorCommands) eventsCommand() *cobra.Command {
	var level, topic string
	line := c.operates("log MESSAGE", "Post a log line", cobra.ExactArgs(1), func(ctx context.Context, server *tickets.Operator, args []string) error {
		return c.sentResult(server.PostLine(ctx, args[0], level, topic))
	})
	line.Flags().StringVar(&level, "level", "info", "its `LEVEL`: "+strings.Join(operate.Levels, ", "))
	line.Flags().StringVar(&topic, "topic", "general", "its `TOPIC`, which listeners filter by")

	var sse bool
	test := c.operates("test", "Send a line on a topic of its own, and check that it arrives", cobra.NoArgs, func(ctx context.Context, server *tickets.Operator, _ []string) error {
		return c.checklistResult(server.TestSubscription(ctx, sse))
	})
	test.Flags().BoolVar(&sse, "sse", false, "use legacy SSE")

	return c.operateGroup(c.operates("events", "Listen to a server's events, cause some, or send them to MQTT", cobra.NoArgs, c.recentEvents),
		c.listenCommand(), c.announceCommand("on", true), c.announceCommand("off", false), line,
		c.timerCommand("countdown", "Start a countdown that announces itself", false),
		c.timerCommand("clock", "Run a clock that announces itself, and wait for its end", true),
		c.operates("ticket", "Open a test ticket", cobra.NoArgs, func(ctx context.Context, server *tickets.Operator, _ []string) error {
			return c.sentResult(server.OpenTestTicket(ctx))
		}),
		c.operates("demo", "Switch every kind on, and cause an event of each", cobra.NoArgs, func(ctx context.Context, server *tickets.Operator, _ []string) error {
			return c.checklistResult(server.RunEventDemo(ctx))
		}), test, c.mqttCommand())
}

type announced struct {
	Kinds []string `json:"kinds"`
}

func (c *operatorCommands) printKinds(kinds []string) {
	c.line("Announced: %s.", cmp.Or(strings.Join(kinds, ", "), "nothing. `mcpdesk events on` switches every kind on"))
}

func (c *operatorCommands) printEvent(event operate.Event) {
	c.line("%s  %-8s  %-7s  %s: %s", event.At.Local().Format(time.TimeOnly), event.Kind, event.Level, event.Topic, strings.Join(strings.Fields(event.Message), " "))
}

func (c *operatorCommands) recentEvents(ctx context.Context, server *tickets.Operator, _ []string) error {
	settings, err := server.Settings(ctx)
	if err != nil {
		return err
	}
	events, err := server.RecentEvents(ctx)
	if err != nil {
		return err
	}
	return c.result(struct {
		announced
		Events []operate.Event `json:"events"`
	}{announced{settings.Events}, events}, true, func() {
		for _, event := range slices.Backward(events) {
			c.printEvent(event)
		}
		c.printKinds(settings.Events)
	})
}

func (c *operatorCommands) listenCommand() *cobra.Command {
	var stream operate.Stream
	var count uint
	var length time.Duration
	command := c.operates("listen", "Print events as they arrive; with --json, one object a line", cobra.NoArgs, func(ctx context.Context, server *tickets.Operator, _ []string) error {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		if length > 0 {
			defer time.AfterFunc(length, stop).Stop()
		}
		var heard uint
		return server.Listen(ctx, stream, operate.Listener{
			Heard: func(event operate.Event) {
				if ctx.Err() != nil {
					return
				}
				if !c.json {
					c.printEvent(event)
				} else if json.NewEncoder(c.out).Encode(event) != nil {
					stop()
				}
				if heard++; heard == count {
					stop()
				}
			},
			Connected: func(problem error) {
				if problem != nil {
					c.remark("Reconnecting: %v", problem)
				} else {
					c.remark("Listening to %s over %s.", server.Name, stream.Transport())
				}
			},
		})
	})
	flags := command.Flags()
	flags.BoolVar(&stream.SSE, "sse", false, "use legacy SSE")
	flags.StringVar(&stream.Kind, "kind", "", "only these `KINDS`, with commas between: "+strings.Join(operate.Kinds, ", "))
	flags.StringVar(&stream.Topic, "topic", "", "only this `TOPIC`, and those below it")
	flags.StringVar(&stream.Level, "level", "info", "only this `LEVEL`, and those above it")
	flags.UintVarP(&count, "count", "n", 0, "stop after `N` events")
	flags.DurationVar(&length, "for", 0, "stop after this `TIME`, such as 30s")
	return command
}

func (c *operatorCommands) announceCommand(word string, on bool) *cobra.Command {
	short := "Switch kinds " + word + ", or all of them: " + strings.Join(operate.Kinds, ", ")
	return c.operates(word+" [KIND...]", short, cobra.ArbitraryArgs, func(ctx context.Context, server *tickets.Operator, args []string) error {
		named := form.Words(strings.Join(args, ","))
		if len(args) == 0 {
			named = operate.Kinds
		}
		kinds, err := server.Announce(ctx, on, named...)
		if err != nil {
			return err
		}
		return c.result(announced{kinds}, true, func() { c.printKinds(kinds) })
	})
}

func (c *operatorCommands) timerCommand(name, short string, clock bool) *cobra.Command {
	timer := operate.DefaultTimer
	timer.Clock = clock
	command := c.operates(name, short, cobra.NoArgs, func(ctx context.Context, server *tickets.Operator, _ []string) error {
		return c.sentResult(server.PushTimer(ctx, timer))
	})
	command.Flags().Float64Var(&timer.Seconds, "seconds", timer.Seconds, "run for `N` seconds")
	command.Flags().Float64Var(&timer.Every, "every", timer.Every, "announce every `N` seconds")
	return command
}

func (c *operatorCommands) sentResult(sent operate.Sent, err error) error {
	if err != nil {
		return err
	}
	return c.result(sent, true, func() { c.line("%s", sent.Summary) })
}

func (c *operatorCommands) mqttCommand() *cobra.Command {
	var test bool
	command := c.operates("mqtt [NAME=VALUE...]", "Show or change the MQTT broker", cobra.ArbitraryArgs, func(ctx context.Context, server *tickets.Operator, args []string) error {
		typed, err := assignments(args)
		if err != nil {
			return err
		}
		for name, value := range typed {
			if !strings.EqualFold(name, "password") || value == `""` {
				continue
			} else if value != "-" {
				return usage.Errorf("other programs can read a command line: write password=- and give it on stdin")
			} else if typed[name], err = c.readPassword("The broker's password"); err != nil {
				return err
			}
		}
		if test {
			typed["test"] = "true"
		}
		broker, err := server.MQTT(ctx, typed)
		if err != nil {
			return err
		}
		summary, _ := broker.Verdict()
		return c.result(broker, !broker.TestFailed(), func() { // a broker may be set before it is up
			if m := broker.MQTT; m.URL != "" {
				c.line("url=%s topicPrefix=%s username=%s qos=%d retain=%t", m.URL, m.TopicPrefix, m.Username, m.QoS, m.Retain)
			}
			c.line("%s", summary)
		})
	})
	command.Long = "Show or change the MQTT broker. The names are url, topicPrefix, username, password, qos and retain.\n" +
		"password=- reads it from stdin, and url= stops publishing."
	command.Example = "  mcpdesk events mqtt url=mqtt://localhost:1883 username=desk password=- --test"
	command.Flags().BoolVar(&test, "test", false, "send a test message, and fail unless the broker takes it")
	return command
}
