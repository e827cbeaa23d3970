package traffic_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/traffic"
	"mcpdesk/runtime/proxy"
	"mcpdesk/runtime/wait"
)

// session plays both sides of a recorded session.
type session struct{ *traffic.Recorder }

func record(user apptest.User, server string) session {
	return session{user.Traffic.Record(traffic.Recording{Server: server})}
}

func (s session) send(source proxy.Source, members string, args ...any) {
	s.Tap(source, fmt.Appendf(nil, `{"jsonrpc":"2.0",`+members+"}\n", args...))
}

func (s session) call(id int, tool, answer string) {
	s.send(proxy.FromClient, `"id":%d,"method":"tools/call","params":{"name":%q}`, id, tool)
	if answer != "" {
		s.send(proxy.FromServer, `%s,"id":%d`, answer, id)
	}
}

func (s session) end() { s.Close(traffic.Exit{}) }

// statuses are such as "echo:ok echo:pending".
func statuses(user apptest.User, filter traffic.Filter) string {
	page, err := user.Traffic.Calls(filter)
	user.Check(err)
	var each []string
	for _, call := range page.Found {
		each = append(each, call.Tool+":"+call.Status)
	}
	return strings.Join(each, " ")
}

func awaitStatuses(t *testing.T, user apptest.User, want string) {
	t.Helper()
	if !wait.AtMost(t.Context(), 10*time.Second, 5*time.Millisecond, func() bool { return statuses(user, traffic.Filter{}) == want }) {
		t.Fatalf("got %q, want %q", statuses(user, traffic.Filter{}), want)
	}
}

func segments(user apptest.User) []string {
	paths, err := filepath.Glob(user.Home.Path("traffic", "*.log"))
	user.Check(err)
	return paths
}

func TestEachCallGetsItsOutcomeAndCanBeFiltered(t *testing.T) {
	user := apptest.NewUser(t)
	s := record(user, "notes")
	s.call(1, "slow", "")
	s.send(proxy.FromServer, `"id":1,"method":"roots/list"`)
	s.send(proxy.FromClient, `"id":1,"result":{}`)
	s.call(2, "good", `"result":{"text":"Green Tea"}`)
	s.call(3, "bad", `"result":{"isError":true}`)
	s.call(4, "bad", `"error":{"code":1}`)
	s.call(5, "late", "")
	s.send(proxy.FromClient, `"method":"notifications/cancelled","params":{"requestId":5,"_meta":{"io.modelcontextprotocol/clientInfo":{"name":"Cursor"}}}`)
	awaitStatuses(t, user, "slow:pending :ok good:ok bad:error bad:error late:cancelled")
	s.end()
	other := record(user, "other")
	other.call(1, "good", `"result":{}`)
	other.end()

	for want, filter := range map[string]traffic.Filter{
		"slow:unanswered bad:error bad:error": {Errors: true},
		"good:ok good:ok":                     {Tool: "good"},
		"good:ok":                             {Search: "green tEA"},
		"late:cancelled good:ok":              {Limit: 2},
		"bad:error late:cancelled":            {Limit: 2, Server: "notes"},
		"slow:unanswered":                     {Editor: "cursor", Tool: "slow"},
		"":                                    {Editor: "zed"},
	} {
		if got := statuses(user, filter); got != want {
			t.Errorf("%+v: got %q, want %q", filter, got, want)
		}
	}
	stats, err := user.Traffic.Stats(traffic.Filter{})
	user.Check(err)
	if first := stats.Found[0]; len(stats.Found) != 5 || first.Tool != "bad" || first.Calls != 2 || first.Errors != 2 {
		t.Errorf("got %+v", stats.Found)
	}
}

func TestTheClientsNamePicksAmongTheEditors(t *testing.T) {
	for name, want := range map[string]string{"claude-code": "claude-code", "Cursor": "vscode", "": "vscode"} {
		user := apptest.NewUser(t)
		s := session{user.Traffic.Record(traffic.Recording{Editors: []string{"vscode", "claude-code"}})}
		s.Tap(proxy.FromStderr, []byte("starting\n"))
		s.send(proxy.FromClient, `"id":0,"method":"initialize","params":{"clientInfo":{"name":%q}}`, name)
		s.end()
		sessions, err := user.Traffic.Sessions("")
		user.Check(err)
		if got := sessions[0]; got.Editor != want || got.Answered || got.Exit == nil || !slices.Equal(got.Stderr, []string{"starting"}) {
			t.Errorf("%s: got %+v, want %s", name, got, want)
		}
	}
}

