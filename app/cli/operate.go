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

const accessHelp = "\n\nIt acts on the server at --url, or else on the one that the setting probe-target chooses.\n" +
	"The app signs in to its own server by itself.\n" +
	"For any other, set MCP_API_KEY, or pass --user; given both, the key counts. Neither is saved."

// group puts subcommands under a parent, with the flags that say which server to operate and as whom.
func (c *operatorCommands) group(parent *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	parent.Long = cmp.Or(parent.Long, parent.Short+".") + accessHelp
	flags := parent.PersistentFlags()
	flags.StringVar(&c.access.URL, "url", "", "operate the server at `URL`")
	flags.StringVar(&c.access.User, "user", "", "sign in as `NAME`; the password is asked for")
	flags.BoolVar(&c.passwordOnStdin, "password-stdin", false, "read the password from the first line of stdin")
	parent.AddCommand(subcommands...)
	return parent
}

// command makes a command that opens the server, and then runs an operation on it.
func (c *operatorCommands) command(use, short string, args cobra.PositionalArgs, run operation) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: args,
		RunE: func(command *cobra.Command, args []string) error {
			server, err := c.openServer(command)
			if err != nil {
				return err
			}
			err = run(command.Context(), server, args)
			if errors.As(err, new(operate.TypingError)) {
				return usage.Errorf("%w", err)
			}
			return err
		},
	}
}

func (c *operatorCommands) openServer(command *cobra.Command) (*tickets.Operator, error) {
	if command.Flags().Changed("url") && strings.TrimSpace(c.access.URL) == "" { // as from an unset variable
		return nil, usage.Errorf("--url is empty: give a server's address, or leave the flag out")
	}
	access, err := c.readAccess(command)
	if err != nil {
		return nil, err
	}
	ctx := command.Context()
	server, err := c.operators.Open(ctx, access, c.consent(ctx))
	if err != nil {
		return nil, err
	}
	if server.Warning != "" {
		c.remark("%s", server.Warning)
	}
	return server, nil
}

// readsPassword is the annotation of a command that reads a password of its own from stdin.
const readsPassword = "reads-password"

func (c *operatorCommands) readAccess(command *cobra.Command) (access tickets.Access, err error) {
	access = c.access
	access.Key = os.Getenv("MCP_API_KEY")
	readsOwnPassword := command.Annotations[readsPassword] != ""
	switch {
	case access.User == "" && c.passwordOnStdin && !readsOwnPassword:
		return access, usage.Errorf("--password-stdin goes with --user")
	case access.User == "":
		access.User = os.Getenv("MCP_USERNAME")
		access.Password = strings.TrimRight(os.Getenv("MCP_PASSWORD"), "\r\n")
	case c.passwordOnStdin || c.interactive:
		access.Password, err = c.readPassword("Password of " + access.User)
	case access.Key == "":
		return access, usage.Errorf("there is no terminal to ask for the password: add --password-stdin")
	}
	return access, err
}

// emptyValue is how a form is given an empty text or list. It would leave a blank field out.
const emptyValue = `""`

// parseAssignments reads NAME=VALUE arguments, or one NAME and its VALUE.
func parseAssignments(args []string) (map[string]string, error) {
	if len(args) == 2 && !strings.Contains(args[0], "=") {
		args = []string{args[0] + "=" + args[1]}
	}
	values := map[string]string{}
	for i, arg := range args {
		name, value, found := strings.Cut(arg, "=")
		if !found {
			return nil, usage.Errorf("argument %d has no value: write NAME=VALUE", i+1)
		}
		values[name] = cmp.Or(value, emptyValue)
	}
	return values, nil
}
