package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/tickets"
	"mcpdesk/server/demo"
)

func (c *operatorCommands) demoCommand() *cobra.Command {
	parent := &cobra.Command{
		Use: "demo", Short: "Set a server up with demo roles and limits, check that, or take it back", Args: cobra.NoArgs,
		RunE: needsSubcommand,
	}
	return c.group(
		parent,
		c.command("apply", "Add a user and a key for each scope, and turn auth, the trace and a limit on",
			cobra.NoArgs, c.applyDemo),
		c.command("check", "Try each role against each scope, and fail unless all is as applied", cobra.NoArgs, c.checkDemo),
		c.command("remove", "Delete what apply made, and restore the settings that it found", cobra.NoArgs, c.removeDemo),
	)
}

func (c *operatorCommands) applyDemo(ctx context.Context, server *tickets.Operator, _ []string) error {
	applied, offer, err := server.ApplyDemo(ctx)
	if err != nil {
		return err
	}
	if err := c.result(applied, true, func() { c.printApplied(applied) }); err != nil {
		return err
	}
	if offer == nil || !c.confirm(ctx, tickets.KeyOfferQuestion) {
		return nil
	}
	remark, err := offer.Accept(ctx)
	if err != nil {
		remark = "mcpdesk: the app could not keep the writer's key: " + err.Error()
	}
	c.remark("%s", remark)
	return nil
}

func (c *operatorCommands) printApplied(applied demo.Applied) {
	rows := [][]string{{"USER", "SCOPE", "PASSWORD", "KEY, SHOWN ONCE"}}
	for _, account := range applied.Accounts {
		password := cmp.Or(account.Password, "as before")
		key := cmp.Or(account.Key, "as before")
		rows = append(rows, []string{account.Name, account.Scope, password, key})
	}
	c.table(rows)
	c.line("\n%s", applied.Summary)
}

func (c *operatorCommands) checkDemo(ctx context.Context, server *tickets.Operator, _ []string) error {
	grid, err := server.CheckDemo(ctx)
	if err != nil {
		return err
	}
	return c.result(grid, grid.OK, func() { c.printGrid(grid) })
}

func (c *operatorCommands) printGrid(grid demo.Grid) {
	rows := [][]string{{"CALLER"}}
	for _, scope := range grid.Scopes {
		rows[0] = append(rows[0], strings.ToUpper(scope))
	}
	for _, row := range grid.Rows {
		cells := []string{row.Caller}
		for _, cell := range row.Cells {
			text := cell.Outcome
			if !cell.OK {
				text = "✗ " + text
			}
			cells = append(cells, text)
		}
		rows = append(rows, cells)
	}
	c.table(rows)
	c.line("\n%s", grid.Summary)
}

func (c *operatorCommands) removeDemo(ctx context.Context, server *tickets.Operator, _ []string) error {
	removed, err := server.RemoveDemo(ctx)
	if err != nil {
		return err
	}
	return c.result(removed, true, func() { c.line("%s", removed.Summary) })
}