func TestNoSecretIsStored(t *testing.T) {
	user := apptest.NewUser(t)
	s := session{user.Traffic.Record(traffic.Recording{
		Command: []string{"notes", "--token", "hush-argument"},
		Env:     []string{"API_KEY=hush-variable", "DB=postgres://ada:hush-password@db/x", "AUTH=Bearer hush-bearer"},
		Secrets: []string{"hush one two three"},
	})}
	for _, letter := range "hush-argument hush-variable hush-password hush-bearer\n" + `{"secret": "x hush"}` {
		s.Tap(proxy.FromStderr, []byte(string(letter)))
	}
	s.call(1, "a", `"result":{"z":1,"password":"hush","a":"ghp_hush456789abcdefghij"}`)
	for shift := range 20 {
		long := strings.Repeat(" ", shift) + strings.Repeat("hush one two three ", 5000)
		s.call(2, "a", fmt.Sprintf(`"result":{"text":%q}`, long))
		s.Tap(proxy.FromServer, []byte(long+"\n"))
	}
	s.end()
	data, err := os.ReadFile(segments(user)[0])
	user.Check(err)
	if before, _, found := strings.Cut(string(data), "hus"); found {
		t.Errorf("a secret follows %s", before[max(0, len(before)-200):])
	}
	if !strings.Contains(string(data), `{"z":1,"password":"***","a":"***"}`) || strings.Count(string(data), "[cut]") != 40 {
		t.Errorf("got %.2000s", data)
	}
}

func TestOnToolsGetsEachWholeListingEvenWithNoRecord(t *testing.T) {
	user := apptest.NewUser(t)
	var heard []string
	s := session{user.Traffic.Record(traffic.Recording{NoRecord: true, OnTools: func(editor string, capabilities []string, tools []json.RawMessage) {
		heard = append(heard, fmt.Sprint(editor, capabilities, len(tools), len(tools[0])))
	}})}
	s.send(proxy.FromClient, `"id":0,"method":"initialize","params":{"clientInfo":{"name":"zed"},"capabilities":{"roots":{}}}`)
	s.send(proxy.FromClient, `"id":1,"method":"tools/list"`)
	s.send(proxy.FromServer, `"id":1,"result":{"tools":[{"name":"%s"}],"nextCursor":"two"}`, strings.Repeat("x", 200_000))
	for id := 2; id <= 3; id++ { // the second time, the first page is missing
		s.send(proxy.FromClient, `"id":%d,"method":"tools/list","params":{"cursor":"two"}`, id)
		s.send(proxy.FromServer, `"id":%d,"result":{"tools":[{}]}`, id)
	}
	s.end()
	if !slices.Equal(heard, []string{"zed[roots] 2 200011"}) || len(segments(user)) > 0 {
		t.Errorf("got %q, and the files %q", heard, segments(user))
	}
}

func TestALiveSessionIsFollowedAcrossAClearAndHalfALine(t *testing.T) {
	user := apptest.NewUser(t)
	s := record(user, "notes")
	defer s.end()
	s.call(1, "old", `"result":{}`)
	awaitStatuses(t, user, "old:ok")
	page, err := user.Traffic.Messages(traffic.Filter{})
	user.Check(err)
	fingerprint := user.Traffic.Fingerprint()
	s.call(2, "new", `"result":{}`)
	awaitStatuses(t, user, "old:ok new:ok")
	if got := statuses(user, traffic.Filter{After: page.Cursor}); got != "new:ok" || user.Traffic.Fingerprint() == fingerprint {
		t.Errorf("got %q, or the same fingerprint", got)
	}

	user.Check(user.Traffic.Clear())
	s.call(3, "after", "")
	awaitStatuses(t, user, "after:pending")
	data, err := os.ReadFile(segments(user)[0])
	user.Check(err)
	user.Check(os.WriteFile(segments(user)[0], append(data, "1\tserver\t\t3\t\t\t\tok\t1\t\t{\"jsonr"...), 0o600))
	if got := statuses(user, traffic.Filter{After: page.Cursor}); got != "after:pending" {
		t.Errorf("got %q", got)
	}
}

func TestTheRecordKeepsToItsBounds(t *testing.T) {
	user := apptest.NewUser(t)
	user.Set("traffic-megabytes", "1")
	s := record(user, "notes")
	for id := range 60 {
		s.call(id, fmt.Sprint(id), fmt.Sprintf(`"result":{"text":%q}`, strings.Repeat("x", 50_000)))
	}
	s.end()
	if kept := len(segments(user)); kept > 9 {
		t.Errorf("the wrapper left %d segments", kept)
	}
	if got := strings.Fields(statuses(user, traffic.Filter{})); len(got) > 20 || got[len(got)-1] != "59:ok" {
		t.Errorf("got %q", got)
	}

	user.Write("mcpdesk/settings.json", "{damaged")
	for _, step := range []struct {
		days   int
		isKept bool
	}{{6, true}, {8, false}} {
		for _, path := range segments(user) {
			user.Check(os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -step.days)))
		}
		if got := statuses(user, traffic.Filter{}); (got != "") != step.isKept {
			t.Errorf("after %d days: got %q", step.days, got)
		}
	}
}
