package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
)

func (c *entryCommands) listCommand() *cobra.Command {
	var scope edits.Scope
	command := &cobra.Command{
		Use: "list", Short: "List every server in every editor, with secrets masked", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			list, err := c.servers.List(scope)
			if err != nil {
				return err
			}
			return c.result(list, true, func() { c.printList(list) })
		},
	}
	addScopeFlags(command, &scope, "also read the files of the project in `DIR` (default: the project setting)")
	return command
}

func (c *entryCommands) printList(list servers.List) {
	rows := [][]string{{"EDITOR", "SERVER", "LEVEL", "TRANSPORT", "COMMAND OR URL"}}
	for _, server := range list.Servers {
		name := server.Name
		if server.Disabled {
			name += " (off)"
		}
		transport := cmp.Or(server.Transport, "-")
		target := cmp.Or(server.Target, "-")
		rows = append(rows, []string{server.EditorName, name, server.Level, transport, target})
	}
	if len(list.Servers) == 0 {
		c.remark("No editor has a server. Add one with `mcpdesk register`.")
	} else {
		c.table(rows)
	}
	for _, server := range list.Servers {
		if server.Problem != "" {
			c.remark("! %s, in %s: %s.", server.Name, server.Path, server.Problem)
		}
	}
	for _, file := range list.Problems {
		c.remark("✗ %s", file.Problem)
	}
}
