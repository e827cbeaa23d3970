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

	"mcpdesk/app"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/redact"
)

type testFlags struct {
	which        app.Which
	tracing      app.Tracing
	suite, junit string

	request, runner, results string
	issue                    int
	dryRun                   bool
}

func (run *invocation) testCommand() *cobra.Command {
	var f testFlags
	command := &cobra.Command{
		Use: "test (SUITE | --request FILE --issue N) [-- COMMAND ARG...]", Short: "Run a suite against any server",
		Long: "Run a YAML suite, or the built-in one named crud, against the server that it or a flag names.\nWith --request, run what a GitHub issue form asks for, and write the results.",
		RunE: func(command *cobra.Command, args []string) error {
			args, f.which.Typed.Command = afterDash(command, args)
			suites := slices.DeleteFunc(append(slices.Clip(args), f.suite), func(path string) bool { return path == "" })
			switch f.suite = cmp.Or(suites...); {
			case f.tracing.Check() != nil:
				return f.tracing.Check()
			case len(suites) > 1 || f.suite == "" && f.request == "":
				return app.Usagef("give one suite, as in `mcpdesk test suite.yaml`")
			case f.request == "":
				return run.runSuite(command.Context(), f)
			case f.issue <= 0 && !f.dryRun:
				return app.Usagef("--request needs the issue's number, as in --issue N")
			}
			return run.runRequest(command.Context(), f)
		},
	}
	run.addWhichFlags(command, &f.which, &f.tracing)
	flags := command.Flags()
	flags.StringVar(&f.which.Name, "server", "", "the server is the entry with this `NAME`")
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

func (run *invocation) printStep(step suite.Step) {
	if !run.json {
		run.line("%s", step.Text())
	}
}

func (run *invocation) runSuite(ctx context.Context, f testFlags) error {
	if f.dryRun {
		return app.Usagef("--dry-run is for --request")
	}
	if ending := strings.ToLower(filepath.Ext(f.junit)); ending == ".yaml" || ending == ".yml" || filepath.Clean(f.junit) == filepath.Clean(f.suite) {
		return app.Usagef("--junit is the report to write, and %s may be a suite: give a name such as junit.xml", f.junit)
	}
	test, err := run.app.PrepareTest(ctx, f.suite, f.which)
	if err != nil {
		return err
	}
	if test.Remark != "" {
		run.remark("%s", test.Remark)
	}
	report := test.Suite.Run(ctx, test.Server(f.tracing), run.printStep)
	outcome := run.result(report, report.OK, func() { run.line("\n%s", report.Summary()) })
	if f.junit != "" {
		if err := errors.Join(os.MkdirAll(filepath.Dir(f.junit), 0o755), os.WriteFile(f.junit, report.JUnit(), 0o644)); err != nil {
			run.remark("mcpdesk: the JUnit report could not be written: %v", err)
			return errReported
		}
	}
	return outcome
}

// runRequest writes the results whatever goes wrong, since they are how the issue's author hears of it.
func (run *invocation) runRequest(ctx context.Context, f testFlags) error {
	body, err := run.readText(f.request, suite.MaxRequestBytes)
	if err != nil {
		return err
	}
	request, err := suite.ReadRequest(body)
	if f.dryRun && err != nil {
		return err
	} else if f.dryRun {
		return run.result(request, true, func() {
			run.line("It asks for these %s tools, in %s mode: %s", request.Category, request.Mode, strings.Join(request.Names, ", "))
		})
	}
	var test app.Test
	label := f.which.Name
	if err = cmp.Or(err, request.CheckRunner(f.runner)); err == nil {
		if test, err = run.app.PrepareTest(ctx, f.suite, f.which); err == nil {
			label = test.Label
		}
	}
	results := suite.NewResults(f.issue, request, redact.Text(label), err)
	if err == nil {
		results.Run(ctx, test.Suite, test.Server(f.tracing), run.printStep)
	}
	if results.Error != "" {
		run.remark("mcpdesk: %s", results.Error)
	}
	file, comment, err := results.Write(f.results)
	if err != nil {
		return err
	}
	return run.result(results, results.OK(), func() { run.line("\nStatus: %s\nResults: %s\nComment: %s", results.Status, file, comment) })
}
