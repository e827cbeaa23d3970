package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers/sets"
)

// setCommands keep and use named choices of which servers are on.
type setCommands struct {
	editing
	sets *sets.Service
}

type setList struct {
	Sets []sets.Set `json:"sets"`
}

func (c *setCommands) setsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "sets", Short: "Save which servers are on under a name, and switch between such sets", Args: cobra.NoArgs,
		Example: "  mcpdesk disable slack jira && mcpdesk sets save coding\n  mcpdesk sets use coding",
		RunE:    func(*cobra.Command, []string) error { return c.list() },
	}
	remove := &cobra.Command{
		Use: "remove NAME", Short: "Forget a set, and leave the servers as they are", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := c.sets.Remove(args[0]); err != nil {
				return err
			}
			return c.done("Removed the set %s.", args[0])
		},
	}
	command.AddCommand(c.saveCommand(), c.useCommand(), remove)
	return command
}

func (c *setCommands) saveCommand() *cobra.Command {
	var scope edits.Scope
	command := &cobra.Command{
		Use: "save NAME", Short: "Save which servers are on now", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			set, err := c.sets.Save(args[0], scope)
			if err != nil {
				return err
			}
			return c.done("Saved the set %s, with %s.", set.Name, serversOf(set))
		},
	}
	addScopeFlags(command, &scope, "make a set for the project in `DIR` alone")
	return command
}

func (c *setCommands) useCommand() *cobra.Command {
	command := &cobra.Command{Use: "use NAME", Short: "Switch a set's servers on, and all others off", Args: cobra.ExactArgs(1)}
	c.runAsEdit(command, func(_ context.Context, scope edits.Scope) (*edits.Edit, error) {
		return c.sets.PlanUse(command.Flags().Arg(0), scope)
	})
	return command
}

func (c *setCommands) list() error {
	all, err := c.sets.List()
	if err != nil {
		return err
	}
	return c.result(setList{all}, true, func() {
		if len(all) == 0 {
			c.remark("There is no set. `mcpdesk sets save NAME` saves which servers are on now.")
			return
		}
		rows := [][]string{{"SET", "FOR", "ON"}}
		for _, set := range all {
			name := set.Name
			if set.InUse {
				name += " (in use)"
			}
			rows = append(rows, []string{name, cmp.Or(set.Project, strings.Join(slices.Sorted(maps.Keys(set.On)), ", ")), serversOf(set)})
		}
		c.table(rows)
	})
}

func serversOf(set sets.Set) string { return cmp.Or(strings.Join(set.Servers(), ", "), "no server") }
