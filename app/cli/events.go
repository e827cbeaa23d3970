package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/form"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

func (c *operatorCommands) eventsCommand() *cobra.Command {
	return c.group(
		c.command("events", "Listen to a server's events, cause some, or send them to MQTT", cobra.NoArgs, c.recentEvents),
		c.listenCommand(),
		c.announceCommand("on", true),
		c.announceCommand("off", false),
		c.postLineCommand(),
		c.timerCommand("countdown", "Start a countdown that announces itself", false),
		c.timerCommand("clock", "Run a clock that announces itself, and wait for its end", true),
		c.command("ticket", "Open a test ticket", cobra.NoArgs, c.openTestTicket),
		c.command("demo", "Switch every kind on, and cause an event of each", cobra.NoArgs, c.runEventDemo),
		c.testSubscriptionCommand(),
		c.mqttCommand(),
	)
}

type kindsOutput struct {
	Kinds []string `json:"kinds"`
}

type eventsOutput struct {
	Kinds  []string        `json:"kinds"`
	Events []operate.Event `json:"events"`
}

func (c *operatorCommands) printKinds(kinds []string) {
	c.line("Announced: %s.", cmp.Or(strings.Join(kinds, ", "), "nothing. `mcpdesk events on` switches every kind on"))
}

func (t *terminal) printEvent(event operate.Event) {
	at := event.At.Local().Format(time.TimeOnly)
	t.line("%s  %-8s  %-7s  %s: %s", at, event.Kind, event.Level, event.Topic, oneLine(event.Message))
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
	return c.result(eventsOutput{Kinds: settings.Events, Events: events}, true, func() {
		for _, event := range slices.Backward(events) {
			c.printEvent(event)
		}
		c.printKinds(settings.Events)
	})
}

func (c *operatorCommands) announceCommand(word string, on bool) *cobra.Command {
	announce := func(ctx context.Context, server *tickets.Operator, args []string) error {
		return c.announce(ctx, server, on, args)
	}
	short := "Switch kinds " + word + ", or all of them: " + strings.Join(operate.Kinds, ", ")
	return c.command(word+" [KIND...]", short, cobra.ArbitraryArgs, announce)
}

func (c *operatorCommands) announce(ctx context.Context, server *tickets.Operator, on bool, args []string) error {
	named := operate.Kinds
	if len(args) > 0 {
		named = form.Words(strings.Join(args, ","))
	}
	kinds, err := server.Announce(ctx, on, named...)
	if err != nil {
		return err
	}
	return c.result(kindsOutput{Kinds: kinds}, true, func() { c.printKinds(kinds) })
}

func (c *operatorCommands) postLineCommand() *cobra.Command {
	var level, topic string
	post := func(ctx context.Context, server *tickets.Operator, args []string) error {
		return c.sentResult(server.PostLine(ctx, args[0], level, topic))
	}
	command := c.command("log MESSAGE", "Post a log line", cobra.ExactArgs(1), post)
	command.Flags().StringVar(&level, "level", "info", "its `LEVEL`: "+strings.Join(operate.Levels, ", "))
	command.Flags().StringVar(&topic, "topic", "general", "its `TOPIC`, which listeners filter by")
	return command
}

func (c *operatorCommands) timerCommand(name, short string, clock bool) *cobra.Command {
	timer := operate.DefaultTimer
	timer.Clock = clock
	push := func(ctx context.Context, server *tickets.Operator, _ []string) error {
		return c.sentResult(server.PushTimer(ctx, timer))
	}
	command := c.command(name, short, cobra.NoArgs, push)
	command.Flags().Float64Var(&timer.Seconds, "seconds", timer.Seconds, "run for `N` seconds")
	command.Flags().Float64Var(&timer.Every, "every", timer.Every, "announce every `N` seconds")
	return command
}

func (c *operatorCommands) openTestTicket(ctx context.Context, server *tickets.Operator, _ []string) error {
	return c.sentResult(server.OpenTestTicket(ctx))
}

func (c *operatorCommands) runEventDemo(ctx context.Context, server *tickets.Operator, _ []string) error {
	return c.checklistResult(server.RunEventDemo(ctx))
}

func (c *operatorCommands) testSubscriptionCommand() *cobra.Command {
	var sse bool
	test := func(ctx context.Context, server *tickets.Operator, _ []string) error {
		return c.checklistResult(server.TestSubscription(ctx, sse))
	}
	command := c.command("test", "Send a line on a topic of its own, and check that it arrives", cobra.NoArgs, test)
	command.Flags().BoolVar(&sse, "sse", false, "use legacy SSE")
	return command
}

func (c *operatorCommands) sentResult(sent operate.Sent, err error) error {
	if err != nil {
		return err
	}
	return c.result(sent, true, func() { c.line("%s", sent.Summary) })
}
