package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/connect"
	"mcpdesk/runtime/proxy"
)

// connectCommands serve an HTTP server over stdio.
type connectCommands struct {
	*terminal
	connect *connect.Service
}

func (c *connectCommands) connectCommand() *cobra.Command {
	var upstream connect.Upstream
	command := &cobra.Command{
		Use: "connect URL", Short: "Serve an HTTP server over stdio, so that its entry needs no key", Args: cobra.ExactArgs(1),
		Long: "Serve a Streamable HTTP server over stdio, so that its entry needs no key.\n" +
			"It sends MCP_API_KEY, or MCP_USERNAME and MCP_PASSWORD, if set. Otherwise it sends\n" +
			"a key that the app has saved, and only to the server that it was saved for.",
		RunE: func(command *cobra.Command, args []string) error {
			upstream.URL = args[0]
			editor := proxy.Client{In: os.Stdin, Out: c.out, Remark: func(err error) { c.remark("mcpdesk: %v", err) }}
			return c.connect.Serve(command.Context(), upstream, editor)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&upstream.Headers, "header", nil, "also send `NAME:VALUE`; ${VAR} in it comes from the environment")
	flags.BoolVar(&upstream.SSE, "sse", false, "the server speaks the legacy SSE transport")
	flags.DurationVar(&upstream.Wait, "wait", 8*time.Second, "let a call wait this `TIME` for a server that is not listening")
	return command
}
