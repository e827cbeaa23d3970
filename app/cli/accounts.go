package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

func addScopesFlag(command *cobra.Command, scopes *[]string) {
	command.Flags().StringSliceVar(scopes, "scopes", []string{"read"},
		"the `SCOPES`, with commas between: "+strings.Join(operate.Scopes, ", "))
}

func (c *operatorCommands) usersCommand() *cobra.Command {
	return c.group(
		c.command("users", "List, add or delete a server's users", cobra.NoArgs, c.listUsers),
		c.command("list", "List the users", cobra.NoArgs, c.listUsers),
		c.addUserCommand(),
		c.command("delete NAME", "Delete a user, with immediate effect", cobra.ExactArgs(1), c.deleteUser),
	)
}

type usersOutput struct {
	Users []operate.User `json:"users"`
}

func (c *operatorCommands) listUsers(ctx context.Context, server *tickets.Operator, _ []string) error {
	users, err := server.Users(ctx)
	if err != nil {
		return err
	}
	return c.result(usersOutput{Users: users}, true, func() { c.printUsers(users) })
}

func (c *operatorCommands) printUsers(users []operate.User) {
	rows := [][]string{{"NAME", "SCOPES", "FROM"}}
	for _, user := range users {
		rows = append(rows, []string{user.Name, strings.Join(user.Scopes, ","), user.Source})
	}
	c.table(rows)
}

func (c *operatorCommands) addUserCommand() *cobra.Command {
	var scopes []string
	add := func(ctx context.Context, server *tickets.Operator, args []string) error {
		return c.addUser(ctx, server, args[0], scopes)
	}
	command := c.command("add NAME", "Add a user", cobra.ExactArgs(1), add)
	command.Annotations = map[string]string{readsPassword: "yes"}
	command.Long = "Add a user. The new password is asked for. With --password-stdin it is read from stdin, on the line\n" +
		"after that of --user if there is one. With no password, one is made and shown once."
	addScopesFlag(command, &scopes)
	return command
}

func (c *operatorCommands) addUser(ctx context.Context, server *tickets.Operator, name string, scopes []string) error {
	password, err := c.readNewPassword()
	if err != nil {
		return err
	}
	added, err := server.AddUser(ctx, name, password, scopes)
	if err != nil {
		return err
	}
	return c.result(added, true, func() { c.printAddedUser(added) })
}

func (c *operatorCommands) readNewPassword() (string, error) {
	if !c.interactive && !c.passwordOnStdin {
		return "", nil
	}
	return c.readPassword("The new user's password (none makes one)")
}

func (c *operatorCommands) printAddedUser(added operate.AddedUser) {
	c.line("Added %s, with %s.", added.User.Name, strings.Join(added.User.Scopes, ", "))
	if added.Password != "" {
		c.line("Password, shown only this once: %s", added.Password)
	}
}

func (c *operatorCommands) deleteUser(ctx context.Context, server *tickets.Operator, args []string) error {
	name := args[0]
	if err := server.DeleteUser(ctx, name); err != nil {
		return err
	}
	return c.done("Deleted %s.", name)
}

func (c *operatorCommands) keysCommand() *cobra.Command {
	return c.group(
		c.command("keys", "List, issue or revoke a server's API keys", cobra.NoArgs, c.listKeys),
		c.command("list", "List the keys", cobra.NoArgs, c.listKeys),
		c.issueKeyCommand(),
		c.command("revoke ID", "Revoke a key, with immediate effect", cobra.ExactArgs(1), c.revokeKey),
	)
}

type keysOutput struct {
	Keys []operate.Key `json:"keys"`
}

func (c *operatorCommands) listKeys(ctx context.Context, server *tickets.Operator, _ []string) error {
	keys, err := server.Keys(ctx)
	if err != nil {
		return err
	}
	return c.result(keysOutput{Keys: keys}, true, func() { c.printKeys(keys) })
}

func (c *operatorCommands) printKeys(keys []operate.Key) {
	if len(keys) == 0 {
		c.remark("There is no key. `mcpdesk keys issue LABEL` makes one.")
		return
	}
	rows := [][]string{{"ID", "LABEL", "SCOPES", "STATE", "EXPIRES", "FROM"}}
	for _, key := range keys {
		rows = append(rows, []string{key.ID, key.Label, strings.Join(key.Scopes, ","), key.State, key.Expiry(), key.Source})
	}
	c.table(rows)
}

func (c *operatorCommands) issueKeyCommand() *cobra.Command {
	var scopes []string
	var days float64
	var command *cobra.Command
	issue := func(ctx context.Context, server *tickets.Operator, args []string) error {
		if command.Flags().Changed("days") {
			return c.keyResult(server.IssueKey(ctx, args[0], scopes, &days))
		}
		return c.keyResult(server.IssueKey(ctx, args[0], scopes, nil))
	}
	command = c.command("issue LABEL", "Make a key, and print it once", cobra.ExactArgs(1), issue)
	addScopesFlag(command, &scopes)
	command.Flags().Float64Var(&days, "days", 0, "let it expire after `N` days")
	return command
}

func (c *operatorCommands) keyResult(key operate.IssuedKey, err error) error {
	if err != nil {
		return err
	}
	return c.result(key, true, func() {
		c.remark("Issued %s, with %s. It is shown only this once:", key.ID, strings.Join(key.Scopes, ", "))
		c.line("%s", key.Key)
	})
}

func (c *operatorCommands) revokeKey(ctx context.Context, server *tickets.Operator, args []string) error {
	id := args[0]
	if err := server.RevokeKey(ctx, id); err != nil {
		return err
	}
	return c.done("Revoked %s.", id)
}
