package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/app/form"
	"mcpdesk/app/operate"
)

func (run *invocation) corsCommand() *cobra.Command {
	return run.operateGroup(run.originsCommand("cors", "Let web pages call the server, and test that they can", cobra.NoArgs, nil),
		run.originsCommand("set [ORIGIN...]", "Allow these origins and no others", cobra.ArbitraryArgs, func(_ string, given []string) []string { return given }),
		run.originsCommand("add ORIGIN...", "Allow these origins too", cobra.MinimumNArgs(1), func(now string, given []string) []string { return append([]string{now}, given...) }),
		run.operates("test ORIGIN", "Play a page at an origin, and then a stranger's; it only reads", cobra.ExactArgs(1), func(ctx context.Context, server *app.Operator, args []string) error {
			return run.trialResult(server.TestPage(ctx, args[0]))
		}),
		run.operates("snippet", "Print a fetch() call, with a placeholder for the key", cobra.NoArgs, func(_ context.Context, server *app.Operator, _ []string) error {
			snippet := operate.FetchSnippet(server.Address())
			return run.result(struct {
				Snippet string `json:"snippet"`
			}{snippet}, true, func() { run.line("%s", snippet) })
		}),
		run.operates("open", "Open the server's in-browser MCP client", cobra.NoArgs, func(_ context.Context, server *app.Operator, _ []string) error {
			page, err := server.OpenBrowserClient()
			return run.done(err, "Opened %s", page)
		}))
}

// originsCommand prints the CORS_ORIGINS line, after changing the origins if there is a way to.
func (run *invocation) originsCommand(use, short string, args cobra.PositionalArgs, change func(now string, given []string) []string) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(command *cobra.Command, given []string) error {
		if run.access.URL != "" {
			return app.Usagef("another server's origins are its variable CORS_ORIGINS: set that on its host, and try it with `mcpdesk cors test ORIGIN --url URL`")
		}
		settings, err := run.app.Settings()
		if err == nil && change != nil {
			var remark string
			if remark, err = run.app.Set(command.Context(), app.CORSOriginsKey, strings.Join(change(settings.CORSOrigins, given), ",")); err == nil {
				run.remark("%s", cmp.Or(remark, "The server takes this up when it starts: `mcpdesk restart`."))
				settings, err = run.app.Settings()
			}
		}
		if err != nil {
			return err
		}
		return run.result(struct {
			Origins []string `json:"origins"`
			Line    string   `json:"line"`
		}{form.Words(settings.CORSOrigins), settings.CORSLine()}, true, func() { run.line("%s", settings.CORSLine()) })
	}}
}
