package workbench

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"mcpdesk/app/review"
	"mcpdesk/app/state"
	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/client"
)

// Phase is how a Connection stands.
type Phase int

// The phases. A Stopped server has died or did not start, and starts again at the next run.
const (
	Starting Phase = iota
	Running
	Stopped
)

// Connection is one server that a person works with, through any number of its restarts.
// Any number of goroutines may use it at once. A method that takes a context may wait for the server, and so may Close.
type Connection struct {
	// Changed is signalled whenever the View, or an Output, may have changed.
	Changed state.Signal

	service  Service
	selector Selector
	elicit   func(context.Context, client.Question) client.Answer
	life     context.Context //nolint:containedctx // ends all that goes on between runs
	end      context.CancelFunc

	starting sync.Mutex // one launch at a time

	mu          sync.Mutex
	view        View
	launch      *serverLaunch      // nil unless the server is running
	cancelStart context.CancelFunc // of the latest launch, while it is under way
	output      *Output
	listening   []*Output // of the runs that are under way
	lastNumber  int
	seen        review.Results
	trusted     map[string]bool
	subscribed  map[string]context.CancelFunc // by URI
	endWatch    context.CancelFunc
}

// View is a Connection at one moment. Its lists are never altered afterwards.
type View struct {
	Target
	Phase Phase
	// Problem says why it is Stopped. Its stderr is in Output.
	Problem     string
	WantsSignIn bool
	// FailedToStart tells a server that never answered from one that died later.
	FailedToStart bool
	// Starts counts the launches that have succeeded.
	Starts int
	// Server is the name and version that it gives itself.
	Server, Protocol          string
	CanSubscribe, CanComplete bool

	// Tools, Resources and Prompts are those last listed. They stay while the server is not running.
	Tools, Resources, Prompts []Item
	// Listings goes up whenever those are listed again.
	Listings int
	// ListProblem says why the resources or the prompts could not be listed.
	ListProblem string
	// ToolChanges is how the tools changed at the last restart, or since.
	ToolChanges []toolbook.Change

	// Runs has the newest first.
	Runs []Run
	// Output is all that the server has said since it last started.
	Output *Output
	// Subscriptions are URIs.
	Subscriptions []string
	// Watching is the folder whose source files restart the server, or is empty.
	Watching string
}

// Connect finds the server, and launches nothing: Restart or Run does. The caller must Close the connection.
// elicit puts the server's questions to the person.
func (s Service) Connect(
	ctx context.Context, selector Selector, elicit func(context.Context, client.Question) client.Answer,
) (*Connection, error) {
	var err error
	if selector.Project, err = s.Settings.ProjectOrChosen(selector.Project); err != nil {
		return nil, err
	}
	target, err := s.Find(ctx, selector)
	if err != nil {
		return nil, err
	}
	c := &Connection{
		Changed: state.NewSignal(), service: s, selector: selector, elicit: elicit,
		view:    View{Target: target, Phase: Stopped},
		trusted: map[string]bool{}, subscribed: map[string]context.CancelFunc{},
	}
	c.life, c.end = context.WithCancel(context.WithoutCancel(ctx))
	return c, nil
}

// View is cheap.
func (c *Connection) View() View {
	c.mu.Lock()
	defer c.mu.Unlock()
	view := c.view
	view.Output = c.output
	view.Subscriptions = slices.Sorted(maps.Keys(c.subscribed))
	return view
}

// update makes a change under the lock, and signals it.
func (c *Connection) update(change func()) {
	c.mu.Lock()
	change()
	c.mu.Unlock()
	c.Changed.Send()
}

// Close ends the server, and returns once it has gone.
func (c *Connection) Close() {
	c.end()
	c.starting.Lock()
	defer c.starting.Unlock()
	c.stop()
}

// NeedsConsent is the question to ask before an item is run, or is empty.
func (c *Connection) NeedsConsent(item Item) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trusted[item.Name] {
		return ""
	}
	return DestructiveQuestion(item.Tool)
}

// Trust answers a tool's question for the rest of the connection.
func (c *Connection) Trust(item Item) { c.update(func() { c.trusted[item.Name] = true }) }

// Complete is as a Session's. A server that is not running has no suggestions.
func (c *Connection) Complete(ctx context.Context, item Item, field string, values map[string]string) ([]string, error) {
	running := c.running()
	if running == nil {
		return nil, nil
	}
	return running.Complete(ctx, item, field, values)
}

// Review is the report for the server's author. It also counts the results of the runs since the server last started.
func (c *Connection) Review(ctx context.Context) ([]diagnose.Check, error) {
	running, err := c.ensureRunning(ctx)
	if err != nil {
		return nil, err
	}
	tools := toolsOf(c.View().Tools)
	seen := review.TryHarmlessTools(ctx, running.client, tools)
	c.mu.Lock()
	for tool, fault := range c.seen {
		seen.Note(tool, fault)
	}
	c.mu.Unlock()
	checks := review.Of(cmp.Or(running.entry.Name, running.client.Name), tools, seen)
	for i := range checks {
		checks[i].Detail = running.server.Hide(checks[i].Detail)
	}
	return checks, ctx.Err()
}

func toolsOf(items []Item) (tools []client.Tool) {
	for _, item := range items {
		tools = append(tools, item.Tool)
	}
	return tools
}
