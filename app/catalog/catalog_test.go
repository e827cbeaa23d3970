package catalog_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"mcpdesk/app/catalog"
	"mcpdesk/app/catalog/registry/registrytest"
	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
)

// shopper is a user who has Cursor, and a registry on loopback.
type shopper struct {
	apptest.User
	*registrytest.Registry
	t *testing.T
}

func newShopper(t *testing.T) shopper {
	s := shopper{User: apptest.NewUser(t), Registry: &registrytest.Registry{}, t: t}
	web := httptest.NewServer(s.Registry)
	t.Cleanup(web.Close)
	s.Set("registry-url", web.URL+"/v0.1/servers")
	s.Write(apptest.CursorFile, "{}")
	return s
}

func (s shopper) search(words string, refresh bool) (names string, results catalog.Results) {
	results, err := s.Catalog.Search(s.t.Context(), words, catalog.DefaultLimit, catalog.Refreshing{Wanted: refresh})
	s.Check(err)
	for _, server := range results.Servers {
		names += server.Name + " "
	}
	return strings.TrimSpace(names), results
}

// install gives the question that was agreed to.
func (s shopper) install(source catalog.Source, wanted catalog.Installation) (question string, err error) {
	if wanted.Offer, err = s.Catalog.Find(s.t.Context(), source); err != nil {
		return "", err
	}
	edit, err := s.Catalog.PlanInstall(s.t.Context(), wanted)
	if err != nil {
		return "", err
	}
	_, err = s.Edits.Apply(edit, true)
	return edit.ConsentQuestion() + fmt.Sprint(edit.Preview()), err
}

// notesEntry is what Cursor has for the server "notes", in a line.
func (s shopper) notesEntry() string {
	server, err := s.Servers.Find(edits.Scope{Editors: []string{"cursor"}}, "notes")
	s.Check(err)
	e := server.Entries[0]
	words := append([]string{e.Command + e.URL}, e.Args...)
	return strings.TrimSpace(strings.ReplaceAll(fmt.Sprint(strings.Join(words, " "), " ", e.Env, e.Headers), " map[]", ""))
}

func TestAnOfflineComparisonNeverCallsTheRegistry(t *testing.T) {
	s := newShopper(t)
	_, err := s.Catalog.FindUpdates(t.Context(), edits.Scope{}, catalog.Refreshing{Forbidden: true})
	if !errors.Is(err, catalog.ErrNoCopy) || len(s.Requests()) > 0 {
		t.Errorf("got %v after %v", err, s.Requests())
	}
}

func TestSearchRanksAndWorksOffline(t *testing.T) {
	s := newShopper(t)
	for name, description := range map[string]string{
		"io.github.a/notes-sync": "Syncs", "io.github.b/mcp-server-notes": "Keeps", "com.notes/search": "Finds", "io.github.c/diary": "Café\\tNOTES",
		"io.github.d/footnotes": "Adds", "com.acme/github": "Issues",
	} {
		s.Publish(name, "active", `"description": "`+description+`"`)
	}
	s.Publish("com.acme/odd", "active", `"description": "Has a row of another shape", "packages": {}`)
	if s.Monitor.Status(t.Context()); len(s.Requests()) > 0 {
		t.Fatalf("the registry was called unasked: %v", s.Requests())
	}
	if got, _ := s.search("Notes", false); got != "io.github.b/mcp-server-notes io.github.a/notes-sync com.notes/search io.github.d/footnotes io.github.c/diary" {
		t.Errorf("got %s", got)
	}
	asked := len(s.Requests())
	for words, want := range map[string]string{"cafe  notes": "io.github.c/diary", "github": "com.acme/github", "io.github.a/notes-sync": "io.github.a/notes-sync", "nothing": ""} {
		if got, _ := s.search(words, false); got != want {
			t.Errorf("%q: got %s", words, got)
		}
	}
	if _, odd := s.search("shape", false); len(s.Requests()) != asked || !strings.Contains(odd.Servers[0].Reason, "malformed") {
		t.Errorf("got %+v after %v", odd, s.Requests())
	}
}

func TestARefreshTakesOnlyChangesAndAFailedOneLosesNothing(t *testing.T) {
	s := newShopper(t)
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		s.Publish("x/"+name, "active", `"description": "notes"`)
	}
	s.Fail(func(request int) int { return map[int]int{1: http.StatusBadGateway}[request] })
	if got, results := s.search("notes", false); got != "x/a x/b" || !strings.Contains(results.Remark, "only 2 servers so far") {
		t.Errorf("got %s, and %q", got, results.Remark)
	}
	if got, _ := s.search("notes", false); got != "x/a x/b x/c x/d x/e" || !strings.Contains(s.Requests()[2], "cursor=2") {
		t.Errorf("got %s after %v", got, s.Requests())
	}

	s.Publish("x/b", "deleted", `"description": "notes"`)
	s.Publish("x/f", "active", `"description": "notes"`)
	if got, _ := s.search("notes", true); got != "x/a x/c x/d x/e x/f" || len(s.Requests()) != 5 || !strings.Contains(s.Requests()[4], "updated_since=") {
		t.Errorf("got %s after %v", got, s.Requests())
	}
	s.Fail(func(int) int { return http.StatusTooManyRequests })
	if got, results := s.search("notes", true); len(got) != 19 || !strings.Contains(results.Remark, "limits how often") || !strings.Contains(results.Remark, "was refreshed") {
		t.Errorf("got %s, and %q", got, results.Remark)
	}
}

func TestADamagedCopyIsFetchedAgain(t *testing.T) {
	s := newShopper(t)
	s.Publish("x/a", "active", `"description": "notes"`)
	s.search("notes", false)
	files, err := os.ReadDir(s.Home.Path("registry"))
	s.Check(err)
	path := "mcpdesk/registry/" + files[0].Name()
	for whole := s.Read(path); len(whole) > 20; whole = whole[:len(whole)*2/3] {
		s.Write(path, whole[:len(whole)-1])
		if got, _ := s.search("notes", false); got != "x/a" {
			t.Errorf("with %d bytes: got %q", len(whole)-1, got)
		}
	}
}
