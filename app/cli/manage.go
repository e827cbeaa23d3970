package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
)

// manageCommands switch, change and copy the servers that editors have.
type manageCommands struct {
	editing
	servers *servers.Service
}

func (c *manageCommands) disableCommand() *cobra.Command {
	return c.switchCommand(ideconfig.Off, &cobra.Command{
		Use: "disable NAME...", Short: "Switch servers off, in every editor that has them",
		Long: "Switch servers off by the switch that each editor obeys. Where an editor has none, the entry is\n" +
			"taken out and kept in MCP Desk's home folder, until `mcpdesk enable` puts it back.",
	})
}

func (c *manageCommands) enableCommand() *cobra.Command {
	return c.switchCommand(ideconfig.On, &cobra.Command{Use: "enable NAME...", Short: "Switch servers on again"})
}

func (c *manageCommands) switchCommand(turn ideconfig.Turn, command *cobra.Command) *cobra.Command {
	command.Args = cobra.MinimumNArgs(1)
	c.runAsEdit(command, func(_ context.Context, scope edits.Scope) (*edits.Edit, error) {
		return c.servers.PlanSwitch(scope, turn, command.Flags().Args()...)
	})
	return command
}

func (c *manageCommands) editCommand() *cobra.Command {
	var wanted servers.Alteration
	command := &cobra.Command{
		Use: "edit NAME [-- COMMAND ARG...]", Short: "Change a server in every editor that has it",
		Long: "Change a server's variables, headers, command, URL or name, in each editor's own dialect. The rest\n" +
			"of each entry stays. A VALUE of - is read from stdin, which keeps a key out of your shell's history.",
		Example: "  mcpdesk edit github --env GITHUB_TOKEN=-\n" +
			"  mcpdesk edit docs --url https://docs.example.com/v2/mcp --header 'X-Team: tools'\n" +
			"  mcpdesk edit memory --rename notes -- npx -y @modelcontextprotocol/server-memory",
		Args: func(command *cobra.Command, args []string) error {
			args, wanted.Spec.Command = splitAtDash(command, args)
			if len(args) != 1 {
				return errors.New("edit needs one server's NAME, and takes a new command after --")
			}
			wanted.Name = args[0]
			return nil
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&wanted.Spec.Env, "env", nil, "set the variable `NAME=VALUE`; repeatable")
	flags.StringArrayVar(&wanted.UnsetEnv, "unset-env", nil, "remove the variable `NAME`; repeatable")
	flags.StringArrayVar(&wanted.Spec.Headers, "header", nil, "set the header `NAME:VALUE`; repeatable")
	flags.StringArrayVar(&wanted.UnsetHeaders, "unset-header", nil, "remove the header `NAME`; repeatable")
	flags.StringVar(&wanted.Rename, "rename", "", "give the server the name `NEW`")
	flags.StringVar(&wanted.Spec.URL, "url", "", "call the server at `URL`")
	c.runAsEdit(command, func(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
		wanted.Scope = scope
		if err := cmp.Or(c.readDashValues(wanted.Spec.Env, "="), c.readDashValues(wanted.Spec.Headers, ":")); err != nil {
			return nil, err
		}
		return c.servers.PlanAlter(ctx, wanted)
	})
	return command
}

// readDashValues puts a line of stdin in place of each value that is a dash.
func (t *terminal) readDashValues(assignments []string, separator string) error {
	for i, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, separator)
		if strings.TrimSpace(value) != "-" {
			continue
		}
		secret, err := t.readPassword(name)
		if err != nil {
			return err
		}
		if strings.TrimSpace(secret) == "" {
			return usage.Errorf("stdin has no value for %s: give it one line for each -", name)
		}
		assignments[i] = name + separator + strings.TrimSpace(secret)
	}
	return nil
}

func (c *manageCommands) syncCommand() *cobra.Command {
	var from string
	command := &cobra.Command{
		Use: "sync [NAME...] --from ID", Short: "Copy one editor's servers to the others",
		Long: "Copy one editor's servers, or the named ones, to the other editors, each in its own dialect.\n" +
			"It never removes a server, and replaces one that differs only if you agree.",
		Example: "  mcpdesk sync --from cursor --dry-run\n  mcpdesk sync github --from vscode --editor codex",
	}
	command.Flags().StringVar(&from, "from", "", "copy from the editor with this `ID`")
	c.runAsEdit(command, func(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
		if strings.TrimSpace(from) == "" {
			return nil, usage.Errorf("name the editor to copy from, as in --from cursor")
		}
		return c.servers.PlanSync(ctx, scope, from, command.Flags().Args()...)
	})
	return command
}
