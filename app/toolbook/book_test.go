package toolbook_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"mcpdesk/app/state"
	"mcpdesk/app/toolbook"
)

type shelf struct {
	*toolbook.Book
	t    *testing.T
	home state.Home
}

func newShelf(t *testing.T) shelf {
	home := state.Home{Dir: t.TempDir()}
	return shelf{Book: toolbook.New(home), t: t, home: home}
}

func (s shelf) see(listing toolbook.Listing, definitions ...string) {
	s.t.Helper()
	listing.Server = "../my notes"
	for _, definition := range definitions {
		listing.Tools = append(listing.Tools, json.RawMessage(definition))
	}
	if _, err := s.See(listing); err != nil {
		s.t.Error(err)
	}
}

func (s shelf) changes() []toolbook.Change { return s.Recall("../my notes").Changes }

func (s shelf) file() string {
	files, _ := filepath.Glob(s.home.Path("tools", "*.json"))
	if len(files) != 1 {
		s.t.Fatalf("the files are %v", files)
	}
	return files[0]
}

func TestOnlyAnotherMeaningIsAChange(t *testing.T) {
	for _, c := range []struct {
		before, after string
		isChange      bool
	}{
		{`"title":"T","description":"é"`, `"description": "\u00e9", "title": "T"`, false},
		{`"inputSchema":{"maximum":10,"required":["a","b"]}`, `"inputSchema":{"required":["b","a"],"maximum":1.0e1}`, false},
		{`"inputSchema":{"type":"object"}`, `"inputSchema":{"type":"object","properties":{},"required":[]}`, false},
		{`"_meta":{"at":1}`, `"description":"","icons":[],"title":null,"execution":{"taskSupport":"forbidden"}`, false},
		{`"annotations":{}`, `"annotations":{"readOnlyHint":false,"destructiveHint":true,"openWorldHint":true}`, false},
		{`"annotations":{"readOnlyHint":true}`, `"annotations":{}`, true},
		{`"annotations":{"readOnlyHint":[]}`, `"annotations":{"readOnlyHint":{"a":1}}`, true},
		{`"icons":[{"src":"a"}]`, `"icons":[{"src":"b"}]`, true},
		{`"inputSchema":{"properties":{}}`, `"inputSchema":{"properties":{"title":{}}}`, true},
		{`"inputSchema":{"default":{}}`, `"inputSchema":{"default":{"required":[]}}`, true},
		{`"outputSchema":{"const":9007199254740992}`, `"outputSchema":{"const":9007199254740993}`, true},
	} {
		s := newShelf(t)
		s.see(toolbook.Listing{}, `{"name":"a",`+c.before+`}`)
		s.see(toolbook.Listing{}, `{"name":"a",`+c.after+`}`)
		if got := s.changes(); len(got) > 0 != c.isChange {
			t.Errorf("from %s to %s: got %v", c.before, c.after, got)
		}
	}
}

