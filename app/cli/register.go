package cli

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/tickets"
	"mcpdesk/app/usage"
	"mcpdesk/app/withdraw"
)

// entryCommands list, add and remove the entries in editors' files.
type entryCommands struct {
	editing
	servers   *servers.Service
	registrar *tickets.Registrar
	withdraw  *withdraw.Service
}

type registerFlags struct {
	mode, address, snippetFile string
	other                      servers.Addition // a server that is not the ticket server
}

func (c *entryCommands) registerCommand() *cobra.Command {
	var f registerFlags
	command := &cobra.Command{
		Use:   "register [-- COMMAND ARG...]",
		Short: "Add a server to your editors, by its command or its URL",
		Long: "Add a server to every installed editor. With no --name or --snippet, that is the ticket server. Only the\n" +
			"server's own entry is written, and the rest of each file stays. `mcpdesk undo` takes the edit back.\n\n" +
			"The ticket server's modes:" + modesHelp(),
		Example: "  mcpdesk register --name memory -- npx -y @modelcontextprotocol/server-memory\n" +
			"  mcpdesk register --name docs --url https://example.com/mcp --header 'Authorization: Bearer ${DOCS_KEY}'\n" +
			"  mcpdesk register --snippet - < from-the-readme.json\n" +
			"  mcpdesk register --name memory --from cursor",
		Args: f.takeCommand,
	}
	flags := command.Flags()
	flags.StringVar(&f.other.Name, "name", "", "the server's `NAME` in your editors")
	flags.StringVar(&f.snippetFile, "snippet", "", "take the server from whatever a README prints, in `FILE` or - for stdin")
	flags.StringVar(&f.other.From, "from", "", "copy the named server from the editor with this `ID`")
	addSpecFlags(command, &f.other.Spec)
	flags.BoolFunc("connect", "reach the URL through MCP Desk, with its sign-in (default: if you have signed in)", func(typed string) error {
		isWanted, err := strconv.ParseBool(typed)
		f.other.Route = servers.Directly
		if isWanted {
			f.other.Route = servers.ThroughConnect
		}
		return err
	})
	flags.StringVar(&f.mode, "mode", tickets.ModeStdio, "how editors reach the server: a `MODE` from the list above")
	flags.StringVar(&f.address, "url", "",
		"the named server's `URL`; with no name, that of the ticket server's remote host, now and from now on")
	c.runAsEdit(command, func(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
		return c.planRegister(ctx, scope, f, flags)
	})
	return command
}

func modesHelp() string {
	var help strings.Builder
	for _, mode := range tickets.Modes {
		fmt.Fprintf(&help, "\n  %-17s%s", mode.Name, mode.Help)
	}
	return help.String()
}

// takeCommand keeps the arguments after --, and refuses any others.
func (f *registerFlags) takeCommand(command *cobra.Command, args []string) error {
	args, f.other.Spec.Command = splitAtDash(command, args)
	if len(args) > 0 {
		return fmt.Errorf("unexpected %q: put a server's command after --", args[0])
	}
	return nil
}

func (c *entryCommands) planRegister(
	ctx context.Context, scope edits.Scope, f registerFlags, set *pflag.FlagSet,
) (*edits.Edit, error) {
	isOtherServer := set.Changed("name") || set.Changed("snippet") || set.Changed("from") || !f.other.Spec.IsZero()
	switch {
	case isOtherServer && set.Changed("mode"):
		return nil, usage.Errorf("--mode is for the ticket server alone")
	case isOtherServer:
		return c.planOtherServer(ctx, scope, f)
	case set.Changed("url") && !set.Changed("mode"):
		return c.registrar.Plan(ctx, scope, "remote", f.address)
	}
	return c.registrar.Plan(ctx, scope, f.mode, f.address)
}

func (c *entryCommands) planOtherServer(ctx context.Context, scope edits.Scope, f registerFlags) (*edits.Edit, error) {
	addition := f.other
	addition.Scope = scope
	addition.Spec.URL = f.address
	if f.snippetFile != "" {
		snippet, err := c.readSnippet(f.snippetFile)
		if err != nil {
			return nil, err
		}
		addition.Snippet, addition.Values = snippet, map[string]string{}
		if err := c.readDashValues(addition.Spec.Env, "="); err != nil {
			return nil, err
		}
		if !c.yes {
			if err := c.askForBlanks(ctx, c.servers, addition); err != nil {
				return nil, err
			}
		}
	}
	return c.servers.PlanAdd(ctx, addition)
}

func (c *entryCommands) readSnippet(path string) (string, error) {
	if path == "-" && c.interactive {
		c.remark("Paste the snippet, then press Ctrl+D on a line of its own (Ctrl+Z and Enter on Windows).")
	}
	if _, err := os.Stat(path); err != nil && strings.ContainsAny(path, " {\n") { // it is not repeated, as it may hold a key
		return "", usage.Errorf("no file has the name that --snippet was given: to paste the snippet itself, use --snippet -")
	}
	text, err := c.readText(path, servers.MaxSnippetBytes)
	if err != nil {
		return "", err
	}
	if text == "" {
		return "", usage.Errorf("the snippet is empty: give the JSON, command or link from the server's README")
	}
	return text, nil
}

func (c *entryCommands) unregisterCommand() *cobra.Command {
	var name string
	var all bool
	command := &cobra.Command{
		Use: "unregister", Short: "Remove a server from your editors", Args: cobra.NoArgs,
		Long: "Remove the server that --name gives. Without it, remove the ticket server and the bridge, with any key,\n" +
			"file or folder that only they needed.\n" +
			"`mcpdesk undo` puts them back.",
	}
	c.runAsEdit(command, func(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
		if all {
			return c.withdraw.PlanAll(ctx), nil
		}
		if name != "" {
			return c.servers.PlanRemove(scope, name)
		}
		return c.withdraw.PlanOurs(ctx, scope)
	})
	flags := command.Flags()
	flags.StringVar(&name, "name", "", "remove the server with this `NAME`")
	flags.BoolVar(&all, "all", false, "remove every entry that needs MCP Desk, in each project that it has written to as well")
	for _, narrower := range []string{"name", "editor", "project"} {
		command.MarkFlagsMutuallyExclusive("all", narrower)
	}
	return command
}
