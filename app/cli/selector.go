package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/servers"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
)

// addSpecFlags is for a command that takes any server. That command adds its own --url, and reads -- COMMAND with splitAtDash.
func addSpecFlags(command *cobra.Command, spec *servers.Spec) {
	flags := command.Flags()
	flags.StringArrayVar(&spec.Env, "env", nil, "give the server's command the variable `NAME=VALUE`; repeatable")
	flags.StringArrayVar(&spec.Headers, "header", nil, "send `NAME:VALUE` to the server's URL; repeatable")
	flags.BoolVar(&spec.SSE, "sse", false, "the URL speaks the legacy SSE transport")
}

// splitAtDash splits the arguments at --.
func splitAtDash(command *cobra.Command, args []string) (own, serverCommand []string) {
	if at := command.ArgsLenAtDash(); at >= 0 {
		return args[:at], args[at:]
	}
	return args, nil
}

// addSelectorFlags is for a command that talks to any server. That command reads -- COMMAND with splitAtDash.
func (c *workbenchCommands) addSelectorFlags(command *cobra.Command, selector *workbench.Selector, tracing *traffic.Tracing) {
	addScopeFlags(command, &selector.Scope, "also look for the server in the project in `DIR` (default: the project setting)")
	addSpecFlags(command, &selector.Spec)
	command.Flags().StringVar(&selector.Spec.URL, "url", "", "the server is at `URL`")
	command.Flags().DurationVar(&selector.Wait, "wait", 0, "let that URL take this `TIME`, such as 30s, to start listening")
	command.Flags().BoolVar(&selector.Modern, "modern", false, "speak the revision 2026-07-28, and try no handshake first")
	c.addTraceFlag(command, tracing)
	command.PreRunE = refuseEmptySelector
}

func refuseEmptySelector(command *cobra.Command, _ []string) error {
	return refuseEmpty(command, "url", "server")
}

// refuseEmpty catches what an unset variable in a script leaves behind.
func refuseEmpty(command *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if command.Flags().Changed(name) && strings.TrimSpace(command.Flag(name).Value.String()) == "" {
			return usage.Errorf("--%s is empty: give it a value, or leave it out", name)
		}
	}
	return nil
}

// takeServer fills in the selector from the arguments, unless a flag has. It returns the arguments that are left.
func takeServer(command *cobra.Command, args []string, selector *workbench.Selector) []string {
	args, selector.Spec.Command = splitAtDash(command, args)
	if !selector.IsZero() || len(args) == 0 {
		return args
	}
	selector.Name = args[0]
	return args[1:]
}

func (t *terminal) addTraceFlag(command *cobra.Command, tracing *traffic.Tracing) {
	command.Flags().StringVar(&tracing.Level, "trace", traffic.TraceOff,
		"show the wire on stderr, with secrets masked, at a `LEVEL`: off, messages or verbose")
	tracing.Show = func(line string) { t.remark("%s", line) }
}
