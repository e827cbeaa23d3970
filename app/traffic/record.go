package traffic

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// Who sent a message.
const (
	FromEditor = "editor"
	FromServer = "server"
	FromStderr = "stderr"
	// fromExit marks the record that ends a session. Its body is an Exit.
	fromExit = "exit"
)

// The statuses of a call, which its request and its answer share.
const (
	StatusOK = "ok"
	// StatusError is a JSON-RPC error, or a result with isError.
	StatusError     = "error"
	StatusPending   = "pending"
	StatusCancelled = "cancelled"
	// StatusRefused is a call of a hidden tool.
	StatusRefused = "refused"
	// StatusUnanswered is a call whose session has ended.
	StatusUnanswered = "unanswered"
	// StatusStray is not a call's: it marks a line that is no JSON-RPC message.
	StatusStray = "stray"
)

func isFailure(status string) bool {
	return status == StatusError || status == StatusRefused || status == StatusUnanswered || status == StatusStray
}

// formatLine starts each file. The launch follows it on the same line.
const formatLine = "mcpdesk-traffic 1\t"

// The letters of a record's flags.
const (
	flagMasked    = "m"
	flagShortened = "s"
)

// record is a line of a session's file. Tabs part its fields, so that a query need not decode the body.
type record struct {
	time   int64 // in microseconds since 1970
	from   string
	editor string
	// call numbers a request within its session. Its answer and its cancellation have the same number.
	call             int64
	method, id, tool string
	// status is empty in a request, whose outcome was not known when it was written.
	status string
	took   int64 // in microseconds
	flags  string
	body   string // JSON
}

const recordFields = 11

func (r record) isRequest() bool { return r.call != 0 && r.status == "" }

var fieldCleaner = strings.NewReplacer("\t", " ", "\n", " ")

func (r record) appendTo(batch []byte) []byte {
	fields := [...]string{
		strconv.FormatInt(r.time, 10), r.from, r.editor, strconv.FormatInt(r.call, 10),
		r.method, r.id, r.tool, r.status, strconv.FormatInt(r.took, 10), r.flags,
	}
	for _, field := range fields {
		batch = append(append(batch, fieldCleaner.Replace(field)...), '\t')
	}
	return append(append(batch, r.body...), '\n')
}

// parseRecord takes a line without its newline. The record's texts share the line's memory.
func parseRecord(line string) (_ record, ok bool) {
	var fields [recordFields]string
	for i := range recordFields - 1 {
		if fields[i], line, ok = strings.Cut(line, "\t"); !ok {
			return record{}, false
		}
	}
	read := record{
		from: fields[1], editor: fields[2], method: fields[4], id: fields[5], tool: fields[6],
		status: fields[7], flags: fields[9], body: line,
	}
	var timeErr, callErr, tookErr error
	read.time, timeErr = strconv.ParseInt(fields[0], 10, 64)
	read.call, callErr = strconv.ParseInt(fields[3], 10, 64)
	read.took, tookErr = strconv.ParseInt(fields[8], 10, 64)
	return read, timeErr == nil && callErr == nil && tookErr == nil
}

// Launch is how an editor started a server. It holds no secret.
type Launch struct {
	Time   time.Time `json:"time"`
	Server string    `json:"server"`
	// Editor is an id, or is empty for a client that is none of the known editors.
	Editor  string   `json:"editor"`
	Command []string `json:"command,omitempty"`
	URL     string   `json:"url,omitempty"`
	Folder  string   `json:"folder"`
	// Variables are names alone.
	Variables []string `json:"variables"`
}

// Exit is how a session ended.
type Exit struct {
	Time   time.Time `json:"time"`
	Status int       `json:"status"`
	Signal string    `json:"signal,omitempty"`
	// ClosedByEditor says that the editor had ended the server's input, or sent it a signal.
	ClosedByEditor bool `json:"closed_by_editor"`
	// Error says why the server never ran, or why its connection was lost.
	Error string `json:"error,omitempty"`
}

// encode leaves <, > and & as they are, so that a search finds them.
func encode(value any) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is a text, or one of this package's structs
	return strings.TrimSuffix(encoded.String(), "\n")
}

// textIn is the text that a JSON string holds. Any other JSON stays as it is.
func textIn(body string) string {
	text := body
	_ = json.Unmarshal([]byte(body), &text) // a failure leaves it alone
	return text
}
