package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/redact"
)

type testFlags struct {
	selector     workbench.Selector
	tracing      traffic.Tracing
	suite, junit string

	request, runner, results string
	issue                    int
	dryRun                   bool
}

func (c *workbenchCommands) testCommand() *cobra.Command {
	var f testFlags
	command := &cobra.Command{
		Use: "test (SUITE | --request FILE --issue N) [-- COMMAND ARG...]", Short: "Run a suite against any server",
		Long: "Run a YAML suite, or the built-in one named crud, against the server that it or a flag names.\n" +
			"With --request, run what a GitHub issue form asks for, and write the results.",
		RunE: func(command *cobra.Command, args []string) error {
			args, f.selector.Spec.Command = splitAtDash(command, args)
			return c.test(command.Context(), args, f)
		},
	}
	c.addSelectorFlags(command, &f.selector, &f.tracing)
	flags := command.Flags()
	flags.StringVar(&f.selector.Name, "server", "", "the server is the entry with this `NAME`")
	flags.StringVar(&f.junit, "junit", "", "also write the suite's report to `FILE`, as JUnit XML")
	flags.StringVar(&f.request, "request", "", "run what the issue's text in `FILE`, or - for stdin, asks for")
	flags.IntVar(&f.issue, "issue", 0, "the issue's number, `N`")
	flags.StringVar(&f.suite, "suite", "", "take the request's steps from the suite in `FILE`")
	flags.StringVar(&f.runner, "runner", "", "this runner's `LABEL`, which a request in runner mode must name")
	flags.StringVar(&f.results, "results", "results", "write a request's results to `DIR`")
	flags.BoolVar(&f.dryRun, "dry-run", false, "only read the request, and print it")
	command.MarkFlagsMutuallyExclusive("junit", "request")
	return command
}

func (c *workbenchCommands) test(ctx context.Context, args []string, f testFlags) error {
	if err := f.tracing.Check(); err != nil {
		return err
	}
	suites := slices.Concat(args, []string{f.suite})
	suites = slices.DeleteFunc(suites, func(path string) bool { return path == "" })
	f.suite = cmp.Or(suites...)
	switch {
	case len(suites) > 1, f.suite == "" && f.request == "":
		return usage.Errorf("give one suite, as in `mcpdesk test suite.yaml`")
	case f.request == "":
		return c.runSuite(ctx, f)
	case f.dryRun:
		return c.showRequest(f.request)
	case f.issue <= 0:
		return usage.Errorf("--request needs the issue's number, as in --issue N")
	}
	return c.runRequest(ctx, f)
}

func (c *workbenchCommands) printStep(step suite.Step) {
	if !c.json {
		c.line("%s", step.Text())
	}
}

func (c *workbenchCommands) runSuite(ctx context.Context, f testFlags) error {
	if f.dryRun {
		return usage.Errorf("--dry-run is for --request")
	}
	if isYAMLFile(f.junit) || filepath.Clean(f.junit) == filepath.Clean(f.suite) {
		return usage.Errorf("--junit is the report to write, and %s may be a suite: give a name such as junit.xml", f.junit)
	}
	test, err := c.workbench.PrepareTest(ctx, f.suite, f.selector)
	if err != nil {
		return err
	}
	if test.Remark != "" {
		c.remark("%s", test.Remark)
	}
	report := test.Suite.Run(ctx, test.Server(f.tracing), c.printStep)
	resultErr := c.result(report, report.OK, func() { c.line("\n%s", report.Summary()) })
	if f.junit != "" {
		if err := writeJUnit(f.junit, report); err != nil {
			c.remark("mcpdesk: the JUnit report could not be written: %v", err)
			return errReported
		}
	}
	return resultErr
}

func isYAMLFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".yaml" || extension == ".yml"
}

func writeJUnit(path string, report suite.Report) error {
	folderErr := os.MkdirAll(filepath.Dir(path), 0o755)
	fileErr := os.WriteFile(path, report.JUnit(), 0o644)
	return errors.Join(folderErr, fileErr)
}

func (c *workbenchCommands) showRequest(path string) error {
	body, err := c.readText(path, suite.MaxRequestBytes)
	if err != nil {
		return err
	}
	request, err := suite.ReadRequest(body)
	if err != nil {
		return err
	}
	return c.result(request, true, func() {
		c.line("It asks for these %s tools, in %s mode: %s", request.Category, request.Mode, strings.Join(request.Names, ", "))
	})
}

// runRequest writes the results whatever goes wrong, since they are how the issue's author hears of it.
func (c *workbenchCommands) runRequest(ctx context.Context, f testFlags) error {
	body, err := c.readText(f.request, suite.MaxRequestBytes)
	if err != nil {
		return err
	}
	results := c.requestResults(ctx, body, f)
	if results.Error != "" {
		c.remark("mcpdesk: %s", results.Error)
	}
	resultsFile, commentFile, err := results.Write(f.results)
	if err != nil {
		return err
	}
	return c.result(results, results.OK(), func() {
		c.line("\nStatus: %s\nResults: %s\nComment: %s", results.Status, resultsFile, commentFile)
	})
}

// requestResults runs what an issue asks for. If it cannot, the results say why.
func (c *workbenchCommands) requestResults(ctx context.Context, body string, f testFlags) suite.Results {
	request, err := suite.ReadRequest(body)
	notRun := func(reason error) suite.Results {
		return suite.NewResults(f.issue, request, redact.Text(f.selector.Name), reason)
	}
	if err != nil {
		return notRun(err)
	}
	if err := request.CheckRunner(f.runner); err != nil {
		return notRun(err)
	}
	test, err := c.workbench.PrepareTest(ctx, f.suite, f.selector)
	if err != nil {
		return notRun(err)
	}
	results := suite.NewResults(f.issue, request, redact.Text(test.Label), nil)
	results.Run(ctx, test.Suite, test.Server(f.tracing), c.printStep)
	return results
}