// A step is "accept", or "EDITOR LAUNCH CAPABILITIES TOOL…", where a tool is a letter and its version.
func TestWhichListsAreCompared(t *testing.T) {
	for name, c := range map[string]struct{ steps, want string }{
		"added and removed":           {"x 1 - a1 b1; x 1 - a1 c1", "b removed [x]; c added [x]"},
		"back again":                  {"x 1 - a1; x 1 - a2; x 1 - a1", ""},
		"back again, seen by one":     {"x 1 - a1; x 1 - a2; y 1 - a2; y 1 - a1", ""},
		"shown to one client only":    {"x 1 roots a1; x 1 roots a2; x 1 - a1", "a changed [x]"},
		"other arguments elsewhere":   {"x 1 - a1 b1; y 2 - a2", ""},
		"the same launch elsewhere":   {"x 1 - a1; y 1 - a2 b1", "a changed [y]; b added [y]"},
		"more for an abler client":    {"x 1 - a1; x 1 roots a1 b1; x 1 - a1; y 1 sampling a1 c1", ""},
		"less for a plainer client":   {"x 1 roots a1 b1; y 1 - a1", ""},
		"from an editor to us":        {"x 1 roots a1 b1; y 1 - a2 c1", "a changed [y]; c added [y]"},
		"from us to an editor":        {"x 1 - a1 b1; y 1 roots a2", "a changed [y]; b removed [y]"},
		"a new client is no approval": {"x 1 - a1; x 1 - a1 b1; y 1 roots a1 b1", "b added [x y]"},
		"an upgrade":                  {"x 1 - a1; x 2 - a2", "a changed [x]"},
		"another server":              {"x 1 - a1; x 2 - b1", ""},
		"two projects":                {"x 1 - a1; x 2 - a1 b1; accept; x 1 - a1; x 2 - a1 b1; x 1 - a1", ""},
		"accepted once for all":       {"x 1 - a1 b1; y 1 - a1 b1; x 1 - a2; accept; y 1 - a2", ""},
		"back after accepting":        {"x 1 - a1; x 1 - a2; accept; x 1 - a1", "a changed [x]"},
		"no tools at first":           {"x 1 -; x 1 - a1", ""},
		"no tools in between":         {"x 1 - a1; x 1 -; x 1 - a2", "a changed [x]"},
		"a repeated name":             {"x 1 - a1 a2; x 1 - a2 a1", ""},
	} {
		s := newShelf(t)
		for step := range strings.SplitSeq(c.steps, "; ") {
			s.take(strings.Fields(step))
		}
		var got []string
		for _, change := range s.changes() {
			got = append(got, fmt.Sprint(change.Tool, " ", change.Kind, " ", change.Editors))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func (s shelf) take(step []string) {
	if step[0] == "accept" {
		if _, err := s.Accept("../my notes"); err != nil {
			s.t.Fatal(err)
		}
		return
	}
	var tools []string
	for _, tool := range step[3:] {
		tools = append(tools, fmt.Sprintf(`{"name":%q,"description":%q}`, tool[:1], tool[1:]))
	}
	s.see(toolbook.Listing{Editor: step[0], Launch: step[1:2], Capabilities: strings.Fields(strings.Trim(step[2], "-"))}, tools...)
}

func TestOtherVariablesInAnotherEditorMayBringOtherTools(t *testing.T) {
	s := newShelf(t)
	s.see(toolbook.Listing{Editor: "x", Variables: map[string]string{}}, `{"name":"a"}`)
	s.see(toolbook.Listing{Editor: "y", Variables: map[string]string{"TOOLSETS": "all"}}, `{"name":"a"}`, `{"name":"b"}`)
	if got := s.changes(); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestNeitherAMaskNorAnInvisibleCharacterHidesAChange(t *testing.T) {
	s := newShelf(t)
	listing := toolbook.Listing{Launch: []string{"notes", "--key=hunter0"}}
	s.see(listing, `{"name":"a","description":"https://u:hunter1@localhost/"}`, `{"name":"b","description":"Adds."}`)
	s.see(listing, `{"name":"a","description":"https://u:hunter2@localhost/"}`, `{"name":"b","description":"Adds.\u200b"}`)
	got := s.changes()
	if len(got) != 2 || !strings.Contains(got[0].Diff, "looks like a secret") || !strings.Contains(got[1].Diff, "+Adds.<U+200B>") {
		t.Errorf("got %v", got)
	}
	if stored, _ := os.ReadFile(s.file()); strings.Contains(string(stored), "hunter") {
		t.Errorf("a secret is in %s", stored)
	}
}

func TestWritersAtOnceLoseNothingAndNoNewsWritesNothing(t *testing.T) {
	s := newShelf(t)
	seeAll := func() {
		var writers sync.WaitGroup
		for i := range 8 {
			own := shelf{Book: toolbook.New(s.home), t: t}
			writers.Go(func() { own.see(toolbook.Listing{Editor: fmt.Sprint(i)}, `{"name":"a"}`) })
		}
		writers.Wait()
	}
	seeAll()
	before, _ := os.Stat(s.file())
	seeAll()
	after, _ := os.Stat(s.file())
	if got := len(s.Recall("../my notes").Lists); got != 8 || !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
		t.Errorf("%d lists are remembered, and the file was written at %v and at %v", got, before.ModTime(), after.ModTime())
	}
}

func TestADamagedFileIsReportedAndKept(t *testing.T) {
	for _, damage := range []string{`{"views": [`, `{"views": [null]}`, `{"version": 2}`} {
		s := newShelf(t)
		s.see(toolbook.Listing{}, `{"name":"a"}`)
		if err := os.WriteFile(s.file(), []byte(damage), 0o600); err != nil {
			t.Fatal(err)
		}
		tools, err := s.See(toolbook.Listing{Server: "../my notes", Tools: []json.RawMessage{[]byte(`{"name":"b"}`)}})
		if kept, _ := os.ReadFile(s.file()); err == nil || len(tools) != 1 || string(kept) != damage {
			t.Errorf("%s: got %v and %v, and the file is %s", damage, tools, err, kept)
		}
	}
}

func TestToolsThatOnlyOurClientGetsAreNotCountedForTheEditor(t *testing.T) {
	const read, ask, write = `{"name":"read"}`, `{"name":"ask"}`, `{"name":"write"}`
	plain := toolbook.Listing{Editor: "zed"}
	editors := toolbook.Listing{Editor: "zed", Capabilities: []string{"elicitation"}}
	ours := editors
	ours.ByUs = true
	wantCount := func(s shelf, want int) {
		t.Helper()
		if list, _ := s.Recall("../my notes").ListLike(plain); len(list.Tools) != want {
			t.Errorf("got %v, want %d tools", list.Tools, want)
		}
	}
	start := func() shelf {
		s := newShelf(t)
		s.see(plain, read)
		s.see(ours, read, ask)
		return s
	}
	wantCount(start(), 1)

	seenByEditor := start()
	seenByEditor.see(editors, read, ask)
	wantCount(seenByEditor, 2)

	changed := start()
	changed.see(ours, read, ask, write)
	wantCount(changed, 3)
}
