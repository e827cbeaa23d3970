package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"mcpdesk/app/form"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

const maxArgumentsBytes = 32 << 20

type callFlags struct {
	selector          workbench.Selector
	tracing           traffic.Tracing
	answer, save, out string
	timeout           time.Duration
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
	flags.StringVar(&f.save, "save", "", "add the call to the suite in `FILE`, as a test")
	flags.StringVar(&f.out, "out", "", "write the result's images and other bytes to `DIR`")
	flags.DurationVar(&f.timeout, "timeout", 10*time.Minute, "cancel the call after this `TIME`")
	return command
}

func (c *workbenchCommands) call(ctx context.Context, args []string, f callFlags) error {
	if len(args) == 0 {
		return usage.Errorf("name the server and the tool: see `mcpdesk call --help`")
	}
	if f.answer != "" && !isJSONObject(f.answer) {
		return usage.Errorf(`--answer must be a JSON object, such as {"name": "Ada"}`)
	}
	session, err := c.openSession(ctx, f.selector, workbench.Callbacks{
		Tracing:  f.tracing,
		Progress: func(line string) { c.remark("%s", line) },
		Elicit: func(ctx context.Context, question client.Question) client.Answer {
			return c.elicit(ctx, question, f.answer)
		},
	})
	if err != nil {
		return err
	}
	defer session.Close()
	outcome, err := c.callTool(ctx, session, args[0], args[1:], f.timeout)
	if err != nil {
		return err
	}
	return c.callResult(outcome, f)
}

func (c *workbenchCommands) callTool(
	ctx context.Context, session *workbench.Session, name string, words []string, timeout time.Duration,
) (workbench.Outcome, error) {
	tool, err := session.Tool(name)
	if err != nil {
		return workbench.Outcome{}, err
	}
	arguments, err := c.readArguments(tool, words)
	if err != nil {
		return workbench.Outcome{}, err
	}
	if !c.mayRun(ctx, tool) {
		return workbench.Outcome{}, errors.New("the tool was not run")
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	outcome, err := session.Call(limited, tool, arguments)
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

func (c *workbenchCommands) readArguments(tool client.Tool, words []string) (json.RawMessage, error) {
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
	values := map[string]string{}
	for _, word := range words {
		name, value, found := strings.Cut(word, "=")
		if !found || strings.ContainsAny(name, `{["`) {
			return nil, usage.Errorf(`the arguments must be one JSON object, such as '{"name": "value"}', ` +
				"or words such as name=value")
		}
		values[name] = value
	}
	arguments, err := form.Of(tool.InputSchema).Arguments(values)
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	return arguments, nil
}

type callOutput struct {
	OK     bool            `json:"ok"`
	Result json.RawMessage `json:"result"`
	Error  string          `json:"error,omitempty"`
}

// callResult prints the outcome before it writes any file, so that a failure to write does not lose it.
func (c *workbenchCommands) callResult(outcome workbench.Outcome, f callFlags) error {
	output := callOutput{OK: outcome.OK(), Result: outcome.Result.Raw, Error: outcome.Fault}
	resultErr := c.result(output, output.OK, func() { c.printOutcome(outcome) })
	if err := c.writeFiles(outcome, f); err != nil {
		c.remark("mcpdesk: %v", err)
		return errReported
	}
	return resultErr
}

func (c *workbenchCommands) writeFiles(outcome workbench.Outcome, f callFlags) error {
	if f.out != "" {
		if err := c.writeParts(outcome.Result, f.out); err != nil {
			return err
		}
	}
	if f.save != "" {
		return c.saveAsTest(f.save, outcome)
	}
	return nil
}

func (c *workbenchCommands) saveAsTest(path string, outcome workbench.Outcome) error {
	remark, err := c.workbench.SaveAsTest(path, outcome.Call)
	if err != nil {
		return err
	}
	c.remark("Saved. Run it with `mcpdesk test %s`.", path)
	if remark != "" {
		c.remark("%s", remark)
	}
	return nil
}

func (c *workbenchCommands) printOutcome(outcome workbench.Outcome) {
	result := outcome.Result
	if result.Structured != nil {
		c.line("%s", plaintext.IndentJSON(result.Structured))
	}
	for _, part := range result.Parts {
		switch {
		case part.Data != nil:
			c.line("[%s, %s; --out DIR saves it]", cmp.Or(part.MIMEType, "bytes"), humanize.Bytes(uint64(len(part.Data))))
		case part.Text == "" && part.URI != "":
			c.line("[link: %s]", part.URI)
		case result.Structured == nil || !json.Valid([]byte(part.Text)): // or it only repeats the structured result
			c.line("%s", part.Text)
		}
	}
	if result.IsError {
		c.remark("The tool reports a failure.")
	} else if outcome.Fault != "" {
		c.remark("%s", outcome.Fault)
	}
}

func (c *workbenchCommands) writeParts(result client.Result, folder string) error {
	for _, part := range result.Parts {
		if part.Data == nil {
			continue
		}
		path, err := writePart(part, folder)
		if err != nil {
			return err
		}
		c.remark("Wrote %s", path)
	}
	return nil
}

// writePart chooses the file's name itself, and overwrites nothing.
func writePart(part client.Part, folder string) (path string, err error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, "result-*"+fileExtension(part.MIMEType))
	if err != nil {
		return "", err
	}
	_, writeErr := file.Write(part.Data)
	closeErr := file.Close()
	if writeErr != nil || closeErr != nil {
		return "", fmt.Errorf("%s could not be written", file.Name())
	}
	return filepath.Clean(file.Name()), nil
}

func fileExtension(mimeType string) string {
	extensions, _ := mime.ExtensionsByType(mimeType) // an unknown type gets none
	if len(extensions) == 0 {
		return ""
	}
	return extensions[0]
}
