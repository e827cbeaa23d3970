package workbench_test

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/toolbook"
	"mcpdesk/app/traffic"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wait"
)

const traceback = "Traceback (most recent call last):\n  File \"server.py\", line 3\nKeyError: 'name'"

var printTraceback = "cat >&2 <<'END'\n" + traceback + "\nEND\n"

// author has one server of their own open.
type author struct {
	apptest.User
	*workbench.Connection
	t    *testing.T
	file string
}

func newAuthor(t *testing.T, user apptest.User, file, body string) author {
	a := author{User: user, t: t, file: file}
	a.edit("Greets", body)
	selector, err := user.Workbench.SelectorOf(workbench.Typed{Server: "sh " + file, Extras: "API_KEY=opensesame1", Folder: "~/source"})
	user.Check(err)
	decline := func(context.Context, client.Question) client.Answer { return client.Answer{Action: "decline"} }
	a.Connection, err = user.Workbench.Connect(t.Context(), selector, decline)
	user.Check(err)
	t.Cleanup(a.Close)
	user.Check(a.Restart(t.Context()))
	return a
}

func (a author) edit(description, body string) {
	a.Write("source/"+a.file, apptest.ScriptServer(description, body))
}

func (a author) greet() workbench.Run {
	return a.Run(a.t.Context(), workbench.Request{Item: a.View().Tools[0], Arguments: json.RawMessage(`{"name":"tea"}`)})
}

func (a author) await(what string, isTrue func() bool) {
	a.t.Helper()
	if !wait.AtMost(a.t.Context(), 20*time.Second, 10*time.Millisecond, isTrue) {
		a.t.Fatalf("waited in vain for %s", what)
	}
}

func (a author) runSuite() suite.Report {
	a.t.Setenv("API_KEY", "opensesame1")
	test, err := a.Workbench.PrepareTest(a.t.Context(), "~/suite.yaml", workbench.Selector{})
	a.Check(err)
	return test.Suite.Run(a.t.Context(), test.Server(traffic.Tracing{}), func(suite.Step) {})
}

func (a author) save(run workbench.Run) {
	_, err := a.Workbench.SaveAsTest("~/suite.yaml", run.Outcome.Call)
	a.Check(err)
}

func TestAServerThatCrashedStartsAgainAtTheNextRun(t *testing.T) {
	a := newAuthor(t, apptest.NewUser(t), "server.sh", printTraceback+"exit 3")
	crashed := a.greet()
	if crashed.Problem != "The server ended (exit status 3) before it answered." || crashed.Output.Text(workbench.Stderr) != traceback {
		t.Errorf("got %q, and the stderr %q", crashed.Problem, crashed.Output.Text(workbench.Stderr))
	}
	if view := a.View(); view.Phase != workbench.Stopped || view.Problem != "The server ended (exit status 3)." {
		t.Errorf("got phase %d: %q", view.Phase, view.Problem)
	}

	a.edit("Greets warmly", "say hello")
	mended := a.greet()
	if mended.Outcome.Result.Text() != "hello" || mended.Output.Text(workbench.Stderr) != "" {
		t.Errorf("got %q, %q, and the stderr %q", mended.Problem, mended.Outcome.Result.Text(), mended.Output.Text(workbench.Stderr))
	}
	changes := a.View().ToolChanges
	if len(changes) != 1 || changes[0].Kind != toolbook.Changed || !strings.Contains(changes[0].Diff, "+Greets warmly") {
		t.Errorf("got %+v", changes)
	}

	a.save(mended)
	if report := a.runSuite(); !report.OK {
		t.Errorf("the saved test fails at once: %+v", report)
	}
	a.edit("Greets warmly", "say goodbye")
	if report := a.runSuite(); report.OK || report.Steps[0].Actual != `"goodbye"` {
		t.Errorf("the saved test must fail on another result: %+v", report)
	}
}

func TestAnErrorOfTheProtocolHasItsTracebackBesideItWithoutSecrets(t *testing.T) {
	a := newAuthor(t, apptest.NewUser(t), "server.sh", printTraceback+`echo "with $API_KEY" >&2; refuse "Internal error"`)
	run := a.greet()
	a.await("the traceback", func() bool { return run.Output.Text(workbench.Stderr) == traceback+"\nwith ***" })
	if run.OK() || run.Outcome.Result.Text() != "Internal error (error -32603)" || !strings.Contains(run.Output.Text(workbench.Wire), "← error -32603") {
		t.Errorf("got %q, and the wire %q", run.Outcome.Result.Text(), run.Output.Text(workbench.Wire))
	}
}

