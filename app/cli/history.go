package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/edits"
)

func (c *editing) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "undo", Short: "Take back the last edit, in every file that it touched", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return c.editResult(c.edits.Undo()) },
	}
}

func (c *editing) redoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "redo", Short: "Make an edit again that undo has taken back", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return c.editResult(c.edits.Redo()) },
	}
}

func (c *editing) historyCommand() *cobra.Command {
	var count uint16
	var withDiffs bool
	command := &cobra.Command{
		Use: "history", Short: "List the recent edits, and what each changed", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			history := c.edits.Recent(int(count))
			return c.result(history, true, func() { c.printHistory(history, withDiffs) })
		},
	}
	command.Flags().Uint16VarP(&count, "count", "n", edits.MostListed, "show the last `N` edits")
	command.Flags().BoolVar(&withDiffs, "diffs", false, "show each entry's diff too, with secrets masked")
	return command
}

func (c *editing) printHistory(history edits.History, withDiffs bool) {
	if len(history.Edits)+len(history.Undone) == 0 {
		c.remark("MCP Desk has not edited any file yet.")
	}
	for _, edit := range slices.Backward(history.Undone) {
		c.printPastEdit(edit, " (undone: `mcpdesk redo` makes it again)", withDiffs)
	}
	for _, edit := range history.Edits {
		c.printPastEdit(edit, "", withDiffs)
	}
}

func (c *editing) printPastEdit(edit edits.PastEdit, state string, withDiffs bool) {
	c.line("%s  %s%s", edit.At.Local().Format(time.DateTime), edit.Name, state)
	for _, change := range edit.Changes {
		c.line("    %s", change)
	}
	if withDiffs {
		for _, file := range edit.Files {
			if file.Diff != "" {
				c.line("%s", file.Diff)
			}
		}
	}
}
