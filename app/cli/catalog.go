package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/catalog"
	"mcpdesk/app/edits"
)

// catalogCommands search the registry, and keep its servers up to date.
type catalogCommands struct {
	editing
	catalog *catalog.Service
	doctor  *doctorCommands
}

// refreshing shows a refresh's progress, a line a second at most.
func (c *catalogCommands) refreshing(isWanted bool) catalog.Refreshing {
	var last time.Time
	return catalog.Refreshing{Wanted: isWanted, Progress: func(doing string) {
		if time.Since(last) > time.Second || !strings.HasPrefix(doing, "Fetched") {
			last = time.Now()
			c.progress(doing)
		}
	}}
}

func (c *catalogCommands) refreshingUnless(isOffline bool) catalog.Refreshing {
	refreshing := c.refreshing(!isOffline)
	refreshing.Forbidden = isOffline
	return refreshing
}

func (c *catalogCommands) searchCommand() *cobra.Command {
	var refresh bool
	var limit int
	command := &cobra.Command{
		Use: "search [WORD...]", Short: "Find a server in the MCP Registry",
		Long: "Search a copy of the registry by name and description. The first search fetches the copy, and later\n" +
			"ones work offline. The setting registry-url names another registry.",
		Example: "  mcpdesk search postgres\n  mcpdesk search knowledge graph --refresh",
		RunE: func(command *cobra.Command, words []string) error {
			results, err := c.catalog.Search(command.Context(), strings.Join(words, " "), limit, c.refreshing(refresh))
			if err != nil {
				return err
			}
			if results.Remark != "" {
				c.remark("%s", results.Remark)
			}
			return c.result(results, true, func() { c.printResults(results) })
		},
	}
	command.Flags().BoolVar(&refresh, "refresh", false, "first fetch what has changed in the registry")
	command.Flags().IntVar(&limit, "limit", catalog.DefaultLimit, "show at most `N` servers")
	return command
}

func (c *catalogCommands) printResults(results catalog.Results) {
	for _, server := range results.Servers {
		facts := append([]string{server.Version}, server.Kinds...)
		if server.Status != "active" {
			facts = append(facts, server.Status)
		}
		c.line("%s (%s)\n    %s", oneLine(server.Name), strings.Join(facts, ", "), server.Description)
		if server.Reason != "" {
			c.line("    ! It cannot be installed, as %s.", server.Reason)
		}
	}
	if results.Total == 0 {
		c.remark("None of the %d servers has all of those words. Try fewer, or add --refresh.", results.Rows)
		return
	}
	c.remark("\nShown: %d of %d. `mcpdesk install NAME` adds one to your editors.", len(results.Servers), results.Total)
}

func (c *catalogCommands) updatesCommand() *cobra.Command {
	var scope edits.Scope
	var isOffline bool
	command := &cobra.Command{
		Use: "updates", Short: "Show which of your servers have a newer version, or were withdrawn", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			found, err := c.catalog.FindUpdates(command.Context(), scope, c.refreshingUnless(isOffline))
			if err != nil {
				return err
			}
			if found.Remark != "" {
				c.remark("%s", found.Remark)
			}
			return c.result(found, true, func() { c.printUpdates(found) })
		},
	}
	addScopeFlags(command, &scope, "also take the servers of the project in `DIR` (default: the project setting)")
	command.Flags().BoolVar(&isOffline, "offline", false, "use the local copy of the registry, and do not refresh it")
	return command
}

func (c *catalogCommands) printUpdates(found catalog.Updates) {
	rows := [][]string{{"SERVER", "INSTALLED", "NEWEST", "STATE", "EDITORS"}}
	for _, update := range found.Updates {
		rows = append(rows, []string{
			update.Server, cmp.Or(update.Installed, "-"), cmp.Or(update.Latest, "-"), update.State(), strings.Join(update.Editors, ", "),
		})
	}
	if len(found.Updates) == 0 {
		c.line("No server has a newer version in the registry, and none was withdrawn.")
	} else {
		c.table(rows)
		c.remark("\n`mcpdesk update NAME` updates one in every editor.")
	}
	if len(found.Unknown) > 0 {
		c.remark("Not compared, as the registry lacks them or their entries name no version: %s.", strings.Join(found.Unknown, ", "))
	}
}

func (c *catalogCommands) updateCommand() *cobra.Command {
	command := &cobra.Command{Use: "update NAME", Short: "Update a server to its newest version, in every editor", Args: cobra.ExactArgs(1)}
	isOffline := command.Flags().Bool("offline", false, "use the local copy of the registry, and do not refresh it")
	c.runAsEdit(command, func(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
		return c.catalog.PlanUpdate(ctx, scope, command.Flags().Arg(0), c.refreshingUnless(*isOffline))
	})
	return command
}
