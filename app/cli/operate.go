package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/app/operate"
)

// operation is a command that operates a server.
type operation func(ctx context.Context, server *app.Operator, args []string) error

const accessHelp = "\n\nIt acts on the server at --url, or else on the one that the setting probe-target chooses.\nThe app signs in to its own server by itself.\n" +
	"For any other, set MCP_API_KEY, or pass --user; given both, the key counts. Neither is saved."

// operateGroup gives a command, and those below it, the flags that say which server to operate and as whom.
func (run *invocation) operateGroup(command *cobra.Command, below ...*cobra.Command) *cobra.Command {
	command.Long = cmp.Or(command.Long, command.Short+".") + accessHelp
	flags := command.PersistentFlags()
	flags.StringVar(&run.access.URL, "url", "", "operate the server at `URL`")
	flags.StringVar(&run.access.User, "user", "", "sign in as `NAME`; the password is asked for")
	flags.BoolVar(&run.passwordOnStdin, "password-stdin", false, "read the password from the first line of stdin")
	command.AddCommand(below...)
	return command
}

func (run *invocation) operates(use, short string, args cobra.PositionalArgs, act operation) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		if command.Flags().Changed("url") && strings.TrimSpace(run.access.URL) == "" { // as from an unset variable
			return app.Usagef("--url is empty: give a server's address, or leave the flag out")
		}
		access, err := run.readAccess(command.Annotations[readsPassword] != "")
		if err != nil {
			return err
		}
		server, err := run.app.Operate(ctx, access, func(question string) bool { return run.agrees(ctx, question) })
		if err != nil {
			return err
		}
		if server.Warning != "" {
			run.remark("%s", server.Warning)
		}
		if err = act(ctx, server, args); errors.As(err, new(operate.TypingError)) {
			return app.Usagef("%w", err)
		}
		return err
	}}
}

// readsPassword marks a command that reads a password of its own from stdin.
const readsPassword = "reads-password"

func (run *invocation) readAccess(readsOwn bool) (access app.Access, err error) {
	access = run.access
	access.Key = os.Getenv("MCP_API_KEY")
	switch {
	case access.User == "" && run.passwordOnStdin && !readsOwn:
		return access, app.Usagef("--password-stdin goes with --user")
	case access.User == "":
		access.User, access.Password = os.Getenv("MCP_USERNAME"), strings.TrimRight(os.Getenv("MCP_PASSWORD"), "\r\n")
	case run.passwordOnStdin || run.interactive:
		access.Password, err = run.readPassword("Password of " + access.User)
	case access.Key == "":
		return access, app.Usagef("there is no terminal to ask for the password: add --password-stdin")
	}
	return access, err
}

// readPassword takes one line, so that a second password may follow it.
func (run *invocation) readPassword(title string) (string, error) {
	if run.interactive {
		return run.readSecret(title)
	}
	line, err := run.in.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return "", fmt.Errorf("the password cannot be read from stdin: %w", err)
	}
	return strings.TrimRight(strings.TrimPrefix(string(line), "\ufeff"), "\r\n"), nil
}

// done reports an action that has only a sentence to show.
func (run *invocation) done(err error, format string, args ...any) error {
	if err != nil {
		return err
	}
	summary := fmt.Sprintf(format, args...)
	return run.result(struct {
		OK      bool   `json:"ok"`
		Summary string `json:"summary"`
	}{true, summary}, true, func() { run.line("%s", summary) })
}

func (run *invocation) trialResult(trial operate.Trial, err error) error {
	if err != nil {
		return err
	}
	return run.result(trial, trial.OK, func() {
		for _, step := range trial.Steps {
			if run.line("%s %s: %s", step.Status.Symbol(), step.Name, step.Detail); step.Next != "" {
				run.line("    → %s", step.Next)
			}
		}
		if len(trial.Steps) > 0 {
			run.line("")
		}
		run.line("%s", trial.Summary)
	})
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
			return nil, app.Usagef("argument %d has no value: write NAME=VALUE", i+1)
		}
		typed[name] = cmp.Or(value, `""`)
	}
	return typed, nil
}
