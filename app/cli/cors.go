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
	return c.operateGroup(c.originsCommand("cors", "Let web pages call the server, and test that they can", cobra.NoArgs, nil),
		c.originsCommand("set [ORIGIN...]", "Allow these origins and no others", cobra.ArbitraryArgs, func(_ string, given []string) []string { return given }),
		c.originsCommand("add ORIGIN...", "Allow these origins too", cobra.MinimumNArgs(1), func(now string, given []string) []string { return append([]string{now}, given...) }),
		c.operates("test ORIGIN", "Play a page at an origin, and then a stranger's; it only reads", cobra.ExactArgs(1), func(ctx context.Context, server *tickets.Operator, args []string) error {
			return c.checklistResult(server.TestPage(ctx, args[0]))
		}),
		c.operates("snippet", "Print a fetch() call, with a placeholder for the key", cobra.NoArgs, func(_ context.Context, server *tickets.Operator, _ []string) error {
			snippet := operate.FetchSnippet(server.Address())
			return c.result(struct {
				Snippet string `json:"snippet"`
			}{snippet}, true, func() { c.line("%s", snippet) })
		}),
		c.operates("open", "Open the server's in-browser MCP client", cobra.NoArgs, func(_ context.Context, server *tickets.Operator, _ []string) error {
			page, err := server.OpenBrowserClient()
			return c.done(err, "Opened %s", page)
		}))
}

// originsCommand prints the CORS_ORIGINS line, after changing the origins if there is a way to.
func (c *operatorCommands) originsCommand(use, short string, args cobra.PositionalArgs, change func(now string, given []string) []string) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(command *cobra.Command, given []string) error {
		if c.access.URL != "" {
			return usage.Errorf("another server's origins are its variable CORS_ORIGINS: set that on its host, and try it with `mcpdesk cors test ORIGIN --url URL`")
		}
		settings, err := c.settings.Read()
		if err == nil && change != nil {
			var remark string
			if remark, err = c.configurator.Set(command.Context(), state.CORSOriginsKey, strings.Join(change(settings.CORSOrigins, given), ",")); err == nil {
				c.remark("%s", cmp.Or(remark, "The server takes this up when it starts: `mcpdesk restart`."))
				settings, err = c.settings.Read()
			}
		}
		if err != nil {
			return err
		}
		return c.result(struct {
			Origins []string `json:"origins"`
			Line    string   `json:"line"`
		}{form.Words(settings.CORSOrigins), settings.CORSLine()}, true, func() { c.line("%s", settings.CORSLine()) })
	}}
}
