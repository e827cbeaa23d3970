package cli

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/connect"
	"mcpdesk/app/wrap"
	"mcpdesk/runtime/proxy"
)

// connectCommands are what an entry runs, to stand between its editor and its server.
type connectCommands struct {
	*terminal
	connect *connect.Service
	wrap    *wrap.Service
}

func (c *connectCommands) connectCommand() *cobra.Command {
	var upstream connect.Upstream
	command := &cobra.Command{
		Use: "connect URL", Short: "Offer an HTTP server over stdio, and add its key or sign-in",
		Long: "Offer a Streamable HTTP server over stdio, so that an editor's entry need hold no key.\n" +
			"It sends MCP_API_KEY, or MCP_USERNAME and MCP_PASSWORD, if set. Otherwise it sends\n" +
			"a key that the app has saved, and only to the server that it was saved for.\n" +
			"Without a key, it uses your sign-in to that server: see `mcpdesk login`.\n" +
			"With --server it stands in for an editor's own entry: it records the traffic, and adds no key.",
		Args: func(command *cobra.Command, args []string) error {
			if upstream.URLFrom == "" {
				return cobra.ExactArgs(1)(command, args)
			}
			if len(args) > 0 {
				return errors.New("--url-from takes the place of the URL: give only one of them")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				upstream.URL = args[0]
			}
			editor := proxy.Client{In: os.Stdin, Out: c.out, Remark: func(err error) { c.remark("mcpdesk: %v", err) }}
			return c.connect.Serve(command.Context(), upstream, editor)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&upstream.Headers, "header", nil, "also send `NAME:VALUE`; ${VAR} in it comes from the environment")
	flags.StringArrayVar(&upstream.HeadersFrom, "header-from", nil, "send a header with a variable's value, if it is set: `NAME=VARIABLE`")
	flags.StringVar(&upstream.BearerFrom, "bearer-from", "", "send the value of `VARIABLE`, if it is set, as a bearer token")
	flags.StringVar(&upstream.URLFrom, "url-from", "", "take the URL from `VARIABLE`")
	flags.BoolVar(&upstream.TrySSE, "try-sse", false, "fall back on legacy SSE if Streamable HTTP is turned down")
	flags.BoolVar(&upstream.SSE, "sse", false, "the server speaks the legacy SSE transport")
	flags.Bool("sign-in", false, "mark the entry as sharing MCP Desk's sign-in, so that unwatch keeps it")
	flags.DurationVar(&upstream.Wait, "wait", 8*time.Second, "let a call wait this `TIME` for a server that is not listening")
	addWrapFlags(command, &upstream.Options, "stand in for the entry with this `NAME`: record its traffic, and add no key")
	return command
}
