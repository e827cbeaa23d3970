// Package traffic shows the messages that pass between a client and a server: as a live trace, or from the record.
package traffic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/dustin/go-humanize"

	"mcpdesk/app/usage"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// The levels of a trace.
const (
	TraceOff      = "off"
	TraceMessages = "messages"
	TraceVerbose  = "verbose"
)

// Tracing shows the wire, with secrets masked: a line for each message, or all of it.
type Tracing struct {
	Level string
	Show  func(line string)
	// MaxBytes, if set, leaves out the body of a larger message.
	MaxBytes int
}

// Check says whether the level is one of ours.
func (t Tracing) Check() error {
	if !slices.Contains([]string{"", TraceOff, TraceMessages, TraceVerbose}, t.Level) {
		return usage.Errorf("--trace is %q: choose off, messages or verbose", t.Level)
	}
	return nil
}

// Labelled starts each line with a server's name.
func (t Tracing) Labelled(name string) Tracing {
	return Tracing{Level: t.Level, Show: func(line string) { t.Show(name + " " + line) }}
}

// longBytes finds an image or a file in base64, of which the start is enough.
var longBytes = regexp.MustCompile(`("(?:data|blob)":"[^"]{40})[^"]{200,}"`)

// Tap is nil when tracing is off. hide masks the server's secrets.
func (t Tracing) Tap(hide func(string) string) wire.Tap {
	if t.Level == "" || t.Level == TraceOff {
		return nil
	}
	return func(direction wire.Direction, raw json.RawMessage) {
		line := headline(direction, raw)
		switch {
		case t.Level != TraceVerbose:
		case t.MaxBytes > 0 && len(raw) > t.MaxBytes:
			line += fmt.Sprintf(" (%s, too large to show here)", humanize.Bytes(uint64(len(raw))))
		default:
			line += " " + longBytes.ReplaceAllString(string(redact.JSON(raw, hide)), `$1…"`)
		}
		t.Show(line)
	}
}

// headline is such as "→ tools/call #3" or "← error -32602 #3".
func headline(direction wire.Direction, raw json.RawMessage) string {
	arrow := "←"
	if direction == wire.Sent {
		arrow = "→"
	}
	message, _ := wire.Parse(raw) // a tap sees only messages that parse
	line := arrow + " " + cmp.Or(string(message.Method), "result")
	if refusal := message.Refusal(); refusal != nil {
		line = fmt.Sprint(arrow, " error ", refusal.Code)
	}
	if message.ID != nil {
		line += " #" + string(message.ID)
	}
	return line
}
