package cli

import (
	"bufio"
	"context"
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
	unasked     string // the last question that there was nobody to answer
	in          *bufio.Reader
	out, err    io.Writer
	interactive bool // stdin is a terminal
	json, yes   bool
	// person is whoever can answer a question, or nil.
	person func() *person
}

func newTerminal() *terminal {
	t := &terminal{in: bufio.NewReader(os.Stdin), out: os.Stdout, err: os.Stderr, interactive: isTerminal(os.Stdin)}
	t.person = sync.OnceValue(func() *person { return findPerson(t.in) })
	return t
}

// inert keeps text from a ticket, a file or a server from steering the terminal.
func inert(text string) string {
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
	fmt.Fprintln(t.out, inert(fmt.Sprintf(format, args...)))
}

func (t *terminal) remark(format string, args ...any) {
	fmt.Fprintln(t.err, inert(fmt.Sprintf(format, args...)))
}

func (t *terminal) progress(doing string) { t.remark("%s…", doing) }

// table prints rows in columns, each cell on one line.
func (t *terminal) table(rows [][]string) {
	columns := tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.Join(strings.Fields(inert(cell)), " ")
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // as with every line, a closed pipe has no reader to tell
}

// result prints value as JSON, or else calls text. Unless ok, the command then fails.
func (t *terminal) result(value any, ok bool, text func()) error {
	if t.json {
		encoder := json.NewEncoder(t.out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return err
		}
	} else {
		text()
	}
	if !ok {
		return errReported
	}
	return nil
}

// failure tells of an error, and gives a program that asked for JSON something to parse.
func (t *terminal) failure(err error) {
	t.remark("mcpdesk: %v", err)
	_ = t.result(struct {
		OK    bool   `json:"ok"`
		Error string `json:"error"`
	}{Error: err.Error()}, true, func() {})
}

func (t *terminal) canAsk() bool { return t.person() != nil }

// agrees asks a question. With nobody there to answer, the answer is no unless --yes was given.
func (t *terminal) agrees(ctx context.Context, question string) bool {
	if t.yes || !t.canAsk() || ctx.Err() != nil {
		t.unasked = question
		return t.yes
	}
	answer, _ := t.askLine(ctx, question+" [y/N]") // the end of input is a no
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

// askLine is for when canAsk holds. It is not ok if the input or ctx ends first.
func (t *terminal) askLine(ctx context.Context, prompt string) (line string, ok bool) {
	fmt.Fprint(t.person().screen, inert(prompt), " ")
	typed := make(chan string, 1)
	go func() {
		answer, _ := t.person().keyboard.ReadString('\n') // it is empty only at the end of input
		typed <- answer
	}()
	select {
	case answer := <-typed:
		return strings.TrimSpace(answer), answer != ""
	case <-ctx.Done():
		return "", false
	}
}

// done reports an action that has only a sentence to show.
func (t *terminal) done(err error, format string, args ...any) error {
	if err != nil {
		return err
	}
	summary := fmt.Sprintf(format, args...)
	return t.result(struct {
		OK      bool   `json:"ok"`
		Summary string `json:"summary"`
	}{true, summary}, true, func() { t.line("%s", summary) })
}

func (t *terminal) checklistResult(report checklist.Report, err error) error {
	if err != nil {
		return err
	}
	return t.result(report, report.OK, func() {
		for _, step := range report.Steps {
			if t.line("%s %s: %s", step.Status.Symbol(), step.Name, step.Detail); step.Next != "" {
				t.line("    → %s", step.Next)
			}
		}
		if len(report.Steps) > 0 {
			t.line("")
		}
		t.line("%s", report.Summary)
	})
}

// logger logs to stderr, at the level that --log-level names.
func (t *terminal) logger(levelName string) (*slog.Logger, error) {
	var level slog.Level
	if err := level.UnmarshalText([]byte(levelName)); err != nil {
		return nil, usage.Errorf("--log-level is %q: choose debug, info, warn or error", levelName)
	}
	return slog.New(slog.NewTextHandler(t.err, &slog.HandlerOptions{Level: level})), nil
}
