package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers/grid"
	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
)

// gridCommands show every server in every editor.
type gridCommands struct {
	*terminal
	grid *grid.Service
}

func (c *gridCommands) serversCommand() *cobra.Command {
	var scope edits.Scope
	command := &cobra.Command{
		Use: "servers [NAME]", Short: "Show every server in every editor: on or off, its health, and how it differs", Args: cobra.MaximumNArgs(1),
		Long: "Show a row for each server and a column for each editor, or one server's entries in full.\n" +
			"It launches nothing. An entry's health comes from its file, or from the last `mcpdesk diagnose`.",
		RunE: func(command *cobra.Command, args []string) error { return c.show(command.Context(), scope, args) },
	}
	addScopeFlags(command, &scope, "also read the files of the project in `DIR` (default: the project setting)")
	return command
}

func (c *gridCommands) show(ctx context.Context, scope edits.Scope, names []string) error {
	if len(names) > 0 {
		return c.showOne(ctx, scope, names[0])
	}
	all, err := c.grid.Read(ctx, scope)
	if err != nil {
		return err
	}
	return c.result(all, true, func() { c.printGrid(all) })
}

func (c *gridCommands) showOne(ctx context.Context, scope edits.Scope, name string) error {
	one, err := c.grid.ReadOne(ctx, scope, name)
	if err != nil {
		return err
	}
	return c.result(one, true, func() { c.printServer(one) })
}

func (c *gridCommands) printGrid(all grid.Grid) {
	if len(all.Servers) == 0 {
		c.remark("No editor has a server. Add one with `mcpdesk register`.")
	} else {
		for i, part := range splitToFit(gridRows(all), c.width()) {
			if i > 0 {
				c.line("")
			}
			c.table(part)
		}
		c.remark("\n✓ worked when last checked   ✗ fails   ! has a warning   ◉ is watched   ≠ differs: see `mcpdesk servers NAME`")
	}
	c.printProblems(all)
}

func gridRows(all grid.Grid) [][]string {
	heading := []string{"SERVER"}
	for _, column := range all.Editors {
		if column.Problem != "" {
			column.Name += " ✗"
		}
		heading = append(heading, column.Name)
	}
	showsCost := slices.ContainsFunc(all.Servers, func(row grid.Row) bool { return row.Cost != nil })
	if showsCost {
		heading = append(heading, "TOOLS, TOKENS")
	}
	rows := [][]string{heading}
	for _, row := range all.Servers {
		cells := []string{row.Name}
		for _, column := range all.Editors {
			cells = append(cells, cellText(row.In(column.ID)))
		}
		if showsCost {
			cells = append(cells, costText(row.Cost))
		}
		rows = append(rows, cells)
	}
	if showsCost {
		rows = append(rows, totalsRow(all.Editors))
	}
	return rows
}

func costText(cost *toolbook.Total) string {
	if cost == nil {
		return "?"
	}
	return fmt.Sprintf("%d, ~%d", cost.Tools, cost.Tokens)
}

// totalsRow marks with +? the editors that have servers whose tools are not known.
func totalsRow(columns []grid.Column) []string {
	cells := []string{"TOOLS, TOKENS"}
	for _, column := range columns {
		text := costText(&column.Cost)
		if column.Uncounted > 0 {
			text += " +?"
		}
		cells = append(cells, text)
	}
	return append(cells, "")
}

func cellText(cell grid.Cell, found bool) string {
	text := "on"
	switch {
	case !found:
		return "-"
	case !cell.Enabled:
		text = "off"
	case cell.Health.Status != diagnose.Skip:
		text += " " + cell.Health.Status.Symbol()
	}
	if cell.Watched {
		text += " ◉"
	}
	if cell.Differs {
		text += " ≠"
	}
	return text
}

func (c *gridCommands) printProblems(shown grid.Grid) {
	for _, problem := range shown.Problems() {
		heading := problem.Title
		if problem.Server != "" {
			heading = fmt.Sprintf("%s in %s: %s [%s]", problem.Server, strings.Join(problem.Editors, ", "), problem.Title, problem.Cause)
		}
		c.line("\n%s %s\n    %s", problem.Status.Symbol(), heading, problem.Detail)
		if problem.Next != "" {
			c.line("    → %s", problem.Next)
		}
	}
}

func (c *gridCommands) printServer(one grid.Grid) {
	for _, entry := range c.grid.Details(one, one.Servers[0]) {
		c.line("%s: %s (%s)\n    %s", entry.EditorName, cellText(entry.Cell, true), entry.Path, entry.Target)
		for _, variable := range entry.Env {
			c.line("    %s=%s", variable.Name, variable.Text)
		}
		for _, header := range entry.Headers {
			c.line("    %s: %s", header.Name, header.Text)
		}
		if entry.Watched {
			c.line("    It is watched: see `mcpdesk traffic %s`.", one.Servers[0].Name)
		}
		if len(entry.HeldKeys) > 0 {
			c.line("    MCP Desk holds its keys: %s.", strings.Join(entry.HeldKeys, ", "))
		}
		if hidden := entry.Tools.HiddenTools; len(hidden) > 0 {
			c.line("    These tools are hidden: %s.", strings.Join(hidden, ", "))
		}
		if cost := entry.Cost; cost != nil {
			c.line("    It offers %s, of about %d tokens.", diagnose.Counted(cost.Tools, "tool"), cost.Tokens)
		}
		if entry.Differs {
			c.line("    ≠ It differs in %s.", strings.Join(entry.Differences, ", "))
		}
		if at := entry.Health.CheckedAt; !at.IsZero() {
			c.line("    Last checked at %s.", at.Local().Format(time.DateTime))
		}
	}
	c.printProblems(one)
}
