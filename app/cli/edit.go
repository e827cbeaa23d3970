package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/edits"
)

// editing is what every command that changes editors' files has in common.
type editing struct {
	*terminal
	edits *edits.Service
}

func addScopeFlags(command *cobra.Command, scope *edits.Scope, projectHelp string) {
	command.Flags().StringSliceVar(&scope.Editors, "editor", nil,
		"only the editor with this `ID`, such as cursor; repeatable. The editors command lists the IDs")
	command.Flags().StringVar(&scope.Project, "project", "", projectHelp)
}

type editPlanner func(context.Context, edits.Scope) (*edits.Edit, error)

// runAsEdit makes a command plan an edit, and then preview or apply it.
func (c *editing) runAsEdit(command *cobra.Command, plan editPlanner) {
	var scope edits.Scope
	var dryRun bool
	addScopeFlags(command, &scope, "use the files of the project in `DIR`, not the user-level ones")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the diffs, and write nothing")
	command.RunE = func(command *cobra.Command, _ []string) error {
		edit, err := plan(command.Context(), scope)
		if err != nil {
			return err
		}
		if dryRun {
			return c.preview(edit)
		}
		return c.apply(command.Context(), edit)
	}
}

func (c *editing) preview(edit *edits.Edit) error {
	if question := edit.ConsentQuestion(); question != "" {
		c.remark("You would be asked first. %s", question)
	}
	return c.editResult(edit.Preview(), nil)
}

func (c *editing) apply(ctx context.Context, edit *edits.Edit) error {
	question := edit.ConsentQuestion()
	if err := edit.Prepare(ctx, c.progress); err != nil {
		return err
	}
	hasConsent := question != "" && c.confirm(ctx, question)
	return c.editResult(c.edits.Apply(edit, hasConsent))
}

func (c *editing) editResult(report edits.Report, err error) error {
	if err != nil {
		return err
	}
	return c.result(report, report.OK, func() { c.printEdit(report, report.DryRun) })
}

func (t *terminal) printEdit(report edits.Report, withDiffs bool) {
	for i, file := range report.Files {
		if file.Error != "" {
			t.remark("✗ %s: %s\n    %s", file.EditorName, report.Outcome(file), file.Error)
			continue
		}
		t.line("✓ %s: %s (%s)", file.EditorName, report.Outcome(file), file.Path)
		if withDiffs && file.Diff != "" {
			t.line("%s", file.Diff)
		}
		if file.Warning != "" {
			t.line("    ! %s", file.Warning)
		}
		for note := range strings.Lines(file.Notes) {
			t.line("    ! %s", strings.TrimSuffix(note, "\n"))
		}
		comesAgain := slices.ContainsFunc(report.Files[i+1:], func(later edits.FileResult) bool { return later.Next == file.Next })
		if file.Next != "" && !report.DryRun && !comesAgain {
			t.line("    → %s", file.Next)
		}
	}
	if report.DryRun && len(report.Changes) > 0 {
		t.line("Nothing was written. Without --dry-run:")
		for _, change := range report.Changes {
			t.line("    %s", change)
		}
	}
	if report.Remark != "" {
		t.remark("%s", report.Remark)
	} else if len(report.Files) == 0 {
		t.remark("%s", report.Summary())
	}
}
