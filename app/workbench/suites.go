package workbench

import (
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
	// Brought labels the servers that the suite itself spells out, and would launch or call.
	Brought []string
	// Text is the suite's file as it was read.
	Text string

	ofSteps []Target
}

// PrepareTest launches nothing. The selector outranks the server that the suite names.
func (s Service) PrepareTest(ctx context.Context, path string, selector Selector) (test Test, err error) {
	if _, missing := os.Stat(path); path == crudSuite && missing != nil {
		test.Suite = suite.DefaultCRUD.Suite()
		test.Target, err = s.Find(ctx, selector)
		return test, err
	}
	if path != "" {
		if test.Text, err = plaintext.ReadFile(s.Home.TypedPath(path), suite.MaxFileBytes); err != nil {
			return test, err
		}
		if test.Suite, err = readSuite(s.Home.TypedPath(path), test.Text, !selector.IsZero()); err != nil {
			return test, err
		}
		for _, named := range test.Suite.StepServers {
			target, err := s.findForSuite(ctx, &test, named, Selector{Scope: selector.Scope, Wait: selector.Wait})
			if err != nil {
				return test, err
			}
			test.ofSteps = append(test.ofSteps, target)
		}
	}
	switch {
	case !selector.IsZero():
		test.Target, err = s.Find(ctx, selector)
	case test.Suite != nil && test.Suite.Server != suite.NamedServer{}:
		test.Target, err = s.findForSuite(ctx, &test, test.Suite.Server, selector)
	case test.Suite != nil && !test.Suite.NeedsServer():
		test.Target = test.ofSteps[0]
	default:
		err = usage.Errorf("no server is named: give the suite a server, or pass --server NAME, --url URL or -- COMMAND")
	}
	return test, err
}

// findForSuite takes all but the server itself from the selector.
func (s Service) findForSuite(ctx context.Context, test *Test, named suite.NamedServer, selector Selector) (Target, error) {
	if named.Entry == nil {
		selector.Name = named.Name
		return s.Find(ctx, selector)
	}
	target, err := targetOf(s.Home.Host, *named.Entry, Selector{Spec: selector.Spec})
	target.server.Wait, target.server.Modern = selector.Wait, selector.Modern
	test.Brought = append(test.Brought, target.Label)
	return target, err
}

// SuiteText reads a suite that a test may be saved in. It is empty if the file is not there yet.
func (s Service) SuiteText(path string) (string, error) {
	file, err := openSuiteFile(s.Home.TypedPath(path))
	return file.text, err
}

func readSuite(path, text string, forOtherServer bool) (*suite.Suite, error) {
	read, err := suite.Read(suite.Reading{Path: path, Text: text, LookUp: os.LookupEnv, OtherServer: forOtherServer})
	if err != nil {
		return nil, usage.Wrap(err)
	}
	return read, nil
}

// Server is how the suite's engine reaches the server.
func (t Test) Server(tracing traffic.Tracing) suite.Server {
	server := t.reach(t.Target, tracing)
	for _, target := range t.ofSteps {
		server.OfSteps = append(server.OfSteps, t.reach(target, tracing))
	}
	return server
}

func (t Test) reach(target Target, tracing traffic.Tracing) suite.Server {
	hideBoth := func(text string) string { return target.server.Hide(t.Suite.Hide(text)) }
	open := func(ctx context.Context, options client.Options) (*client.Session, error) {
		options.Tap = tracing.Tap(hideBoth)
		return target.server.Open(ctx, options)
	}
	return suite.Server{Open: open, Hide: target.server.Hide}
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
