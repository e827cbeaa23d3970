package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
	"mcpdesk/app/usage"
)

// operatorCommands change how a ticket server behaves: its settings, accounts and events.
type operatorCommands struct {
	*terminal
	operators    *tickets.Operators
	settings     *state.Store
	configurator *tickets.Configurator

	// access and passwordOnStdin come from the flags that all these commands share.
	access          tickets.Access
	passwordOnStdin bool
}

// operation is a command that operates a server.
type operation func(ctx context.Context, server *tickets.Operator, args []string) error

const accessHelp = "\n\nIt acts on the server at --url, or else on the one that the setting probe-target chooses.\nThe app signs in to its own server by itself.\n" +
	"For any other, set MCP_API_KEY, or pass --user; given both, the key counts. Neither is saved."

// operateGroup gives a command, and those below it, the flags that say which server to operate and as whom.
func (c *operatorCommands) operateGroup(command *cobra.Command, below ...*cobra.Command) *cobra.Command {
	command.Long = cmp.Or(command.Long, command.Short+".") + accessHelp
	flags := command.PersistentFlags()
	flags.StringVar(&c.access.URL, "url", "", "operate the server at `URL`")
	flags.StringVar(&c.access.User, "user", "", "sign in as `NAME`; the password is asked for")
	flags.BoolVar(&c.passwordOnStdin, "password-stdin", false, "read the password from the first line of stdin")
	command.AddCommand(below...)
	return command
}

func (c *operatorCommands) operates(use, short string, args cobra.PositionalArgs, act operation) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		if command.Flags().Changed("url") && strings.TrimSpace(c.access.URL) == "" { // as from an unset variable
			return usage.Errorf("--url is empty: give a server's address, or leave the flag out")
		}
		access, err := c.readAccess(command.Annotations[readsPassword] != "")
		if err != nil {
			return err
		}
		server, err := c.operators.Open(ctx, access, func(question string) bool { return c.agrees(ctx, question) })
		if err != nil {
			return err
		}
		if server.Warning != "" {
			c.remark("%s", server.Warning)
		}
		if err = act(ctx, server, args); errors.As(err, new(operate.TypingError)) {
			return usage.Errorf("%w", err)
		}
		return err
	}}
}

// readsPassword marks a command that reads a password of its own from stdin.
const readsPassword = "reads-password"

func (c *operatorCommands) readAccess(readsOwn bool) (access tickets.Access, err error) {
	access = c.access
	access.Key = os.Getenv("MCP_API_KEY")
	switch {
	case access.User == "" && c.passwordOnStdin && !readsOwn:
		return access, usage.Errorf("--password-stdin goes with --user")
	case access.User == "":
		access.User, access.Password = os.Getenv("MCP_USERNAME"), strings.TrimRight(os.Getenv("MCP_PASSWORD"), "\r\n")
	case c.passwordOnStdin || c.interactive:
		access.Password, err = c.readPassword("Password of " + access.User)
	case access.Key == "":
		return access, usage.Errorf("there is no terminal to ask for the password: add --password-stdin")
	}
	return access, err
}

// assignments reads NAME=VALUE arguments. A value that is empty is the empty text, or list.
func assignments(args []string) (map[string]string, error) {
	if len(args) == 2 && !strings.Contains(args[0], "=") {
		args = []string{args[0] + "=" + args[1]}
	}
	typed := map[string]string{}
	for i, arg := range args {
		name, value, found := strings.Cut(arg, "=")
		if !found {
			return nil, usage.Errorf("argument %d has no value: write NAME=VALUE", i+1)
		}
		typed[name] = cmp.Or(value, `""`)
	}
	return typed, nil
}
