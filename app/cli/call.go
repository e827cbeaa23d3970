package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/form"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/lines"
	"mcpdesk/runtime/wire"
)

const (
	maxArgumentsBytes  = 32 << 20
	maxStderrBytes     = 8 << 10
	defaultCallTimeout = 10 * time.Minute
)

type callFlags struct {
	selector workbench.Selector
	tracing  traffic.Tracing
	answer   string
	outcome  outcomeFlags
	timeout  time.Duration
}

func (c *workbenchCommands) callCommand() *cobra.Command {
	var f callFlags
	command := &cobra.Command{
		Use: "call SERVER TOOL [JSON | NAME=VALUE...]", Short: "Run a tool of any server",
		Long: "Run a tool. SERVER is an entry's name or a URL; leave it out after --url or before -- COMMAND.\n" +
			"A JSON of - is read from stdin. Ctrl+C tells the server to stop.",
		Example: "  mcpdesk call memory search_nodes '{\"query\": \"tea\"}'\n" +
			"  mcpdesk call roll-dice count=3 --trace verbose -- mcpdesk serve --showcase",
		RunE: func(command *cobra.Command, args []string) error {
			args = takeServer(command, args, &f.selector)
			return c.call(command.Context(), args, f)
		},
	}
	c.addSelectorFlags(command, &f.selector, &f.tracing)
	flags := command.Flags()
	flags.StringVar(&f.answer, "answer", "", "answer the server's question with this `JSON`")
	f.outcome.addTo(command)
	flags.DurationVar(&f.timeout, "timeout", defaultCallTimeout, "cancel the call after this `TIME`")
	return command
}

func (c *workbenchCommands) call(ctx context.Context, args []string, f callFlags) error {
	if len(args) == 0 {
		return usage.Errorf("name the server and the tool: see `mcpdesk call --help`")
	}
	if f.answer != "" && !isJSONObject(f.answer) {
		return usage.Errorf(`--answer must be a JSON object, such as {"name": "Ada"}`)
	}
	return c.request(ctx, f, func(session *workbench.Session) (workbench.Outcome, error) {
		return c.callTool(ctx, session, args[0], args[1:], f.timeout)
	})
}

// request connects, asks one thing, and prints the outcome. If the server fails at it, its stderr is printed too.
func (c *workbenchCommands) request(ctx context.Context, f callFlags, ask func(*workbench.Session) (workbench.Outcome, error)) error {
	if err := f.outcome.check(); err != nil {
		return err
	}
	stderr := &lines.Tail{Limit: maxStderrBytes}
	callbacks := c.callbacksFor(f)
	callbacks.Stderr = stderr
	session, err := c.openSession(ctx, f.selector, callbacks)
	if err != nil {
		return err
	}
	outcome, err := ask(session)
	session.Close() // now, so that all of its stderr has been read
	_, isRefused := errors.AsType[*wire.RPCError](err)
	if said := stderr.String(); said != "" && (isRefused || outcome.Result.IsError) {
		c.remark("The server's stderr:\n%s\n", session.Reached().Hide(said))
	}
	if err != nil {
		return err
	}
	return c.callResult(outcome, f.outcome)
}

func (c *workbenchCommands) callbacksFor(f callFlags) workbench.Callbacks {
	return workbench.Callbacks{
		Tracing:  f.tracing,
		Progress: func(line string) { c.remark("%s", line) },
		Elicit: func(ctx context.Context, question client.Question) client.Answer {
			return c.elicit(ctx, question, f.answer)
		},
	}
}

func (c *workbenchCommands) callTool(
	ctx context.Context, session *workbench.Session, name string, words []string, timeout time.Duration,
) (workbench.Outcome, error) {
	tool, err := session.Tool(name)
	if err != nil {
		return workbench.Outcome{}, err
	}
	arguments, err := c.readArguments(form.Of(tool.InputSchema), words)
	if err != nil {
		return workbench.Outcome{}, err
	}
	if !c.mayRun(ctx, tool) {
		return workbench.Outcome{}, errors.New("the tool was not run")
	}
	var outcome workbench.Outcome
	err = c.withSignIn(ctx, session.Target, func() (err error) {
		outcome, err = doWithin(ctx, timeout, session, workbench.Request{Item: workbench.ToolItem(tool), Arguments: arguments})
		return err
	})
	return outcome, err
}

func doWithin(ctx context.Context, timeout time.Duration, session *workbench.Session, request workbench.Request) (workbench.Outcome, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	outcome, err := session.Do(limited, request)
	switch {
	case err == nil:
		return outcome, nil
	case ctx.Err() != nil:
		return outcome, errors.New("the call was cancelled, and the server told to stop")
	case limited.Err() != nil:
		return outcome, fmt.Errorf("the call was not answered within %s, and the server told to stop", timeout)
	}
	return outcome, err
}

// mayRun asks before a destructive tool runs. A script is not asked: it has named the tool on purpose.
func (c *workbenchCommands) mayRun(ctx context.Context, tool client.Tool) bool {
	question := workbench.DestructiveQuestion(tool)
	if question == "" || !c.canAsk() {
		return true
	}
	return c.confirm(ctx, question)
}

func isJSONObject(text string) bool {
	return json.Valid([]byte(text)) && strings.HasPrefix(strings.TrimSpace(text), "{")
}

func (c *workbenchCommands) readArguments(fields form.Form, words []string) (json.RawMessage, error) {
	if len(words) == 1 && words[0] == "-" {
		text, err := c.readText("-", maxArgumentsBytes)
		if err != nil {
			return nil, err
		}
		words = []string{text}
	}
	if len(words) == 1 && isJSONObject(words[0]) {
		return json.RawMessage(words[0]), nil
	}
	values, err := readAssignments(words)
	if err != nil {
		return nil, err
	}
	arguments, err := fields.Arguments(values)
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	return arguments, nil
}

func readAssignments(words []string) (map[string]string, error) {
	values := map[string]string{}
	for _, word := range words {
		name, value, found := strings.Cut(word, "=")
		if !found || strings.ContainsAny(name, `{["`) {
			return nil, usage.Errorf(`the arguments must be one JSON object, such as '{"name": "value"}', ` +
				"or words such as name=value")
		}
		values[name] = value
	}
	return values, nil
}
