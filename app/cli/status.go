package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/app/tickets"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/ticketapi"
)

func (c *lifecycleCommands) statusCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use: "status", Short: "Show whether the ticket server is running, and which editors use it", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("url") {
				return c.showHealth(command.Context(), address)
			}
			return c.showStatus(command.Context())
		},
	}
	command.Flags().StringVar(&address, "url", "", "ask the ticket server at `URL` instead, and fail unless it is healthy")
	return command
}

type healthOutput struct {
	OK     bool             `json:"ok"`
	Server ticketapi.Status `json:"server"`
}

func (c *lifecycleCommands) showHealth(ctx context.Context, address string) error {
	status, err := tickets.StatusAt(ctx, address)
	if err != nil {
		return err
	}
	output := healthOutput{OK: status.Running, Server: status}
	return c.result(output, output.OK, func() { c.line("%s", healthLine(status)) })
}

func healthLine(status ticketapi.Status) string {
	if status.Running {
		return fmt.Sprintf("The server at %s is healthy (version %s, store %s).", status.URL, status.Version, status.StoreID)
	}
	return fmt.Sprintf("The server at %s is not healthy: %s", status.URL, status.Problem)
}

func (c *lifecycleCommands) showStatus(ctx context.Context) error {
	snapshot := c.monitor.Status(ctx)
	if snapshot.Problem != "" {
		c.remark("mcpdesk: %s", snapshot.Problem)
	}
	return c.result(snapshot, snapshot.Problem == "", func() {
		c.line("%s\n%s\n", serverLine(snapshot.Server), containerLine(snapshot.Container))
		c.printEditors(snapshot)
		c.printProblems(snapshot)
	})
}

func (c *lifecycleCommands) printEditors(snapshot app.Snapshot) {
	rows := [][]string{{"EDITOR", "INSTALLED", "REGISTERED", "MODE", "LEVEL", "LAST SEEN"}}
	for _, editor := range snapshot.Editors {
		rows = append(rows, []string{
			editor.Name,
			yesOrNo(editor.Installed),
			yesOrNo(editor.Registered),
			cmp.Or(strings.Join(editor.Modes, ", "), "-"),
			cmp.Or(editor.Level, "-"),
			cmp.Or(editor.Activity(), "-"),
		})
	}
	c.table(rows)
}

func (c *lifecycleCommands) printProblems(snapshot app.Snapshot) {
	for _, editor := range snapshot.Editors {
		hasDrift := slices.ContainsFunc(snapshot.Drift, func(check diagnose.Check) bool { return check.Editor == editor.ID })
		if editor.Problem != "" && !hasDrift {
			c.line("\n%s: %s", editor.Name, editor.Problem)
		}
	}
	for _, check := range snapshot.Drift {
		c.block("\n" + check.Text())
	}
}
