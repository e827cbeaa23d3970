package cli

import (
	"context"
	"strings"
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

func (c *doctorCommands) diagnoseCommand() *cobra.Command {
	var wanted doctor.Diagnosis
	var how diagnoseFlags
	command := &cobra.Command{
		Use:   "diagnose [NAME... | --all | --url URL | -- COMMAND ARG...]",
		Short: "Launch each editor's entry, and name what is wrong",
		Long: "Read each editor's entry for the ticket server, start or call it as the editor would,\n" +
			"and name the first real cause of any failure. With names, check those servers instead.\n" +
			"With a URL or a command, check a server that is in no editor, as a script would.",
		RunE: func(command *cobra.Command, names []string) error {
			if wanted.Timeout <= 0 && command.Flags().Changed("timeout") {
				return usage.Errorf("--timeout must be more than zero, as in 10s")
			}
			wanted.Names, wanted.Given.Command = afterDash(command, names)
			if (!wanted.Given.IsZero() || command.Flags().Changed("url")) && (len(wanted.Names) > 0 || wanted.All || how.fix || wanted.Given.IsZero()) {
				return usage.Errorf("give either servers' names, or --all, or one URL or command, which has no file for --fix to repair")
			}
			if how.markdown && c.json {
				return usage.Errorf("choose either --markdown or --json")
			}
			return c.diagnose(command.Context(), wanted, how)
		},
	}
	addScopeFlags(command, &wanted.Scope, "also read the files of the project in `DIR` (default: the project setting)")
	command.Flags().DurationVar(&wanted.Timeout, "timeout", 0,
		"give each check at most this `TIME`, and a sleeping remote host nine times as long (default: as long as the editor waits, or else 10s)")
	command.Flags().BoolVar(&wanted.All, "all", false, "check every server in every editor; it asks before it launches one")
	command.Flags().BoolVar(&how.fix, "fix", false, "repair what can be repaired, and check again")
	command.Flags().BoolVar(&how.strict, "strict", false, "fail on warnings too")
	command.Flags().BoolVar(&how.markdown, "markdown", false, "print a report that is safe to paste into a bug report")
	command.Flags().StringVar(&wanted.Given.URL, "url", "", "check the server at `URL`")
	command.Flags().DurationVar(&wanted.Wait, "wait", 0, "let that URL take this `TIME`, such as 30s, to start listening")
	addSpecFlags(command, &wanted.Given)
	return command
}

// fixRounds bounds --fix. One repair can uncover the next fault, as a stopped server hides a split store.
const fixRounds = 5

type diagnoseFlags struct{ fix, strict, markdown bool }

func (c *doctorCommands) diagnose(ctx context.Context, wanted doctor.Diagnosis, how diagnoseFlags) error {
	answers, fix := map[string]bool{}, how.fix
	var asking sync.Mutex // keeps a result from landing in the middle of a question
	wanted.OnWait = c.progress
	wanted.Consent = func(question string) bool {
		asking.Lock()
		defer asking.Unlock()
		if _, asked := answers[question]; !asked {
			answers[question] = c.agrees(ctx, question)
		}
		return answers[question]
	}
	if !c.json && !fix && !how.markdown {
		wanted.OnCheck = func(check diagnose.Check) {
			asking.Lock()
			defer asking.Unlock()
			c.line("%s", strings.TrimSuffix(check.Text(), "\n"))
		}
	}

	var outcome struct {
		diagnose.Report
		Repairs []edits.Report `json:"repairs,omitempty"`
	}
	for round := 0; ; round++ {
		var err error
		if outcome.Report, err = c.doctor.Diagnose(ctx, wanted); err != nil {
			return err
		}
		if !fix || len(outcome.Report.Repairs()) == 0 || round == fixRounds {
			break
		}
		repaired := c.repair(ctx, outcome.Report, outcome.Repairs)
		outcome.Repairs, fix = append(outcome.Repairs, repaired), repaired.OK
	}

	outcome.OK = outcome.OK && (!how.strict || outcome.Count(diagnose.Warn) == 0)
	return c.result(outcome, outcome.OK, func() {
		if how.markdown {
			c.line("%s", strings.TrimSuffix(c.doctor.BugReport(outcome.Report), "\n"))
			return
		}
		if wanted.OnCheck == nil {
			c.line("%s", strings.TrimSuffix(outcome.Text(), "\n"))
			return
		}
		c.line("\n%s", outcome.Summary())
		if len(outcome.Report.Repairs()) > 0 {
			c.remark("Add --fix to repair what can be repaired.")
		}
	})
}

func (c *doctorCommands) repair(ctx context.Context, found diagnose.Report, earlier []edits.Report) edits.Report {
	report, err := c.doctor.Fix(ctx, found.Repairs(), earlier...)
	if err != nil {
		report.OK, report.Remark = false, "A repair failed: "+err.Error()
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
