package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

// outcomeFlags say what else becomes of the answer to a request.
type outcomeFlags struct {
	save, out string
	drop      []string
}

func (f *outcomeFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.save, "save", "", "add the request to the suite in `FILE`, as a test that expects the same result")
	flags.StringArrayVar(&f.drop, "drop", nil, "with --save: do not compare the `FIELD` that varies, such as json.id or numbers; repeatable")
	flags.StringVar(&f.out, "out", "", "write the result's images and other bytes to `DIR`")
}

func (f *outcomeFlags) check() error {
	if len(f.drop) > 0 && f.save == "" {
		return usage.Errorf("--drop is for a test that is saved: add --save FILE")
	}
	return nil
}

type callOutput struct {
	OK     bool            `json:"ok"`
	Result json.RawMessage `json:"result"`
	Error  string          `json:"error,omitempty"`
}

// callResult prints the outcome before it writes any file, so that a failure to write does not lose it.
func (c *workbenchCommands) callResult(outcome workbench.Outcome, f outcomeFlags) error {
	output := callOutput{OK: outcome.OK(), Result: outcome.Result.Raw, Error: outcome.Fault}
	resultErr := c.result(output, output.OK, func() { c.printOutcome(outcome) })
	if err := c.writeFiles(outcome, f); err != nil {
		c.remark("mcpdesk: %v", err)
		return errReported
	}
	return resultErr
}

func (c *workbenchCommands) writeFiles(outcome workbench.Outcome, f outcomeFlags) error {
	if f.out != "" {
		if err := c.writeParts(outcome.Result, f.out); err != nil {
			return err
		}
	}
	if f.save != "" {
		outcome.Dropped = f.drop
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
		if part.Role != "" {
			c.line("[%s]", part.Role)
		}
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
