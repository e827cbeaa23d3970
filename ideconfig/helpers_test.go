package ideconfig

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"mcpdesk/ideconfig/editors"
)

var (
	stdioServer = Server{Name: "desk", Command: "/opt/mcp desk/é", Args: []string{"serve", "--stdio"}, Approved: []string{"run_query"}}
	httpServer  = Server{Name: "desk", URL: "http://127.0.0.1:8787/mcp", Approved: []string{"run_query"}}
)

// fataler is what *testing.T and *rapid.T have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func hostWith(system, home string, variables map[string]string) Host {
	return Host{OS: system, Home: home, Getenv: func(name string) string { return variables[name] }, Terminal: func() Environment { return variables }}
}

func editor(id string) *editors.Editor {
	found, err := EditorByID(id)
	if err != nil {
		panic(err)
	}
	return found
}

// bench is one editor's user-level file in a home of its own.
type bench struct {
	t       fataler
	home    string
	file    File
	history History
}

func newBench(t fataler, home, editorID string) *bench {
	file := hostWith("linux", home, nil).UserFiles(editor(editorID))[0]
	return &bench{t: t, home: home, file: file, history: History{Dir: filepath.Join(home, "history")}}
}

func benchWith(t *testing.T, editorID, text string) *bench {
	b := newBench(t, t.TempDir(), editorID)
	b.write(text)
	return b
}

func (b *bench) write(text string) {
	b.t.Helper()
	check(b.t, os.MkdirAll(filepath.Dir(b.file.Path), 0o755))
	check(b.t, os.WriteFile(b.file.Path, []byte(text), 0o644))
	longAgo := time.Now().Add(-time.Hour) // an edit waits for a file that was just saved
	check(b.t, os.Chtimes(b.file.Path, longAgo, longAgo))
}

func (b *bench) text() string {
	b.t.Helper()
	data, err := os.ReadFile(b.file.Path)
	check(b.t, err)
	return string(data)
}

func (b *bench) want(text string) {
	b.t.Helper()
	if got := b.text(); got != text {
		b.t.Fatalf("the file is\n%q\nwant\n%q", got, text)
	}
}

func (b *bench) apply(change *Change) *Change {
	b.history.Apply("edit", []*Change{change})
	return change
}

func (b *bench) put(server Server) *Change {
	b.t.Helper()
	change := b.apply(PlanPut(b.file, server))
	check(b.t, change.Err)
	return change
}

func (b *bench) undo() Undone {
	b.t.Helper()
	undone, err := b.history.Undo()
	check(b.t, err)
	check(b.t, undone.Files[0].Err)
	return undone.Files[0]
}
