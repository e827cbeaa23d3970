package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/relay"
)

func (run *invocation) connectCommand() *cobra.Command {
	upstream := relay.Upstream{Remark: func(format string, args ...any) { run.remark("mcpdesk: "+format, args...) }}
	var headers []string
	command := &cobra.Command{
		Use: "connect URL", Short: "Serve an HTTP server over stdio, so that its entry needs no key", Args: cobra.ExactArgs(1),
		Long: "Serve a Streamable HTTP server over stdio, so that its entry needs no key.\n" +
			"It sends MCP_API_KEY, or MCP_USERNAME and MCP_PASSWORD, if set. Otherwise it sends\n" +
			"the app's API key, and only to the app's own server.",
		RunE: func(command *cobra.Command, args []string) (err error) {
			if upstream.URL, upstream.Headers, err = run.app.ConnectionTo(args[0], headers); err != nil {
				return err
			}
			return relay.Connect(command.Context(), upstream, os.Stdin, run.out)
		},
	}
	command.Flags().StringArrayVar(&headers, "header", nil, "also send `NAME:VALUE`; ${VAR} in it comes from the environment")
	command.Flags().DurationVar(&upstream.Patience, "wait", 8*time.Second, "let a call wait this long for a server that is not listening")
	return command
}
