package workbench_test

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/traffic"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/proxy"
	"mcpdesk/runtime/wiretest"
)

func TestRecordedCallsAreRunAgainAndSavedUnlessTheyWereMasked(t *testing.T) {
	user := apptest.NewUser(t)
	web := httptest.NewServer(&wiretest.Server{})
	defer web.Close()
	user.Write(apptest.CursorFile, fmt.Sprintf(`{"mcpServers": {"notes": {"url": %q}}}`, web.URL))
	recorder := user.Traffic.Record(traffic.Recording{Server: "notes", Editors: []string{"zed"}})
	for _, call := range [][2]string{{`{"n":1}`, "hello"}, {`{"password":"x"}`, "hello"}, {`{"n":2}`, "goodbye"}} {
		recorder.Tap(proxy.FromClient, fmt.Appendln(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":`, call[0], "}}"))
		recorder.Tap(proxy.FromServer, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":%q}]}}`+"\n", call[1]))
	}
	recorder.Close(traffic.Exit{})
	calls, err := user.Traffic.Calls(traffic.Filter{})
	user.Check(err)

	repeat, err := user.Workbench.PrepareRepeat(t.Context(), calls.Found[0].Call, "")
	if err != nil || repeat.Label != "notes" || string(repeat.Arguments) != `{"n":1}` {
		t.Errorf("got %+v, %v", repeat, err)
	}
	if _, err := user.Workbench.PrepareRepeat(t.Context(), calls.Found[1].Call, ""); !strings.Contains(fmt.Sprint(err), "masked") {
		t.Errorf("got %v", err)
	}

	saved, err := user.Workbench.SaveRecorded("~/suite.yaml", traffic.Filter{})
	if err != nil || saved.Steps != 2 || !strings.Contains(fmt.Sprint(saved.Remarks), "masked") || !strings.Contains(saved.Remarks[0], `"echo"`) {
		t.Fatalf("got %+v, %v", saved, err)
	}
	test, err := user.Workbench.PrepareTest(t.Context(), "~/suite.yaml", workbench.Selector{})
	user.Check(err)
	report := test.Suite.Run(t.Context(), test.Server(traffic.Tracing{}), func(suite.Step) {})
	if report.Steps[0].Status != "pass" || report.Steps[1].Status != "fail" {
		t.Errorf("only the step whose answer has changed should fail: %+v", report)
	}
}
