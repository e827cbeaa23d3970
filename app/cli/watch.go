package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mcpdesk/app/edits"
)

// planForNames plans an edit of the servers that are named.
type planForNames func(ctx context.Context, scope edits.Scope, names ...string) (*edits.Edit, error)

func (c *manageCommands) editOfNamed(command *cobra.Command, plan planForNames) *cobra.Command {
	command.Args = cobra.MinimumNArgs(1)
	c.runAsEdit(command, func(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
		return plan(ctx, scope, command.Flags().Args()...)
	})
	return command
}

func (c *manageCommands) watchCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "watch NAME...", Short: "Record what editors exchange with a server",
		Long: "Put MCP Desk between each editor and the server, to record what they exchange. Restart the server\n" +
			"in the editor, use it, and read the record with `mcpdesk traffic`. The tray need not run.",
	}
	return c.editOfNamed(command, func(ctx context.Context, scope edits.Scope, names ...string) (*edits.Edit, error) {
		return c.servers.PlanWatch(ctx, scope, names...)
	})
}

func (c *manageCommands) unwatchCommand() *cobra.Command {
	command := &cobra.Command{Use: "unwatch NAME...", Short: "Stop recording, and restore the server's own command or URL"}
	return c.editOfNamed(command, func(ctx context.Context, scope edits.Scope, names ...string) (*edits.Edit, error) {
		return c.servers.PlanUnwatch(ctx, scope, names...)
	})
}
