package cli

import (
	"github.com/spf13/cobra"

	"mcpdesk/server/store"
)

func (c *serveCommands) storeCommand() *cobra.Command {
	command := &cobra.Command{Use: "store", Short: "Back up or move a store of tickets", Args: cobra.NoArgs, RunE: needsSubcommand}
	command.AddCommand(&cobra.Command{
		Use:   "copy FROM TO",
		Short: "Copy a whole store to a new file or an empty database",
		Long: "Copy a whole store, as it is at one moment, to a new file or an empty database. Its servers may keep running.\n" +
			"FROM and TO are each a SQLite file, a postgres:// URL, or the word local for this app's own store.\n" +
			"Give a database's password in PGPASSWORD or ~/.pgpass, so that it stays off the command line.",
		Example: "  mcpdesk store copy local backup.db\n  mcpdesk store copy local postgres://desk@db.example.com/tickets",
		Args:    cobra.ExactArgs(2),
		RunE:    c.copyStore,
	})
	return command
}

func (c *serveCommands) copyStore(command *cobra.Command, args []string) error {
	from := c.storeLocation(args[0])
	to := c.storeLocation(args[1])
	copied, err := store.Copy(command.Context(), from, to)
	if err != nil {
		return err
	}
	return c.result(copied, true, func() {
		c.line("Copied %s to %s. Tickets: %d, users: %d, keys: %d.",
			copied.From, copied.To, copied.Rows["tickets"], copied.Rows["users"], copied.Rows["api_keys"])
	})
}

func (c *serveCommands) storeLocation(arg string) string {
	if arg == "local" {
		return c.home.StorePath()
	}
	return arg
}
