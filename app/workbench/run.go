package workbench

import (
	"context"
	"errors"
	"slices"
	"time"

	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
)

// The limits of a connection's history. The newest run always stays.
const (
	mostRuns        = 50
	mostResultBytes = 48 << 20
)

// stderrDelay is how long after its answer a run still takes output, as stderr has a pipe of its own.
const stderrDelay = 250 * time.Millisecond

// Run is one request of a Connection, and what came of it.
type Run struct {
	Request
	// Number tells it from the connection's other runs.
	Number int
	At     time.Time
	// IsUpdate says that it was a subscription that read the resource.
	IsUpdate bool
	Output   *Output

	// The rest is set once it IsDone.
	IsDone bool
	Took   time.Duration
	// Outcome has the server's answer. An error of the protocol is a failed result.
	Outcome Outcome
	// Problem says why there was no answer.
	Problem     string
	WantsSignIn bool

	start  int // which of the connection's starts answered it
	cancel context.CancelFunc
}

// Cancel tells the server to stop, if the run is still under way.
func (r Run) Cancel() { r.cancel() }

// OK reports whether the server did what was asked.
func (r Run) OK() bool { return r.IsDone && r.Problem == "" && r.Outcome.OK() }

// Run starts the server if it is not running, and makes the request. The View has the run from its start.
func (c *Connection) Run(ctx context.Context, request Request) Run {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	run := c.beginRun(Run{Request: request, cancel: cancel})
	running, err := c.ensureRunning(ctx)
	if err != nil {
		return c.endRun(run, err)
	}
	run.Item = c.View().asListedNow(request.Item)
	return c.perform(ctx, running, run)
}

// asListedNow has the tool's present definition, which a restart may have changed.
func (v View) asListedNow(item Item) Item {
	for _, listed := range v.Tools {
		if item.Kind == KindTool && listed.Name == item.Name {
			return listed
		}
	}
	return item
}

func (c *Connection) beginRun(run Run) Run {
	c.update(func() {
		c.lastNumber++
		run.Number, run.At = c.lastNumber, time.Now()
		run.Output = newOutput(c.view.server.Hide)
		earlier := slices.DeleteFunc(slices.Clone(c.view.Runs), func(other Run) bool {
			return run.IsUpdate && other.IsUpdate && other.Name == run.Name // or updates would crowd the others out
		})
		c.listening = append(slices.DeleteFunc(slices.Clone(c.listening), c.view.isOfFinishedRun), run.Output)
		c.view.Runs = withinLimits(append([]Run{run}, earlier...))
	})
	return run
}

func (v View) isOfFinishedRun(output *Output) bool {
	return !slices.ContainsFunc(v.Runs, func(run Run) bool { return run.Output == output && !run.IsDone })
}

func (c *Connection) perform(ctx context.Context, running *serverLaunch, run Run) Run {
	run.start = c.View().Starts
	began := time.Now()
	var err error
	run.Outcome, err = running.Do(ctx, run.Request)
	run.Took = time.Since(began)
	if refusal, isRefused := errors.AsType[*wire.RPCError](err); isRefused {
		run.Outcome.Result, err = client.ResultOfRefusal(refusal), nil
	}
	switch {
	case err == nil:
	case running.life.Err() != nil:
		err = &wire.Failure{Detail: "The server was stopped before it answered.", Next: "Run it again."}
	case running.client.Conn().Err() != nil:
		c.noteDeath(running)
	}
	return c.endRun(run, err)
}

func (c *Connection) endRun(run Run, err error) Run {
	run.IsDone, run.Problem, run.WantsSignIn = true, problemOf(err), wire.WantsSignIn(err)
	c.update(func() {
		runs := slices.Clone(c.view.Runs)
		if place := slices.IndexFunc(runs, func(other Run) bool { return other.Number == run.Number }); place >= 0 {
			runs[place] = run
		}
		c.view.Runs = withinLimits(runs)
		if run.Kind == KindTool && err == nil && !run.Outcome.Result.IsError {
			c.seen.Note(run.Name, run.Outcome.Fault)
		}
	})
	time.AfterFunc(stderrDelay, func() {
		c.update(func() {
			c.listening = slices.DeleteFunc(slices.Clone(c.listening), func(output *Output) bool { return output == run.Output })
		})
	})
	return run
}

// withinLimits copies what it keeps, so that the dropped results can be freed.
func withinLimits(runs []Run) []Run {
	bytesHeld := 0
	for i, run := range runs {
		bytesHeld += len(run.Outcome.Result.Raw)
		if i > 0 && (i == mostRuns || bytesHeld > mostResultBytes) {
			return slices.Clone(runs[:i])
		}
	}
	return runs
}

// VaryingFields are the paths at which a run's result differs from that of another like it.
// Runs across a restart are not compared, as the author may have changed the result on purpose.
func (v View) VaryingFields(run Run) []string {
	for _, other := range v.Runs {
		isAlike := other.Kind == run.Kind && other.Name == run.Name && string(other.Arguments) == string(run.Arguments)
		if isAlike && other.Number != run.Number && other.start == run.start && other.OK() && run.OK() {
			return suite.FieldsThatDiffer(run.Outcome.Call, other.Outcome.Call)
		}
	}
	return nil
}
