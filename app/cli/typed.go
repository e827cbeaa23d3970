package cli

import (
	"strings"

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

// addWhichFlags is for a command that talks to any server. It reads -- COMMAND with afterDash.
func (run *invocation) addWhichFlags(command *cobra.Command, which *app.Which, tracing *app.Tracing) {
	addScopeFlags(command, &which.Scope, "also look for the server in the project in `DIR` (default: the project setting)")
	addTypedFlags(command, &which.Typed)
	command.Flags().StringVar(&which.Typed.URL, "url", "", "the server is at `URL`")
	command.Flags().DurationVar(&which.Wait, "wait", 0, "let that URL take this `TIME`, such as 30s, to start listening")
	run.addTraceFlag(command, tracing)
	command.PreRunE = func(command *cobra.Command, _ []string) error {
		for _, name := range []string{"url", "server"} { // as an unset variable in a script leaves it
			if flag := command.Flag(name); flag != nil && flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				return app.Usagef("--%s is empty: give it a value, or leave it out", name)
			}
		}
		return nil
	}
}

func (run *invocation) addTraceFlag(command *cobra.Command, tracing *app.Tracing) {
	command.Flags().StringVar(&tracing.Level, "trace", app.TraceOff, "show the wire on stderr, with secrets masked, at a `LEVEL`: off, messages or verbose")
	tracing.Show = func(line string) { run.remark("%s", line) }
}

// readText reads a file, or stdin for -.
func (run *invocation) readText(path string, limit int) (string, error) {
	if path == "-" {
		return app.ReadText(run.in, limit)
	}
	return app.ReadTextFile(path, limit)
}
