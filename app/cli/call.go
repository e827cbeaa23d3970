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
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

type callFlags struct {
	answer, save, out string
	timeout           time.Duration
}

func (c *workbenchCommands) callCommand() *cobra.Command {
	var selector workbench.Selector
	var flags callFlags
	callbacks := workbench.Callbacks{Progress: func(line string) { c.remark("%s", line) }}
	command := &cobra.Command{
		Use: "call SERVER TOOL [JSON | NAME=VALUE...]", Short: "Run a tool of any server",
		Long: "Run a tool. SERVER is an entry's name or a URL; leave it out after --url or before -- COMMAND.\nA JSON of - is read from stdin. Ctrl+C tells the server to stop.",
		Example: "  mcpdesk call memory search_nodes '{\"query\": \"tea\"}'\n" +
			"  mcpdesk call roll-dice count=3 --trace verbose -- mcpdesk serve --showcase",
		RunE: func(command *cobra.Command, args []string) error {
			if args = takeServer(command, args, &selector); len(args) == 0 {
				return usage.Errorf("name the server and the tool: see `mcpdesk call --help`")
			}
			if flags.answer != "" && !isObject(flags.answer) {
				return usage.Errorf(`--answer must be a JSON object, such as {"name": "Ada"}`)
			}
			callbacks.Elicit = func(ctx context.Context, question client.Question) client.Answer {
				return c.elicit(ctx, question, flags.answer)
			}
			server, err := c.talk(command.Context(), selector, callbacks)
			if err != nil {
				return err
			}
			defer server.Close()
			return c.call(command.Context(), server, args[0], args[1:], flags)
		},
	}
	c.addSelectorFlags(command, &selector, &callbacks.Tracing)
	command.Flags().StringVar(&flags.answer, "answer", "", "answer the server's question with this `JSON`")
	command.Flags().StringVar(&flags.save, "save", "", "add the call to the suite in `FILE`, as a test")
	command.Flags().StringVar(&flags.out, "out", "", "write the result's images and other bytes to `DIR`")
	command.Flags().DurationVar(&flags.timeout, "timeout", 10*time.Minute, "cancel the call after this `TIME`")
	return command
}

func isObject(text string) bool {
	return json.Valid([]byte(text)) && strings.HasPrefix(strings.TrimSpace(text), "{")
}

func (c *workbenchCommands) argumentsOf(tool client.Tool, words []string) (_ json.RawMessage, err error) {
	const most = 32 << 20
	if len(words) == 1 && words[0] == "-" {
		if words[0], err = c.readText("-", most); err != nil {
			return nil, err
		}
	}
	if len(words) == 1 && isObject(words[0]) {
		return json.RawMessage(words[0]), nil
	}
	typed := map[string]string{}
	for _, word := range words {
		name, value, found := strings.Cut(word, "=")
		if !found || strings.ContainsAny(name, `{["`) {
			return nil, usage.Errorf(`the arguments must be one JSON object, such as '{"name": "value"}', or words such as name=value`)
		}
		typed[name] = value
	}
	arguments, err := form.Of(tool.InputSchema).Arguments(typed)
	if err != nil {
		return nil, usage.Errorf("%w", err)
	}
	return arguments, nil
}

func (c *workbenchCommands) call(ctx context.Context, server *workbench.Session, name string, words []string, flags callFlags) error {
	tool, err := server.Tool(name)
	if err != nil {
		return err
	}
	arguments, err := c.argumentsOf(tool, words)
	if err != nil {
		return err
	}
	// A script that names the tool has meant it.
	if question := workbench.DestructiveQuestion(tool); question != "" && c.canAsk() && !c.agrees(ctx, question) {
		return errors.New("the tool was not run")
	}
	limited, cancel := context.WithTimeout(ctx, flags.timeout)
	defer cancel()
	called, err := server.Call(limited, tool, arguments)
	if err != nil && limited.Err() != nil {
		return fmt.Errorf("the call was %s, and the server told to stop", map[bool]string{true: "cancelled", false: "not answered within " + flags.timeout.String()}[ctx.Err() != nil])
	} else if err != nil {
		return err
	}
	outcome := c.result(struct {
		OK     bool            `json:"ok"`
		Result json.RawMessage `json:"result"`
		Error  string          `json:"error,omitempty"`
	}{called.OK(), called.Result.Raw, called.Fault}, called.OK(), func() { c.printResult(called) })
	err = c.writeParts(called.Result, flags.out)
	if err == nil && flags.save != "" {
		err = c.saveAsTest(flags.save, called)
	}
	if err != nil {
		c.remark("mcpdesk: %v", err)
		return errReported
	}
	return outcome
}

func (c *workbenchCommands) saveAsTest(path string, called workbench.Outcome) error {
	remark, err := c.workbench.SaveAsTest(path, called.Call)
	if err != nil {
		return err
	}
	c.remark("Saved. Run it with `mcpdesk test %s`.", path)
	if remark != "" {
		c.remark("%s", remark)
	}
	return nil
}

func (c *workbenchCommands) printResult(called workbench.Outcome) {
	result := called.Result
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
	} else if called.Fault != "" {
		c.remark("%s", called.Fault)
	}
}

// writeParts chooses the names itself, and overwrites nothing.
func (c *workbenchCommands) writeParts(result client.Result, folder string) error {
	for _, part := range result.Parts {
		if folder == "" || part.Data == nil {
			continue
		}
		endings, _ := mime.ExtensionsByType(part.MIMEType) // an unknown type gets none
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
		file, err := os.CreateTemp(folder, "result-*"+append(endings, "")[0])
		if err != nil {
			return err
		}
		if _, err := file.Write(part.Data); errors.Join(err, file.Close()) != nil {
			return fmt.Errorf("%s could not be written", file.Name())
		}
		c.remark("Wrote %s", filepath.Clean(file.Name()))
	}
	return nil
}

// elicit asks for each field in turn. With nobody to ask it declines.
func (c *workbenchCommands) elicit(ctx context.Context, question client.Question, given string) client.Answer {
	c.remark("The server asks: %s", strings.TrimSpace(question.Message+" "+question.URL))
	if given != "" {
		return client.Answer{Action: "accept", Content: json.RawMessage(given)}
	}
	if !c.canAsk() || !c.agrees(ctx, "Answer it?") {
		c.remark("Declined. --answer gives an answer.")
		return client.Answer{Action: "decline"}
	}
	fields, typed := form.OfQuestion(question.Schema), map[string]string{}
	for _, field := range fields {
		for valid := false; !valid; {
			line, ok := c.askLine(ctx, field.Name+" ("+cmp.Or(strings.Join(field.Choices, ", "), field.Help, field.Hint, "a text")+"):")
			if typed[field.Name] = line; !ok {
				return client.Answer{Action: "cancel"}
			}
			_, err := fields.Arguments(typed)
			if valid = err == nil && (line != "" || !field.Required); !valid {
				c.remark("%v", cmp.Or(err, errors.New("that one is needed")))
			}
		}
	}
	content, _ := fields.Arguments(typed) // each has been checked
	return client.Answer{Action: "accept", Content: content}
}
