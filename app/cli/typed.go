package cli

import (
	"github.com/spf13/cobra"

	"mcpdesk/app"
)

// addTypedFlags is for a command that takes any server. It adds its own --url, and reads the rest with afterDash.
func addTypedFlags(command *cobra.Command, typed *app.Typed) {
	command.Flags().StringArrayVar(&typed.Env, "env", nil, "give the server's command the variable `NAME=VALUE`; repeatable")
	command.Flags().StringArrayVar(&typed.Headers, "header", nil, "send `NAME:VALUE` to the server's URL; repeatable")
	command.Flags().BoolVar(&typed.SSE, "sse", false, "the URL speaks the legacy SSE transport")
}

// afterDash splits the arguments at --, after which comes a server's command.
func afterDash(command *cobra.Command, args []string) (own, servers []string) {
	if at := command.ArgsLenAtDash(); at >= 0 {
		return args[:at], args[at:]
	}
	return args, nil
}
