package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/app/relay"
)

func (run *invocation) connectCommand() *cobra.Command {
	upstream := relay.Upstream{Remark: func(format string, args ...any) { run.remark("mcpdesk: "+format, args...) }}
	var headers []string
	var sse bool
	command := &cobra.Command{
		Use: "connect URL", Short: "Serve an HTTP server over stdio, so that its entry needs no key", Args: cobra.ExactArgs(1),
		Long: "Serve a Streamable HTTP server over stdio, so that its entry needs no key.\n" +
			"It sends MCP_API_KEY, or MCP_USERNAME and MCP_PASSWORD, if set. Otherwise it sends\n" +
			"a key that the app has saved, and only to the server that it was saved for.",
		RunE: func(command *cobra.Command, args []string) (err error) {
			if upstream.URL, upstream.Headers, err = run.app.ConnectionTo(args[0], headers); err != nil {
				return err
			}
			if warning := app.ConnectionWarning(upstream.URL, upstream.Headers); warning != "" {
				upstream.Remark("%s", warning)
			}
			if sse {
				return relay.ConnectSSE(command.Context(), upstream, os.Stdin, run.out)
			}
			return relay.Connect(command.Context(), upstream, os.Stdin, run.out)
		},
	}
	command.Flags().StringArrayVar(&headers, "header", nil, "also send `NAME:VALUE`; ${VAR} in it comes from the environment")
	command.Flags().BoolVar(&sse, "sse", false, "the server speaks the legacy SSE transport")
	command.Flags().DurationVar(&upstream.Patience, "wait", 8*time.Second, "let a call wait this `TIME` for a server that is not listening")
	return command
}
