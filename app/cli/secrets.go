package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"mcpdesk/app/edits"
)

func (c *manageCommands) secretsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "secrets", Short: "Keep a server's keys out of editors' files",
		Long: "Keep a server's keys in MCP Desk's home folder. Its entries then start it through MCP Desk, which\n" +
			"hands the keys only to the command or URL that they were saved for.",
		Example: "  mcpdesk secrets move github\n  mcpdesk secrets set github GITHUB_TOKEN\n  mcpdesk secrets restore github",
	}
	move := &cobra.Command{
		Use: "move NAME...", Short: "Move a server's keys from every editor's file into MCP Desk",
		Long: "Move a server's keys from every editor's file into MCP Desk. Run it again after you have changed the\n" +
			"entry's command, URL or variables by hand, to let the changed entry have them.",
	}
	restore := &cobra.Command{Use: "restore NAME...", Short: "Put a server's keys back into the editors' files"}
	command.AddCommand(
		c.editOfNamed(move, func(ctx context.Context, scope edits.Scope, names ...string) (*edits.Edit, error) {
			return c.servers.PlanMoveKeys(ctx, scope, names...)
		}),
		c.setKeyCommand(),
		c.editOfNamed(restore, func(ctx context.Context, scope edits.Scope, names ...string) (*edits.Edit, error) {
			return c.servers.PlanRestoreKeys(ctx, scope, names...)
		}),
	)
	return command
}

func (c *manageCommands) setKeyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "set NAME KEY", Short: "Change a key that MCP Desk holds; the value is read from stdin",
		Long: "Change a key that MCP Desk holds. KEY is its variable or header, as `mcpdesk servers NAME` shows it.\n" +
			"The value is asked for, or read from stdin, which keeps it out of your shell's history.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 { // the arguments are not repeated, as a third may be the key
				return errors.New("set needs a server's NAME and a KEY, and reads the value from stdin")
			}
			return nil
		},
	}
	c.runAsEdit(command, func(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
		name, key := command.Flags().Arg(0), command.Flags().Arg(1)
		value, err := c.readPassword(key)
		if err != nil {
			return nil, err
		}
		return c.servers.PlanSetKey(ctx, scope, name, key, value)
	})
	return command
}
