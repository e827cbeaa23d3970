package workbench_test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/wiretest"
)

func TestACallGoesToTheNamedEntryAndCanBeKeptAsATest(t *testing.T) {
	user, server := apptest.NewUser(t), &wiretest.Server{}
	web := httptest.NewServer(server)
	defer web.Close()
	user.Write(apptest.CursorFile, fmt.Sprintf(`{"mcpServers": {"notes": {"url": %q}}}`, web.URL))
	user.Write(apptest.GeminiFile, `{"mcpServers": {"notes": {"command": "another"}}}`)

	target, err := user.Workbench.Find(t.Context(), workbench.Selector{Name: "notes"})
	user.Check(err)
	if !strings.Contains(target.Remark, "Using Cursor's entry") || server.Count("initialize") > 0 {
		t.Errorf("finding must name the entry, and call nothing: %q", target.Remark)
	}
	var trace []string
	tracing := traffic.Tracing{Level: traffic.TraceMessages, Show: func(line string) { trace = append(trace, line) }}
	session, err := target.Open(t.Context(), workbench.Callbacks{Tracing: tracing})
	user.Check(err)
	defer session.Close()
	outcome, err := session.Call(t.Context(), session.Tools[0], json.RawMessage("{}"))
	user.Check(err)
	if want := []string{"→ tools/call #3", "← result #3"}; outcome.Result.Text() != "hello" || !slices.Equal(trace[len(trace)-2:], want) {
		t.Errorf("got %q, and the trace %q", outcome.Result.Text(), trace)
	}

	_, err = user.Workbench.SaveAsTest("~/suite.yaml", outcome.Call)
	user.Check(err)
	test, err := user.Workbench.PrepareTest(t.Context(), "~/suite.yaml", workbench.Selector{})
	user.Check(err)
	if report := test.Suite.Run(t.Context(), test.Server(traffic.Tracing{}), func(suite.Step) {}); !report.OK || server.Count("tools/call") != 2 {
		t.Errorf("got %+v", report)
	}
}

func TestAServerGivenInTwoWaysIsWrongUsage(t *testing.T) {
	selector := workbench.Selector{Name: "notes", Spec: servers.Spec{Command: []string{"notes"}}}
	if _, err := apptest.NewUser(t).Workbench.Find(t.Context(), selector); !usage.Is(err) {
		t.Errorf("got %v", err)
	}
}
