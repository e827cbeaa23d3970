package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

func scopesFlag(command *cobra.Command, scopes *[]string) {
	command.Flags().StringSliceVar(scopes, "scopes", []string{"read"}, "the `SCOPES`, with commas between: "+strings.Join(operate.Scopes, ", "))
}

func (c *operatorCommands) usersCommand() *cobra.Command {
	list := func(ctx context.Context, server *tickets.Operator, _ []string) error {
		users, err := server.Users(ctx)
		if err != nil {
			return err
		}
		return c.result(struct {
			Users []operate.User `json:"users"`
		}{users}, true, func() {
			rows := [][]string{{"NAME", "SCOPES", "FROM"}}
			for _, user := range users {
				rows = append(rows, []string{user.Name, strings.Join(user.Scopes, ","), user.Source})
			}
			c.table(rows)
		})
	}
	var scopes []string
	add := c.operates("add NAME", "Add a user", cobra.ExactArgs(1), func(ctx context.Context, server *tickets.Operator, args []string) (err error) {
		password := ""
		if c.interactive || c.passwordOnStdin {
			if password, err = c.readPassword("The new user's password (none makes one)"); err != nil {
				return err
			}
		}
		added, err := server.AddUser(ctx, args[0], password, scopes)
		if err != nil {
			return err
		}
		return c.result(added, true, func() {
			if c.line("Added %s, with %s.", added.User.Name, strings.Join(added.User.Scopes, ", ")); added.Password != "" {
				c.line("Password, shown only this once: %s", added.Password)
			}
		})
	})
	add.Annotations = map[string]string{readsPassword: "yes"}
	add.Long = "Add a user. The new password is asked for. With --password-stdin it is read from stdin, on the line\n" +
		"after that of --user if there is one. With no password, one is made and shown once."
	scopesFlag(add, &scopes)
	return c.operateGroup(c.operates("users", "List, add or delete a server's users", cobra.NoArgs, list),
		c.operates("list", "List the users", cobra.NoArgs, list), add,
		c.operates("delete NAME", "Delete a user, at once and everywhere", cobra.ExactArgs(1), func(ctx context.Context, server *tickets.Operator, args []string) error {
			return c.done(server.DeleteUser(ctx, args[0]), "Deleted %s.", args[0])
		}))
}

func (c *operatorCommands) keysCommand() *cobra.Command {
	list := func(ctx context.Context, server *tickets.Operator, _ []string) error {
		keys, err := server.Keys(ctx)
		if err != nil {
			return err
		}
		return c.result(struct {
			Keys []operate.Key `json:"keys"`
		}{keys}, true, func() {
			if len(keys) == 0 {
				c.remark("There is no key. `mcpdesk keys issue LABEL` makes one.")
				return
			}
			rows := [][]string{{"ID", "LABEL", "SCOPES", "STATE", "EXPIRES", "FROM"}}
			for _, key := range keys {
				rows = append(rows, []string{key.ID, key.Label, strings.Join(key.Scopes, ","), key.State, key.Expiry(), key.Source})
			}
			c.table(rows)
		})
	}
	var scopes []string
	var days float64
	var issue *cobra.Command
	issue = c.operates("issue LABEL", "Make a key, and print it once", cobra.ExactArgs(1), func(ctx context.Context, server *tickets.Operator, args []string) error {
		var expiry *float64
		if issue.Flags().Changed("days") {
			expiry = &days
		}
		key, err := server.IssueKey(ctx, args[0], scopes, expiry)
		if err != nil {
			return err
		}
		return c.result(key, true, func() {
			c.remark("Issued %s, with %s. It is shown only this once:", key.ID, strings.Join(key.Scopes, ", "))
			c.line("%s", key.Key)
		})
	})
	scopesFlag(issue, &scopes)
	issue.Flags().Float64Var(&days, "days", 0, "let it expire after `N` days")
	return c.operateGroup(c.operates("keys", "List, issue or revoke a server's API keys", cobra.NoArgs, list),
		c.operates("list", "List the keys", cobra.NoArgs, list), issue,
		c.operates("revoke ID", "End a key, at once and everywhere", cobra.ExactArgs(1), func(ctx context.Context, server *tickets.Operator, args []string) error {
			return c.done(server.RevokeKey(ctx, args[0]), "Revoked %s.", args[0])
		}))
}
