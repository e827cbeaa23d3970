package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/diagnose"
)

func (run *invocation) diagnoseCommand() *cobra.Command {
	var wanted app.Diagnosis
	var fix, strict bool
	command := &cobra.Command{
		Use:   "diagnose [NAME...]",
		Short: "Launch each editor's entry, and name what is wrong",
		Long: "Read each editor's entry for the ticket server, start or call it as the editor would,\n" +
			"and name the first real cause of any failure. With names, check those servers instead.",
		RunE: func(command *cobra.Command, names []string) error {
			if wanted.Timeout <= 0 {
				return app.Usagef("--timeout must be more than zero, as in 10s")
			}
			wanted.Names = names
			return run.diagnose(command.Context(), wanted, fix, strict)
		},
	}
	addScopeFlags(command, &wanted.Scope, "also read the files of the project in `DIR` (default: the project setting)")
	command.Flags().DurationVar(&wanted.Timeout, "timeout", app.DefaultTimeout, "give each check this long, and a sleeping remote host nine times as long")
	command.Flags().BoolVar(&fix, "fix", false, "repair what can be repaired, and check again")
	command.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return command
}

// fixRounds bounds --fix. One repair can uncover the next fault, as a stopped server hides a split store.
const fixRounds = 3

func (run *invocation) diagnose(ctx context.Context, wanted app.Diagnosis, fix, strict bool) error {
	answers := map[string]bool{}
	wanted.OnWait = run.progress
	wanted.Consent = func(question string) bool {
		if _, asked := answers[question]; !asked {
			answers[question] = run.agrees(ctx, question)
		}
		return answers[question]
	}
	if !run.json && !fix {
		wanted.OnCheck = func(check diagnose.Check) { run.line("%s", strings.TrimSuffix(check.Text(), "\n")) }
	}

	var outcome struct {
		diagnose.Report
		Repairs []app.EditReport `json:"repairs,omitempty"`
	}
	for round := 0; ; round++ {
		var err error
		if outcome.Report, err = run.app.Diagnose(ctx, wanted); err != nil {
			return err
		}
		if !fix || len(outcome.Report.Repairs()) == 0 || round == fixRounds {
			break
		}
		repaired := run.repair(ctx, outcome.Report)
		outcome.Repairs, fix = append(outcome.Repairs, repaired), repaired.OK
	}

	outcome.OK = outcome.OK && (!strict || outcome.Count(diagnose.Warn) == 0)
	return run.result(outcome, outcome.OK, func() {
		if wanted.OnCheck == nil {
			run.line("%s", strings.TrimSuffix(outcome.Text(), "\n"))
			return
		}
		run.line("\n%s", outcome.Summary())
		if len(outcome.Report.Repairs()) > 0 {
			run.remark("Add --fix to repair what can be repaired.")
		}
	})
}

func (run *invocation) repair(ctx context.Context, found diagnose.Report) app.EditReport {
	report, err := run.app.Fix(ctx, found.Repairs())
	if err != nil {
		report.OK, report.Remark = false, "A repair failed: "+err.Error()
	}
	if !run.json {
		for _, check := range found.Checks {
			if check.Fixable {
				run.line("Repairing %s [%s]", check.Heading(), check.Cause)
			}
		}
		run.printEdit(report, true)
		run.line("")
	}
	return report
}
