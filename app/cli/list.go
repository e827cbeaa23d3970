package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"mcpdesk/app"
)

func (run *invocation) listCommand() *cobra.Command {
	var scope app.Scope
	command := &cobra.Command{
		Use: "list", Short: "List every server in every editor, with secrets masked", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			list, err := run.app.List(scope)
			if err != nil {
				return err
			}
			return run.result(list, true, func() { run.printList(list) })
		},
	}
	addScopeFlags(command, &scope, "also read the files of the project in `DIR` (default: the project setting)")
	return command
}

func (run *invocation) printList(list app.ServerList) {
	rows := [][]string{{"EDITOR", "SERVER", "LEVEL", "TRANSPORT", "COMMAND OR URL"}}
	for _, server := range list.Servers {
		name := server.Name + map[bool]string{true: " (off)"}[server.Disabled]
		rows = append(rows, []string{server.EditorName, name, server.Level, cmp.Or(server.Transport, "-"), cmp.Or(server.Target, "-")})
	}
	if len(list.Servers) == 0 {
		run.remark("No editor has a server. Add one with `mcpdesk register`.")
	} else {
		run.table(rows)
	}
	for _, server := range list.Servers {
		if server.Problem != "" {
			run.remark("! %s, in %s: %s.", server.Name, server.Path, server.Problem)
		}
	}
	for _, file := range list.Problems {
		run.remark("✗ %s", file.Problem)
	}
}
