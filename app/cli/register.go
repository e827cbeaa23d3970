package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/ideconfig/editors"
)

func addScopeFlags(command *cobra.Command, scope *app.Scope, projectHelp string) {
	var ids []string
	for _, editor := range editors.All {
		ids = append(ids, editor.ID)
	}
	command.Flags().StringSliceVar(&scope.Editors, "editor", nil, "only the editor with this `ID`; repeatable: "+strings.Join(ids, ", "))
	command.Flags().StringVar(&scope.Project, "project", "", projectHelp)
}

// editCommand makes a command that plans an edit, and then previews or applies it.
func (run *invocation) editCommand(command *cobra.Command, plan func(context.Context, app.Scope) (*app.Edit, error)) *cobra.Command {
	var scope app.Scope
	var dryRun bool
	addScopeFlags(command, &scope, "use the files of the project in `DIR`, not the user-level ones")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the diffs, and write nothing")
	command.Args = cobra.NoArgs
	command.RunE = func(command *cobra.Command, _ []string) error {
		edit, err := plan(command.Context(), scope)
		if err != nil {
			return err
		}
		question := edit.ConsentQuestion()
		if !dryRun {
			if err := run.app.Prepare(command.Context(), edit, run.progress); err != nil {
				return err
			}
			return run.editResult(run.app.Apply(edit, question != "" && run.agrees(command.Context(), question)))
		}
		if question != "" {
			run.remark("You would be asked first. %s", question)
		}
		return run.editResult(edit.Preview(), nil)
	}
	return command
}

func (run *invocation) registerCommand() *cobra.Command {
	var mode, address string
	var modes strings.Builder
	for _, mode := range app.Modes {
		fmt.Fprintf(&modes, "\n  %-17s%s", mode.Name, mode.Help)
	}
	command := &cobra.Command{
		Use:   "register",
		Short: "Add the ticket server to your editors",
		Long: "Add the ticket server to every installed editor. Only its own entry is written:\n" +
			"every other byte of each file stays. `mcpdesk undo` takes the edit back.\n\nModes:" + modes.String(),
	}
	command.Flags().StringVar(&mode, "mode", app.ModeStdio, "how editors reach the server: a `MODE` from the list above")
	command.Flags().StringVar(&address, "url", "", "the remote host's `URL`, now and from now on; by itself it means --mode remote")
	return run.editCommand(command, func(ctx context.Context, scope app.Scope) (*app.Edit, error) {
		if command.Flags().Changed("url") && !command.Flags().Changed("mode") {
			mode = "remote"
		}
		return run.app.PlanRegisterAt(ctx, scope, mode, address)
	})
}

func (run *invocation) unregisterCommand() *cobra.Command {
	var name string
	command := run.editCommand(&cobra.Command{Use: "unregister", Short: "Remove the ticket server from your editors"},
		func(ctx context.Context, scope app.Scope) (*app.Edit, error) {
			return run.app.PlanUnregister(ctx, scope, name)
		})
	command.Flags().StringVar(&name, "name", "", "remove the server called `NAME` instead")
	return command
}

func (run *invocation) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "undo", Short: "Take back the last edit, in every file that it touched", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return run.editResult(run.app.Undo()) },
	}
}

func (run *invocation) editResult(report app.EditReport, err error) error {
	if err != nil {
		return err
	}
	return run.result(report, report.OK, func() { run.printEdit(report, report.DryRun) })
}

func (run *invocation) printEdit(report app.EditReport, withDiffs bool) {
	for i, file := range report.Files {
		if file.Error != "" {
			run.remark("✗ %s: %s\n    %s", file.EditorName, report.Outcome(file), file.Error)
			continue
		}
		run.line("✓ %s: %s (%s)", file.EditorName, report.Outcome(file), file.Path)
		if withDiffs && file.Diff != "" {
			run.line("%s", file.Diff)
		}
		if file.Warning != "" {
			run.line("    ! %s", file.Warning)
		}
		lastOfEditor := i+1 == len(report.Files) || report.Files[i+1].Next != file.Next
		if file.Next != "" && !report.DryRun && lastOfEditor {
			run.line("    → %s", file.Next)
		}
	}
	if report.Remark != "" {
		run.remark("%s", report.Remark)
	} else if len(report.Files) == 0 {
		run.remark("%s", report.Summary())
	}
}
