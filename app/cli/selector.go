package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/servers"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
)

// addSpecFlags is for a command that takes any server. It adds its own --url, and reads the rest with afterDash.
func addSpecFlags(command *cobra.Command, typed *servers.Spec) {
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

// addSelectorFlags is for a command that talks to any server. It reads -- COMMAND with afterDash.
func (c *workbenchCommands) addSelectorFlags(command *cobra.Command, selector *workbench.Selector, tracing *traffic.Tracing) {
	addScopeFlags(command, &selector.Scope, "also look for the server in the project in `DIR` (default: the project setting)")
	addSpecFlags(command, &selector.Spec)
	command.Flags().StringVar(&selector.Spec.URL, "url", "", "the server is at `URL`")
	command.Flags().DurationVar(&selector.Wait, "wait", 0, "let that URL take this `TIME`, such as 30s, to start listening")
	c.addTraceFlag(command, tracing)
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		for _, name := range []string{"url", "server"} { // as an unset variable in a script leaves it
			if flag := command.Flag(name); flag != nil && flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				return usage.Errorf("--%s is empty: give it a value, or leave it out", name)
			}
		}
		return nil
	}
}

func (t *terminal) addTraceFlag(command *cobra.Command, tracing *traffic.Tracing) {
	command.Flags().StringVar(&tracing.Level, "trace", traffic.TraceOff, "show the wire on stderr, with secrets masked, at a `LEVEL`: off, messages or verbose")
	tracing.Show = func(line string) { t.remark("%s", line) }
}