func TestEachSavedStepRunsAgainstItsOwnServer(t *testing.T) {
	user := apptest.NewUser(t)
	first, second := newAuthor(t, user, "first.sh", "say one"), newAuthor(t, user, "second.sh", "say two")
	t.Setenv("API_KEY", "opensesame1")
	for _, a := range []author{first, second, first, second} {
		a.save(a.greet())
	}
	if written := user.Read("suite.yaml"); strings.Count(written, "first.sh") != 1 || strings.Count(written, "second.sh") != 2 {
		t.Errorf("got\n%s", written)
	}
	if report := first.runSuite(); !report.OK || len(report.Steps) != 4 {
		t.Errorf("got %+v", report)
	}
}

func TestAChangeOfSourceRestartsTheServerAndItsOwnDataDoesNot(t *testing.T) {
	a := newAuthor(t, apptest.NewUser(t), "server.sh", "date >> data.json; say one")
	a.Check(a.WatchSources(t.Context(), a.View().SourceFolder()))
	a.greet()
	time.Sleep(time.Second)
	if starts := a.View().Starts; starts != 1 {
		t.Fatalf("it has started %d times", starts)
	}
	a.Write("source/server.sh", "echo broken >&2; exit 1")
	a.await("the failed start", func() bool {
		return a.View().Phase == workbench.Stopped && a.View().Output.Text(workbench.Stderr) == "broken"
	})
	a.edit("Greets twice", "say two")
	a.await("the second start", func() bool { return a.View().Starts == 2 })
	if got := a.greet().Outcome.Result.Text(); got != "two" || len(a.View().ToolChanges) != 1 {
		t.Errorf("got %q, and the changes %+v", got, a.View().ToolChanges)
	}
}

func TestFloodsAndLargeResultsLeaveMemoryBounded(t *testing.T) {
	a := newAuthor(t, apptest.NewUser(t), "server.sh", `yes "a line of noise" | head -c 5000000 >&2; echo last >&2
printf '{"jsonrpc":"2.0","id":%s,"result":{"content":[{"type":"text","text":"' "$id"; head -c 20000000 /dev/zero | tr '\0' x; echo '"}]}}'`)
	var run workbench.Run
	for range 3 {
		run = a.greet()
	}
	if len(run.Outcome.Result.Text()) != 20_000_000 || len(a.View().Runs) != 2 {
		t.Errorf("got %q, and %d runs are kept", run.Problem, len(a.View().Runs))
	}
	a.await("the end of stderr", func() bool { return strings.HasSuffix(run.Output.Text(workbench.Stderr), "noise\nlast") })
	runtime.GC()
	var memory runtime.MemStats
	if runtime.ReadMemStats(&memory); memory.HeapAlloc > 150<<20 {
		t.Errorf("%d MiB are held", memory.HeapAlloc>>20)
	}
}

func TestFieldsThatVaryBetweenLikeRunsAreFound(t *testing.T) {
	a := newAuthor(t, apptest.NewUser(t), "server.sh", `reply "{\"content\":[],\"structuredContent\":{\"id\":$id,\"text\":\"tea\"}}"`)
	a.greet()
	run := a.greet()
	if got := a.View().VaryingFields(run); !slices.Equal(got, []string{"json.id"}) {
		t.Errorf("got %q", got)
	}
}

func TestADestructiveToolIsAskedAboutUntilItIsTrusted(t *testing.T) {
	a := newAuthor(t, apptest.NewUser(t), "server.sh", "say hello")
	greet := a.View().Tools[0]
	if a.NeedsConsent(greet) == "" {
		t.Error("a tool without annotations is not asked about")
	}
	a.Trust(greet)
	a.Check(a.Restart(t.Context()))
	if question := a.NeedsConsent(greet); question != "" {
		t.Errorf("it is asked again: %s", question)
	}
}

func TestRecentServersAreKeptWithoutTheirKeys(t *testing.T) {
	user := apptest.NewUser(t)
	for _, typed := range []workbench.Typed{
		{Server: "node a.js"},
		{Server: "node b.js", Extras: "DEBUG=1\nAPI_KEY=opensesame1"},
		{Server: "node c.js --api-key opensesame1"},
		{Server: "API_KEY=opensesame1 node d.js"},
		{Server: "https://example.invalid/mcp?token=opensesame1"},
		{Server: "https://example.invalid/mcp", Extras: "Authorization: Bearer opensesame1"},
		{Server: " node a.js "},
	} {
		user.Check(user.Workbench.KeepRecent(typed))
	}
	recent, err := user.Workbench.Recent()
	user.Check(err)
	if got := fmt.Sprint(recent); got != "[{node a.js  } {https://example.invalid/mcp  } {node b.js DEBUG=1 }]" {
		t.Errorf("got %s", got)
	}
}
