package cli

import (
	"context"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"mcpdesk/app/doctor"
	"mcpdesk/app/edits"
	"mcpdesk/app/lessons"
	"mcpdesk/app/tickets/ready"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose"
)

// doctorCommands diagnose servers, and teach what goes wrong with them.
type doctorCommands struct {
	*terminal
	doctor  *doctor.Service
	lessons *lessons.Service
	ready   *ready.Service
}

// fixRounds bounds --fix. One repair can uncover the next fault, as a stopped server hides a split store.
const fixRounds = 5

type diagnoseFlags struct {
	doctor.Diagnosis
	fix, strict, markdown bool
}

func (c *doctorCommands) diagnoseCommand() *cobra.Command {
	var f diagnoseFlags
	command := &cobra.Command{
		Use:   "diagnose [NAME... | --all | --url URL | -- COMMAND ARG...]",
		Short: "Start a server as each editor would, and say what is wrong",
		Long: "Start or call the named servers as each editor would, and give the real cause of any failure.\n" +
			"With --all it checks every server, and with no name the ticket server.\n" +
			"With a URL or a command, it checks a server that is in no editor.",
		RunE: func(command *cobra.Command, args []string) error {
			f.Names, f.Given.Command = splitAtDash(command, args)
			if err := c.checkDiagnoseFlags(command, f); err != nil {
				return err
			}
			return c.diagnose(command.Context(), f)
		},
	}
	addScopeFlags(command, &f.Scope, "also read the files of the project in `DIR` (default: the project setting)")
	flags := command.Flags()
	flags.DurationVar(&f.Timeout, "timeout", 0,
		"give each check at most this `TIME`, and a sleeping remote host nine times as long "+
			"(default: as long as the editor waits, or else 10s)")
	flags.BoolVar(&f.All, "all", false, "check every server in every editor; it asks before it launches one")
	flags.BoolVar(&f.fix, "fix", false, "repair what can be repaired, and check again")
	flags.BoolVar(&f.strict, "strict", false, "fail on warnings too; with a URL or a command, also add the report for its author")
	flags.BoolVar(&f.markdown, "markdown", false, "print a report that is safe to paste into a bug report")
	flags.StringVar(&f.Given.URL, "url", "", "check the server at `URL`")
	flags.DurationVar(&f.Wait, "wait", 0, "let that URL take this `TIME`, such as 30s, to start listening")
	addSpecFlags(command, &f.Given)
	return command
}

func (c *doctorCommands) checkDiagnoseFlags(command *cobra.Command, f diagnoseFlags) error {
	if f.Timeout <= 0 && command.Flags().Changed("timeout") {
		return usage.Errorf("--timeout must be more than zero, as in 10s")
	}
	hasSpec := !f.Given.IsZero()
	hasEmptyURL := !hasSpec && command.Flags().Changed("url")
	needsEntries := len(f.Names) > 0 || f.All || f.fix
	if hasEmptyURL || (hasSpec && needsEntries) {
		return usage.Errorf("give either servers' names, or --all, or one URL or command, which has no file for --fix to repair")
	}
	if f.markdown && c.json {
		return usage.Errorf("choose either --markdown or --json")
	}
	return nil
}

// diagnosisConsole is the terminal as the checks share it, which run side by side.
type diagnosisConsole struct {
	terminal *terminal

	mu      sync.Mutex      // keeps a result from landing in the middle of a question
	answers map[string]bool // by question
}

func (d *diagnosisConsole) confirmOnce(ctx context.Context, question string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, asked := d.answers[question]; !asked {
		d.answers[question] = d.terminal.confirm(ctx, question)
	}
	return d.answers[question]
}

func (d *diagnosisConsole) printCheck(check diagnose.Check) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.terminal.block(check.Text())
}

type diagnoseOutput struct {
	diagnose.Report
	Edits []edits.Report `json:"repairs,omitempty"`
}

func (c *doctorCommands) diagnose(ctx context.Context, f diagnoseFlags) error {
	console := &diagnosisConsole{terminal: c.terminal, answers: map[string]bool{}}
	f.OnWait = c.progress
	f.Reviews = f.strict
	if !f.strict && slices.Contains(f.Given.Command, "--strict") {
		c.remark("All that follows -- goes to the server, and so does --strict. For a strict diagnosis, put it before the --.")
	}
	f.Consent = func(question string) bool { return console.confirmOnce(ctx, question) }
	f.RemembersConsent = !c.yes
	if !c.json && !f.fix && !f.markdown {
		f.OnCheck = console.printCheck
	}
	output, err := c.diagnoseAndFix(ctx, f.Diagnosis, f.fix)
	if err != nil {
		return err
	}
	if f.strict && output.Count(diagnose.Warn) > 0 {
		output.OK = false
	}
	return c.result(output, output.OK, func() { c.printDiagnosis(output.Report, f) })
}

// diagnoseAndFix always ends with a diagnosis, so that its report shows what the repairs left.
func (c *doctorCommands) diagnoseAndFix(ctx context.Context, diagnosis doctor.Diagnosis, fix bool) (diagnoseOutput, error) {
	var repairs []edits.Report
	for {
		report, err := c.doctor.Diagnose(ctx, diagnosis)
		if err != nil {
			return diagnoseOutput{}, err
		}
		if !fix || len(report.Repairs()) == 0 || len(repairs) == fixRounds {
			return diagnoseOutput{Report: report, Edits: repairs}, nil
		}
		repaired := c.repair(ctx, report, repairs)
		repairs = append(repairs, repaired)
		fix = repaired.OK
	}
}

func (c *doctorCommands) printDiagnosis(report diagnose.Report, f diagnoseFlags) {
	switch {
	case f.markdown:
		c.block(c.doctor.BugReport(report))
	case f.fix:
		c.block(report.Text())
		if !report.OK {
			c.remark("--fix cannot repair what is left. Follow each next step.")
		}
	default: // each check was printed as it ended
		c.line("\n%s", report.Summary())
		if !report.OK && report.Count(diagnose.Fail) == 0 {
			c.remark("With --strict, a warning is a failure.")
		}
		if len(report.Repairs()) > 0 {
			c.remark("Add --fix to repair what can be repaired.")
		}
	}
}

func (c *doctorCommands) repair(ctx context.Context, found diagnose.Report, earlier []edits.Report) edits.Report {
	report, err := c.doctor.Fix(ctx, found.Repairs(), earlier...)
	if err != nil {
		report.OK = false
		report.Remark = "A repair failed: " + err.Error()
	}
	if !c.json {
		for _, check := range found.Checks {
			if check.Fixable {
				c.line("Repairing %s [%s]", check.Heading(), check.Cause)
			}
		}
		c.printEdit(report, true)
		c.line("")
	}
	return report
}
