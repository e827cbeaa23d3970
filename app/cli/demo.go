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
	return c.operateGroup(&cobra.Command{Use: "demo", Short: "Set a server up with demo roles and limits, check that, or take it back", Args: cobra.NoArgs, RunE: needsSubcommand},
		c.operates("apply", "Add a user and a key for each scope, and turn auth, the trace and a limit on", cobra.NoArgs, c.applyDemo),
		c.operates("check", "Try each role against each scope, and fail unless all is as applied", cobra.NoArgs, func(ctx context.Context, server *tickets.Operator, _ []string) error {
			grid, err := server.CheckDemo(ctx)
			if err != nil {
				return err
			}
			return c.result(grid, grid.OK, func() { c.printGrid(grid) })
		}),
		c.operates("remove", "Delete what apply made, and restore the settings that it found", cobra.NoArgs, func(ctx context.Context, server *tickets.Operator, _ []string) error {
			removed, err := server.RemoveDemo(ctx)
			if err != nil {
				return err
			}
			return c.result(removed, true, func() { c.line("%s", removed.Summary) })
		}))
}

func (c *operatorCommands) applyDemo(ctx context.Context, server *tickets.Operator, _ []string) error {
	applied, offer, err := server.ApplyDemo(ctx)
	if err != nil {
		return err
	}
	err = c.result(applied, true, func() {
		rows := [][]string{{"USER", "SCOPE", "PASSWORD", "KEY, SHOWN ONCE"}}
		for _, account := range applied.Accounts {
			rows = append(rows, []string{account.Name, account.Scope, cmp.Or(account.Password, "as before"), cmp.Or(account.Key, "as before")})
		}
		c.table(rows)
		c.line("\n%s", applied.Summary)
	})
	if err != nil || offer == nil || !c.agrees(ctx, tickets.KeyOfferQuestion) {
		return err
	}
	remark, err := offer.Accept(ctx)
	if err != nil {
		remark = "mcpdesk: the app could not keep the writer's key: " + err.Error()
	}
	c.remark("%s", remark)
	return nil
}

func (c *operatorCommands) printGrid(grid demo.Grid) {
	rows := [][]string{{"CALLER"}}
	for _, scope := range grid.Scopes {
		rows[0] = append(rows[0], strings.ToUpper(scope))
	}
	for _, row := range grid.Rows {
		cells := []string{row.Caller}
		for _, cell := range row.Cells {
			cells = append(cells, map[bool]string{false: "✗ "}[cell.OK]+cell.Outcome)
		}
		rows = append(rows, cells)
	}
	c.table(rows)
	c.line("\n%s", grid.Summary)
}
