package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/app/review"
	"mcpdesk/app/state"
	"mcpdesk/app/toolbook"
	"mcpdesk/app/traffic"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wait"
	"mcpdesk/runtime/wire"
)

// newsPause keeps a flood of notifications from becoming a flood of requests.
const newsPause = 250 * time.Millisecond

// serverLaunch is one start of a Connection's server.
type serverLaunch struct {
	*Session
	life         context.Context //nolint:containedctx // ends with this start of the server
	end          context.CancelFunc
	listsChanged state.Signal
}

// Restart reads the server's entry again, and starts the server anew. It is also the way to start it for the first time.
func (c *Connection) Restart(ctx context.Context) error {
	target, err := c.service.Find(ctx, c.selector)
	if err != nil {
		return err
	}
	c.update(func() { c.view.Target = target })
	return c.startAgain(ctx)
}

// startAgain keeps the command as it was, since an entry that has changed is launched only when somebody asks.
func (c *Connection) startAgain(ctx context.Context) error {
	c.update(func() {
		if c.cancelStart != nil {
			c.cancelStart()
		}
	})
	c.starting.Lock()
	defer c.starting.Unlock()
	_, err := c.start(ctx)
	return err
}

func (c *Connection) running() *serverLaunch {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.launch == nil || c.launch.client.Conn().Err() != nil {
		return nil
	}
	return c.launch
}

func (c *Connection) ensureRunning(ctx context.Context) (*serverLaunch, error) {
	c.starting.Lock()
	defer c.starting.Unlock()
	if running := c.running(); running != nil {
		return running, nil
	}
	return c.start(ctx)
}

// stop needs the starting lock.
func (c *Connection) stop() {
	var last *serverLaunch
	c.update(func() { last, c.launch = c.launch, nil })
	if last != nil {
		last.end()
		last.Close()
	}
}

// start needs the starting lock.
func (c *Connection) start(ctx context.Context) (*serverLaunch, error) {
	if err := c.life.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	c.update(func() {
		c.cancelStart = cancel
		c.view.Phase, c.view.Problem, c.view.WantsSignIn = Starting, "", false
		c.view.FailedToStart = false
	})
	c.stop()

	started := &serverLaunch{Session: newSession(c.View().Target), listsChanged: state.NewSignal()}
	c.update(func() { c.output, c.seen = newOutput(started.server.Hide), review.Results{} })
	if err := started.open(ctx, c.optionsFor(started)); err != nil {
		c.update(func() {
			c.view.Phase, c.view.Problem, c.view.WantsSignIn = Stopped, problemOf(err), wire.WantsSignIn(err)
			c.view.FailedToStart = true
		})
		return nil, err
	}
	started.life, started.end = context.WithCancel(c.life)
	c.update(func() { c.view.ToolChanges = nil })
	c.list(ctx, started)
	c.update(func() {
		c.launch = started
		c.view.Phase = Running
		c.view.Starts++
		c.view.Server = strings.TrimSpace(started.client.Name + " " + started.client.Version)
		c.view.Protocol = started.client.Protocol
		c.view.CanSubscribe, c.view.CanComplete = started.client.CanSubscribe(), started.client.CanComplete()
	})
	go started.client.FollowLists(started.life) //nolint:errcheck // without it, a list is renewed only by a restart
	go c.attend(started, c.View().Subscriptions)
	return started, nil
}

func (c *Connection) optionsFor(started *serverLaunch) client.Options {
	writerOf := func(stream Stream) streamWriter { return streamWriter{connection: c, stream: stream} }
	options := started.optionsFor(Callbacks{
		Elicit:  c.elicit,
		Stderr:  writerOf(Stderr),
		Tracing: traffic.Tracing{Level: traffic.TraceVerbose, Show: writerOf(Wire).addLine, MaxBytes: longestWireMessage},
	})
	options.Logs, options.StandsInForModel = true, true
	options.Roots = []string{}
	if c.selector.Project != "" {
		options.Roots = []string{c.selector.Project}
	}
	options.OnNotification = func(method string, params json.RawMessage) {
		switch said := readNotification(method, params); {
		case said.changesAList():
			started.listsChanged.Send()
		case method == string(mcp.MethodNotificationResourceUpdated):
			started.updates.note(said.URI)
		case said.isLog():
			writerOf(Log).addLine(said.line())
		case said.line() != "":
			writerOf(Progress).addLine(said.line())
		}
	}
	return options
}

// attend keeps the view true between runs, until this launch ends.
func (c *Connection) attend(started *serverLaunch, subscriptions []string) {
	c.renewSubscriptions(started, subscriptions)
	for wait.Sleep(started.life, newsPause) {
		select {
		case <-started.listsChanged:
			if started.refreshTools(started.life) == nil {
				c.list(started.life, started)
			}
		case <-started.updates.signal:
			c.readUpdated(started)
		case <-started.client.Conn().Done():
			c.noteDeath(started)
			return
		case <-started.life.Done():
		}
	}
}

func (c *Connection) noteDeath(started *serverLaunch) {
	ending := started.server.Hide(started.client.Conn().Ending())
	c.update(func() {
		if c.launch == started && c.view.Phase == Running {
			c.view.Phase, c.view.Problem = Stopped, ending
		}
	})
}

// list puts the session's tools into the view, with its resources and prompts.
func (c *Connection) list(ctx context.Context, started *serverLaunch) {
	resources, resourcesErr := started.Resources(ctx)
	prompts, promptsErr := started.Prompts(ctx)
	if ctx.Err() != nil {
		return
	}
	var changes []toolbook.Change
	if before := c.View(); before.Listings > 0 {
		changes = toolbook.Compare(client.Definitions(toolsOf(before.Tools)), client.Definitions(started.Tools), started.server.Hide)
	}
	c.update(func() {
		c.view.Tools = itemsOf(started.Tools, ToolItem)
		c.view.Resources = itemsOf(resources, ResourceItem)
		c.view.Prompts = itemsOf(prompts, PromptItem)
		c.view.ListProblem = problemOf(errors.Join(resourcesErr, promptsErr))
		c.view.Listings++
		if len(changes) > 0 {
			c.view.ToolChanges = changes
		}
	})
}

func itemsOf[Listed any](all []Listed, itemOf func(Listed) Item) (items []Item) {
	for _, each := range all {
		items = append(items, itemOf(each))
	}
	return items
}

// problemOf leaves out the end of the server's stderr, which the Output has in full.
func problemOf(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, context.Canceled):
		return "It was cancelled."
	}
	problem, _, _ := strings.Cut(err.Error(), wire.StderrHeading)
	return problem
}
