package cli

import (
	"context"
	"fmt"
	"slices"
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
	var mode, address, snippetFile string
	var other app.Addition
	var modes strings.Builder
	for _, mode := range app.Modes {
		fmt.Fprintf(&modes, "\n  %-17s%s", mode.Name, mode.Help)
	}
	command := &cobra.Command{
		Use:   "register [-- COMMAND ARG...]",
		Short: "Add the ticket server, or any other, to your editors",
		Long: "Add a server to every installed editor: the ticket server, unless you give another. Only its own\n" +
			"entry is written: every other byte of each file stays. `mcpdesk undo` takes the edit back.\n\nThe ticket server's modes:" + modes.String(),
		Example: "  mcpdesk register --name memory -- npx -y @modelcontextprotocol/server-memory\n" +
			"  mcpdesk register --name docs --url https://example.com/mcp --header 'Authorization: Bearer ${DOCS_KEY}'\n" +
			"  mcpdesk register --snippet - < from-the-readme.json\n" +
			"  mcpdesk register --name memory --from cursor",
		Args: func(command *cobra.Command, args []string) error {
			args, other.Typed.Command = afterDash(command, args)
			if len(args) > 0 {
				return fmt.Errorf("unexpected %q: put a server's command after --", args[0])
			}
			return nil
		},
	}
	command.Flags().StringVar(&other.Name, "name", "", "register another server, under this `NAME`")
	command.Flags().StringVar(&snippetFile, "snippet", "", "take the server from a README's snippet in `FILE`, or - for stdin")
	command.Flags().StringVar(&other.From, "from", "", "copy the named server from the editor with this `ID`")
	addTypedFlags(command, &other.Typed)
	command.Flags().StringVar(&mode, "mode", app.ModeStdio, "how editors reach the server: a `MODE` from the list above")
	command.Flags().StringVar(&address, "url", "", "the named server's `URL`; with no name, that of the ticket server's remote host, now and from now on")
	return run.editCommand(command, func(ctx context.Context, scope app.Scope) (_ *app.Edit, err error) {
		if slices.ContainsFunc([]string{"name", "snippet", "from"}, command.Flags().Changed) || !other.Typed.IsZero() {
			if command.Flags().Changed("mode") {
				return nil, app.Usagef("--mode is for the ticket server alone")
			}
			if other.Scope, other.Typed.URL = scope, address; snippetFile != "" {
				if other.Snippet, err = run.readSnippet(snippetFile); err != nil {
					return nil, err
				}
			}
			return run.app.PlanAdd(ctx, other)
		}
		if command.Flags().Changed("url") && !command.Flags().Changed("mode") {
			mode = "remote"
		}
		return run.app.PlanRegisterAt(ctx, scope, mode, address)
	})
}

func (run *invocation) readSnippet(path string) (string, error) {
	if path == "-" && run.interactive {
		run.remark("Paste the snippet, then press Ctrl+D on a line of its own (Ctrl+Z and Enter on Windows).")
	}
	text, err := run.readText(path, app.MaxSnippetBytes)
	if err == nil && text == "" {
		err = app.Usagef("the snippet is empty: give the JSON from the server's README")
	}
	return text, err
}

func (run *invocation) unregisterCommand() *cobra.Command {
	var name string
	var all bool
	command := run.editCommand(&cobra.Command{
		Use: "unregister", Short: "Remove our entries, or another server's, from your editors", Args: cobra.NoArgs,
		Long: "Remove the entries of the ticket server and the bridge, with any key, file or folder that only they needed.\n" +
			"`mcpdesk undo` puts them back.",
	}, func(ctx context.Context, scope app.Scope) (*app.Edit, error) {
		if all {
			return run.app.PlanUnregisterAll(ctx), nil
		}
		return run.app.PlanUnregister(ctx, scope, name)
	})
	command.Flags().StringVar(&name, "name", "", "remove the server called `NAME` instead")
	command.Flags().BoolVar(&all, "all", false, "remove every entry that needs MCP Desk, in each project that it has written to as well")
	for _, narrower := range []string{"name", "editor", "project"} {
		command.MarkFlagsMutuallyExclusive("all", narrower)
	}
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
		for note := range strings.Lines(file.Notes) {
			run.line("    ! %s", strings.TrimSuffix(note, "\n"))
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
