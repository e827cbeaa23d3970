package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"text/tabwriter"
	"unicode"

	"mcpdesk/app/checklist"
	"mcpdesk/app/usage"
)

// terminal is the person, or the program, at the other end. Results go to out, and remarks to err.
type terminal struct {
	in          *bufio.Reader
	out, err    io.Writer
	interactive bool // stdin is a terminal
	json, yes   bool
	// person is whoever can answer a question, or nil.
	person func() *person
	// unaskedQuestion is the last one that there was nobody to answer.
	unaskedQuestion string
}

func newTerminal() *terminal {
	t := &terminal{in: bufio.NewReader(os.Stdin), out: os.Stdout, err: os.Stderr, interactive: isTerminal(os.Stdin)}
	t.person = sync.OnceValue(func() *person { return findPerson(t.in) })
	return t
}

// sanitize keeps text from a ticket, a file or a server from steering the terminal.
func sanitize(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func (t *terminal) line(format string, args ...any) {
	fmt.Fprintln(t.out, sanitize(fmt.Sprintf(format, args...)))
}

// block prints lines that already end with a newline.
func (t *terminal) block(text string) { t.line("%s", strings.TrimSuffix(text, "\n")) }

func (t *terminal) remark(format string, args ...any) {
	fmt.Fprintln(t.err, sanitize(fmt.Sprintf(format, args...)))
}

func (t *terminal) progress(doing string) { t.remark("%s…", doing) }

// table prints rows in columns, each cell on one line.
func (t *terminal) table(rows [][]string) {
	columns := tabwriter.NewWriter(t.out, 0, 0, columnGap, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = oneLine(sanitize(cell))
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // as with every line, a closed pipe has no reader to tell
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func yesOrNo(is bool) string {
	if is {
		return "yes"
	}
	return "no"
}

// result prints value as JSON, or else calls printText. Unless ok, the command then fails.
func (t *terminal) result(value any, ok bool, printText func()) error {
	if t.json {
		if err := t.printJSON(value); err != nil {
			return err
		}
	} else {
		printText()
	}
	if !ok {
		return errReported
	}
	return nil
}

func (t *terminal) printJSON(value any) error {
	encoder := json.NewEncoder(t.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

type failureOutput struct {
	OK    bool   `json:"ok"`
	Error string `json:"error"`
}

// failure tells of an error, and gives a program that asked for JSON something to parse.
func (t *terminal) failure(err error) {
	t.remark("mcpdesk: %v", err)
	if t.json {
		_ = t.printJSON(failureOutput{Error: err.Error()}) // stderr has the error already
	}
}

type doneOutput struct {
	OK      bool   `json:"ok"`
	Summary string `json:"summary"`
}

// done reports an action that has only a sentence to show.
func (t *terminal) done(format string, args ...any) error {
	summary := fmt.Sprintf(format, args...)
	return t.result(doneOutput{OK: true, Summary: summary}, true, func() { t.line("%s", summary) })
}

func (t *terminal) checklistResult(report checklist.Report, err error) error {
	if err != nil {
		return err
	}
	return t.result(report, report.OK, func() { t.printChecklist(report) })
}

func (t *terminal) printChecklist(report checklist.Report) {
	for _, step := range report.Steps {
		t.line("%s %s: %s", step.Status.Symbol(), step.Name, step.Detail)
		if step.Next != "" {
			t.line("    → %s", step.Next)
		}
	}
	if len(report.Steps) > 0 {
		t.line("")
	}
	t.line("%s", report.Summary)
}

// logger logs to stderr, at the level that --log-level names.
func (t *terminal) logger(levelName string) (*slog.Logger, error) {
	var level slog.Level
	if err := level.UnmarshalText([]byte(levelName)); err != nil {
		return nil, usage.Errorf("--log-level is %q: choose debug, info, warn or error", levelName)
	}
	return slog.New(slog.NewTextHandler(t.err, &slog.HandlerOptions{Level: level})), nil
}
