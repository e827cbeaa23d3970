package cli

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

type listenFlags struct {
	stream   operate.Stream
	count    uint
	duration time.Duration
}

func (c *operatorCommands) listenCommand() *cobra.Command {
	var f listenFlags
	listen := func(ctx context.Context, server *tickets.Operator, _ []string) error {
		return c.listen(ctx, server, f)
	}
	command := c.command("listen", "Print events as they arrive; with --json, one object a line", cobra.NoArgs, listen)
	flags := command.Flags()
	flags.BoolVar(&f.stream.SSE, "sse", false, "use legacy SSE")
	flags.StringVar(&f.stream.Kind, "kind", "", "only these `KINDS`, with commas between: "+strings.Join(operate.Kinds, ", "))
	flags.StringVar(&f.stream.Topic, "topic", "", "only this `TOPIC`, and those below it")
	flags.StringVar(&f.stream.Level, "level", "info", "only this `LEVEL`, and those above it")
	flags.UintVarP(&f.count, "count", "n", 0, "stop after `N` events")
	flags.DurationVar(&f.duration, "for", 0, "stop after this `TIME`, such as 30s")
	return command
}

func (c *operatorCommands) listen(ctx context.Context, server *tickets.Operator, f listenFlags) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if f.duration > 0 {
		timer := time.AfterFunc(f.duration, stop)
		defer timer.Stop()
	}
	var printed uint
	onEvent := func(event operate.Event) {
		if ctx.Err() != nil {
			return
		}
		err := c.streamEvent(event)
		printed++
		if err != nil || printed == f.count {
			stop()
		}
	}
	onConnection := func(problem error) {
		if problem != nil {
			c.remark("Reconnecting: %v", problem)
			return
		}
		c.remark("Listening to %s over %s.", server.Name, f.stream.Transport())
	}
	return server.Listen(ctx, f.stream, operate.Listener{Heard: onEvent, Connected: onConnection})
}

func (t *terminal) streamEvent(event operate.Event) error {
	if t.json {
		return json.NewEncoder(t.out).Encode(event)
	}
	t.printEvent(event)
	return nil
}
