// Package apptest gives a test the services of a user who has nothing but what the test writes.
package apptest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"mcpdesk/app"
	"mcpdesk/app/edits"
	"mcpdesk/app/state"
	"mcpdesk/ideconfig"
)

// The user-level files of two editors.
const (
	CursorFile = ".cursor/mcp.json"
	GeminiFile = ".gemini/settings.json"
)

// User has a temporary home folder, no variables and no container engine.
type User struct {
	app.Services
	t testing.TB
}

// NewUser starts with an empty home folder.
func NewUser(t testing.TB) User {
	t.Helper()
	folder := t.TempDir()
	host := ideconfig.Host{OS: runtime.GOOS, Home: folder, Getenv: func(string) string { return "" }}
	home := state.Home{Dir: filepath.Join(folder, "mcpdesk"), Host: host, Changed: state.NewSignal()}
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(folder, "no-engine.sock"))
	return User{Services: app.Assemble(home), t: t}
}

// Path is that of a file in the home folder.
func (u User) Path(name string) string { return filepath.Join(u.Home.Host.Home, name) }

// Write makes a file in the home folder, and the folders above it.
func (u User) Write(name, text string) {
	u.t.Helper()
	u.Check(os.MkdirAll(filepath.Dir(u.Path(name)), 0o755))
	u.Check(os.WriteFile(u.Path(name), []byte(text), 0o644))
}

// Read returns a file in the home folder.
func (u User) Read(name string) string {
	u.t.Helper()
	text, err := os.ReadFile(u.Path(name))
	u.Check(err)
	return string(text)
}

// Set changes a setting.
func (u User) Set(key, value string) {
	u.t.Helper()
	_, err := u.Tickets.Configurator.Set(u.t.Context(), key, value)
	u.Check(err)
}

// Apply makes a planned edit, with no consent, and wants it to succeed.
func (u User) Apply(edit *edits.Edit, err error) {
	u.t.Helper()
	u.Check(err)
	report, err := u.Edits.Apply(edit, false)
	u.Check(err)
	if !report.OK {
		u.t.Fatalf("the edit failed: %+v", report)
	}
}

// Check ends the test at an error.
func (u User) Check(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}
