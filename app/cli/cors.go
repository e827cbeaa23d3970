package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/form"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
	"mcpdesk/app/usage"
)

func (c *operatorCommands) corsCommand() *cobra.Command {
	return c.group(
		c.originsCommand("cors", "Let web pages call the server, and test that they can", cobra.NoArgs, nil),
		c.originsCommand("set [ORIGIN...]", "Allow these origins and no others", cobra.ArbitraryArgs, replaceOrigins),
		c.originsCommand("add ORIGIN...", "Allow these origins too", cobra.MinimumNArgs(1), addOrigins),
		c.command("test ORIGIN", "Check that a page at this origin may call the server, and that others may not",
			cobra.ExactArgs(1), c.testOrigin),
		c.command("snippet", "Print a fetch() call, with a placeholder for the key", cobra.NoArgs, c.showSnippet),
		c.command("open", "Open the server's in-browser MCP client", cobra.NoArgs, c.openBrowserClient),
	)
}

// originsChange gives the setting's new value, a list with commas between.
type originsChange func(current string, given []string) string

func replaceOrigins(_ string, given []string) string { return strings.Join(given, ",") }

func addOrigins(current string, given []string) string {
	return current + "," + strings.Join(given, ",")
}

// originsCommand prints the CORS_ORIGINS line, after making the change unless that is nil.
func (c *operatorCommands) originsCommand(use, short string, args cobra.PositionalArgs, change originsChange) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: args,
		RunE: func(command *cobra.Command, given []string) error {
			if c.access.URL != "" {
				return usage.Errorf("another server's origins are its variable CORS_ORIGINS: " +
					"set that on its host, and try it with `mcpdesk cors test ORIGIN --url URL`")
			}
			if change != nil {
				if err := c.changeOrigins(command.Context(), change, given); err != nil {
					return err
				}
			}
			return c.showOrigins()
		},
	}
}

func (c *operatorCommands) changeOrigins(ctx context.Context, change originsChange, given []string) error {
	settings, err := c.settings.Read()
	if err != nil {
		return err
	}
	remark, err := c.configurator.Set(ctx, state.CORSOriginsKey, change(settings.CORSOrigins, given))
	if err != nil {
		return err
	}
	c.remark("%s", cmp.Or(remark, "The server takes this up when it starts: `mcpdesk restart`."))
	return nil
}

type originsOutput struct {
	Origins []string `json:"origins"`
	Line    string   `json:"line"`
}

func (c *operatorCommands) showOrigins() error {
	settings, err := c.settings.Read()
	if err != nil {
		return err
	}
	output := originsOutput{Origins: form.Words(settings.CORSOrigins), Line: settings.CORSLine()}
	return c.result(output, true, func() { c.line("%s", output.Line) })
}

func (c *operatorCommands) testOrigin(ctx context.Context, server *tickets.Operator, args []string) error {
	return c.checklistResult(server.TestPage(ctx, args[0]))
}

type snippetOutput struct {
	Snippet string `json:"snippet"`
}

func (c *operatorCommands) showSnippet(_ context.Context, server *tickets.Operator, _ []string) error {
	snippet := operate.FetchSnippet(server.Address())
	return c.result(snippetOutput{Snippet: snippet}, true, func() { c.line("%s", snippet) })
}

func (c *operatorCommands) openBrowserClient(_ context.Context, server *tickets.Operator, _ []string) error {
	page, err := server.OpenBrowserClient()
	if err != nil {
		return err
	}
	return c.done("Opened %s", page)
}
