package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/client"
)

// crudSuite is the name of the built-in suite.
const crudSuite = "crud"

// Test is a suite that has been read, and the server that it is to run against.
type Test struct {
	Target
	// Suite is nil if none was named.
	Suite *suite.Suite
}

// PrepareTest launches nothing. The selector outranks the server that the suite names.
func (s Service) PrepareTest(ctx context.Context, path string, selector Selector) (test Test, err error) {
	if _, missing := os.Stat(path); path == crudSuite && missing != nil {
		test.Suite = suite.DefaultCRUD.Suite()
		test.Target, err = s.Find(ctx, selector)
		return test, err
	}
	if path != "" {
		if test.Suite, err = readSuite(s.Home.TypedPath(path), !selector.IsZero()); err != nil {
			return test, err
		}
		selector.Name = cmp.Or(selector.Name, test.Suite.ServerName)
	}
	switch {
	case !selector.IsZero():
		test.Target, err = s.Find(ctx, selector)
	case test.Suite != nil && test.Suite.Server != nil:
		test.Target, err = targetOf(s.Home.Host, *test.Suite.Server, Selector{Spec: selector.Spec})
		test.server.Wait = selector.Wait
	default:
		err = usage.Errorf("no server is named: give the suite a server, or pass --server NAME, --url URL or -- COMMAND")
	}
	return test, err
}

func readSuite(path string, forOtherServer bool) (*suite.Suite, error) {
	text, err := plaintext.ReadFile(path, suite.MaxFileBytes)
	if err != nil {
		return nil, err
	}
	read, err := suite.Read(suite.Reading{Path: path, Text: text, LookUp: os.LookupEnv, OtherServer: forOtherServer})
	if err != nil {
		return nil, usage.Wrap(err)
	}
	return read, nil
}

// Server is how the suite's engine reaches the server.
func (t Test) Server(tracing traffic.Tracing) suite.Server {
	hideBoth := func(text string) string { return t.server.Hide(t.Suite.Hide(text)) }
	open := func(ctx context.Context, options client.Options) (*client.Session, error) {
		options.Tap = tracing.Tap(hideBoth)
		return t.server.Open(ctx, options)
	}
	return suite.Server{Open: open, Hide: t.server.Hide}
}

// SaveAsTest adds a call to the end of a suite's steps, in a file that need not exist.
// The remark, if any, names the variables that stand for its secrets.
func (s Service) SaveAsTest(path string, call suite.Call) (remark string, _ error) {
	file, err := openSuiteFile(s.Home.TypedPath(path))
	if err != nil {
		return "", err
	}
	after, variables, err := suite.WithStep(file.path, file.text, call)
	if err != nil {
		return "", err
	}
	return variables.Remark(), atomicwriter.WriteFile(file.path, []byte(after), file.mode)
}

// suiteFile is a file that is about to be replaced. Its path has no links in it, so that a link stays one.
type suiteFile struct {
	path, text string
	mode       fs.FileMode
}

func openSuiteFile(path string) (suiteFile, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return suiteFile{path: path, mode: 0o644}, nil
	}
	if err != nil {
		return suiteFile{}, err
	}
	isWritable := info.Mode().Perm()&0o200 != 0
	if !info.Mode().IsRegular() || info.Size() > suite.MaxFileBytes || !isWritable {
		return suiteFile{}, fmt.Errorf("%s is read-only, or is no suite: choose another file", path)
	}
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return suiteFile{}, err
	}
	text, err := os.ReadFile(path)
	return suiteFile{path: path, text: string(text), mode: info.Mode().Perm()}, err
}
