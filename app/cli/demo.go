package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/server/demo"
)

func (run *invocation) demoCommand() *cobra.Command {
	return run.operateGroup(&cobra.Command{Use: "demo", Short: "Set a server up with demo roles and limits, check that, or take it back", Args: cobra.NoArgs, RunE: needsSubcommand},
		run.operates("apply", "Add a user and a key for each scope, and turn auth, the trace and a limit on", cobra.NoArgs, run.applyDemo),
		run.operates("check", "Try each role against each scope, and fail unless all is as applied", cobra.NoArgs, func(ctx context.Context, server *app.Operator, _ []string) error {
			grid, err := server.CheckDemo(ctx)
			if err != nil {
				return err
			}
			return run.result(grid, grid.OK, func() { run.printGrid(grid) })
		}),
		run.operates("remove", "Delete what apply made, and restore the settings that it found", cobra.NoArgs, func(ctx context.Context, server *app.Operator, _ []string) error {
			removed, err := server.RemoveDemo(ctx)
			if err != nil {
				return err
			}
			return run.result(removed, true, func() { run.line("%s", removed.Summary) })
		}))
}

func (run *invocation) applyDemo(ctx context.Context, server *app.Operator, _ []string) error {
	applied, offer, err := server.ApplyDemo(ctx)
	if err != nil {
		return err
	}
	err = run.result(applied, true, func() {
		rows := [][]string{{"USER", "SCOPE", "PASSWORD", "KEY, SHOWN ONCE"}}
		for _, account := range applied.Accounts {
			rows = append(rows, []string{account.Name, account.Scope, cmp.Or(account.Password, "as before"), cmp.Or(account.Key, "as before")})
		}
		run.table(rows)
		run.line("\n%s", applied.Summary)
	})
	if err != nil || offer == nil || !run.agrees(ctx, app.KeyOfferQuestion) {
		return err
	}
	remark, err := offer.Accept(ctx)
	if err != nil {
		remark = "mcpdesk: the app could not keep the writer's key: " + err.Error()
	}
	run.remark("%s", remark)
	return nil
}

func (run *invocation) printGrid(grid demo.Grid) {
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
	run.table(rows)
	run.line("\n%s", grid.Summary)
}

func (run *invocation) readyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "ready", Short: "Before a talk: back up, put the seed tickets back, start and diagnose", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			consent := func(question string) bool { return run.agrees(command.Context(), question) }
			ready, err := run.app.GetReady(command.Context(), consent, app.Diagnosis{Consent: consent, OnWait: run.progress})
			if err != nil {
				return err
			}
			return run.result(ready, ready.OK, func() {
				run.line("The server is running at %s, with the seed tickets.\nThe store as it was: %s\n", ready.URL, ready.Backup)
				for _, leftover := range ready.Leftovers {
					run.line("! %s", leftover)
				}
				if len(ready.Leftovers) == 0 {
					run.line("No gate or limit is left over.\n")
				} else {
					run.line("    → `mcpdesk settings set` or `mcpdesk demo remove` lifts them.\n")
				}
				run.line("%s", strings.TrimSuffix(ready.Diagnosis.Text(), "\n"))
			})
		},
	}
}
