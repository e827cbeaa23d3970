package app

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/diagnose/probe"
	"mcpdesk/diagnose/suite"
)

// crudSuite is the name of the built-in suite.
const crudSuite = "crud"

// Test is a suite that has been read, and the server that it is to run against.
type Test struct {
	*Reachable
	// Suite is nil if none was named.
	Suite *suite.Suite
}

// PrepareTest launches nothing. which outranks the server that the suite names.
func (a *App) PrepareTest(ctx context.Context, path string, which Which) (test Test, err error) {
	if _, missing := os.Stat(path); path == crudSuite && missing != nil {
		test.Suite = suite.DefaultCRUD.Suite()
		test.Reachable, err = a.Find(ctx, which)
		return test, err
	}
	if path != "" {
		text, err := ReadTextFile(a.typedPath(path), suite.MaxFileBytes)
		if err != nil {
			return test, err
		}
		if test.Suite, err = suite.Read(suite.Reading{Path: a.typedPath(path), Text: text, LookUp: os.LookupEnv, OtherServer: !which.IsZero()}); err != nil {
			return test, UsageError{err}
		}
		which.Name = cmp.Or(which.Name, test.Suite.ServerName)
	}
	switch {
	case !which.IsZero():
		test.Reachable, err = a.Find(ctx, which)
	case test.Suite != nil && test.Suite.Server != nil:
		entry := *test.Suite.Server
		if err = which.Typed.addTo(&entry); err == nil {
			test.Reachable, err = reachable(a.host, entry, "")
			test.wait = which.Wait
		}
	default:
		err = Usagef("no server is named: give the suite a server, or pass --server NAME, --url URL or -- COMMAND")
	}
	return test, err
}

// typedPath expands a ~ that no shell has.
func (a *App) typedPath(path string) string {
	if path = strings.TrimSpace(path); strings.HasPrefix(path, "~") {
		path, _ = absolute(path, a.host.Home) // it is absolute then
	}
	return path
}

// Server is how the suite's engine reaches the server.
func (t Test) Server(tracing Tracing) suite.Server {
	return suite.Server{Hide: t.launcher.Hide, Open: func(ctx context.Context, options probe.Options) (*probe.Session, error) {
		options.Trace = tracing.with(func(text string) string { return t.launcher.Hide(t.Suite.Hide(text)) })
		return t.open(ctx, options)
	}}
}

// SaveAsTest adds a call to the end of a suite's steps, in a file that need not exist.
// The remark, if any, names the variables that stand for its secrets.
func (a *App) SaveAsTest(path string, call suite.Call) (remark string, _ error) {
	path, mode := a.typedPath(path), fs.FileMode(0o644)
	var before []byte
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() || info.Size() > suite.MaxFileBytes || info.Mode().Perm()&0o200 == 0 {
			return "", fmt.Errorf("%s is read-only, or is no suite: choose another file", path)
		}
		if path, err = filepath.EvalSymlinks(path); err == nil {
			before, err = os.ReadFile(path)
		}
		if mode = info.Mode().Perm(); err != nil {
			return "", err
		}
	}
	after, variables, err := suite.WithStep(path, string(before), call)
	if err != nil {
		return "", err
	}
	return variables.Remark(), atomicwriter.WriteFile(path, []byte(after), mode)
}
