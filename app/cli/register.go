package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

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

func (c *entryCommands) registerCommand() *cobra.Command {
	var mode, address, snippetFile string
	var other servers.Addition
	var modes strings.Builder
	for _, mode := range tickets.Modes {
		fmt.Fprintf(&modes, "\n  %-17s%s", mode.Name, mode.Help)
	}
	command := &cobra.Command{
		Use:   "register [-- COMMAND ARG...]",
		Short: "Add the ticket server, or any other, to your editors",
		Long: "Add a server to every installed editor: the ticket server, unless you give another. Only its own\n" +
			"entry is written: every other byte of each file stays. `mcpdesk undo` takes the edit back.\n\nThe ticket server's modes:" + modes.String(),
		Example: "  mcpdesk register --name memory -- npx -y @modelcontextprotocol/server-memory\n" +
			"  mcpdesk register --name docs --url https://example.com/mcp --header 'Authorization: Bearer ${DOCS_KEY}'\n" +
			"  mcpdesk register --snippet - < from-the-readme.json\n" +
			"  mcpdesk register --name memory --from cursor",
		Args: func(command *cobra.Command, args []string) error {
			args, other.Spec.Command = afterDash(command, args)
			if len(args) > 0 {
				return fmt.Errorf("unexpected %q: put a server's command after --", args[0])
			}
			return nil
		},
	}
	command.Flags().StringVar(&other.Name, "name", "", "register another server, under this `NAME`")
	command.Flags().StringVar(&snippetFile, "snippet", "", "take the server from a README's snippet in `FILE`, or - for stdin")
	command.Flags().StringVar(&other.From, "from", "", "copy the named server from the editor with this `ID`")
	addSpecFlags(command, &other.Spec)
	command.Flags().StringVar(&mode, "mode", tickets.ModeStdio, "how editors reach the server: a `MODE` from the list above")
	command.Flags().StringVar(&address, "url", "", "the named server's `URL`; with no name, that of the ticket server's remote host, now and from now on")
	return c.editCommand(command, func(ctx context.Context, scope edits.Scope) (_ *edits.Edit, err error) {
		if slices.ContainsFunc([]string{"name", "snippet", "from"}, command.Flags().Changed) || !other.Spec.IsZero() {
			if command.Flags().Changed("mode") {
				return nil, usage.Errorf("--mode is for the ticket server alone")
			}
			if other.Scope, other.Spec.URL = scope, address; snippetFile != "" {
				if other.Snippet, err = c.readSnippet(snippetFile); err != nil {
					return nil, err
				}
			}
			return c.servers.PlanAdd(ctx, other)
		}
		if command.Flags().Changed("url") && !command.Flags().Changed("mode") {
			mode = "remote"
		}
		return c.registrar.Plan(ctx, scope, mode, address)
	})
}

func (c *entryCommands) readSnippet(path string) (string, error) {
	if path == "-" && c.interactive {
		c.remark("Paste the snippet, then press Ctrl+D on a line of its own (Ctrl+Z and Enter on Windows).")
	}
	text, err := c.readText(path, servers.MaxSnippetBytes)
	if err == nil && text == "" {
		err = usage.Errorf("the snippet is empty: give the JSON from the server's README")
	}
	return text, err
}

func (c *entryCommands) unregisterCommand() *cobra.Command {
	var name string
	var all bool
	command := c.editCommand(&cobra.Command{
		Use: "unregister", Short: "Remove our entries, or another server's, from your editors", Args: cobra.NoArgs,
		Long: "Remove the entries of the ticket server and the bridge, with any key, file or folder that only they needed.\n" +
			"`mcpdesk undo` puts them back.",
	}, func(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
		if all {
			return c.withdraw.PlanAll(ctx), nil
		}
		if name != "" {
			return c.servers.PlanRemove(scope, name)
		}
		return c.withdraw.PlanOurs(ctx, scope)
	})
	command.Flags().StringVar(&name, "name", "", "remove the server called `NAME` instead")
	command.Flags().BoolVar(&all, "all", false, "remove every entry that needs MCP Desk, in each project that it has written to as well")
	for _, narrower := range []string{"name", "editor", "project"} {
		command.MarkFlagsMutuallyExclusive("all", narrower)
	}
	return command
}

func (c *entryCommands) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "undo", Short: "Take back the last edit, in every file that it touched", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return c.editResult(c.edits.Undo()) },
	}
}
