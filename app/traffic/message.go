package traffic

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/app/usage"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// Message is a JSON-RPC message, a line of stderr or a line of stray output.
type Message struct {
	Time   time.Time `json:"time"`
	Editor string    `json:"editor"`
	Server string    `json:"server"`
	From   string    `json:"from"`
	// An answer has the method and the tool of its request. A request has the status and the time of its answer.
	Method       string          `json:"method"`
	ID           json.RawMessage `json:"id"`
	Tool         string          `json:"tool"`
	Status       string          `json:"status"`
	Milliseconds float64         `json:"ms"`
	// Body is the message, or else the line as a JSON string.
	Body json.RawMessage `json:"body"`

	Session string `json:"session"`
	// Call names the call that the message belongs to, if any.
	Call      string `json:"call,omitempty"`
	Masked    bool   `json:"masked,omitempty"`
	Shortened bool   `json:"shortened,omitempty"`
}

// Call is a request, with its answer if it has one.
type Call struct {
	Message
	Answer *Message `json:"answer"`
}

func (e entry) message() Message {
	made := Message{
		Time: time.UnixMicro(e.time), Editor: e.session.launch.Editor, Server: e.session.launch.Server, From: e.from,
		Method: e.method, Tool: e.tool, Status: e.status, Milliseconds: milliseconds(e.took), Body: asJSON(e.body),
		Session: e.session.id, Masked: strings.Contains(e.flags, flagMasked), Shortened: strings.Contains(e.flags, flagShortened),
	}
	if e.id != "" {
		made.ID = asJSON(e.id)
	}
	if e.call != 0 {
		made.Call = e.callName()
	}
	return made
}

func (e entry) callName() string { return fmt.Sprintf("%s-%d", e.session.id, e.call) }

func (e entry) asCall() Call {
	made := Call{Message: e.message()}
	if e.outcome != nil && e.outcome.from != e.from { // or else it is the cancellation
		answer := entry{record: *e.outcome, session: e.session}.message()
		made.Answer = &answer
	}
	return made
}

func milliseconds(microseconds int64) float64 { return float64(microseconds) / 1000 }

// asJSON makes a string of what a damaged file has in place of JSON.
func asJSON(text string) json.RawMessage {
	if raw := json.RawMessage(text); json.Valid(raw) {
		return raw
	}
	return json.RawMessage(encode(text))
}

// Gist is what a message says, without its envelope.
func (m Message) Gist() string {
	read, err := wire.Parse(m.Body)
	switch {
	case err != nil:
		return textIn(string(m.Body))
	case read.Refusal() != nil:
		return read.Refusal().Message
	case read.Method == mcp.MethodToolsCall:
		return string(m.arguments())
	case read.IsReply():
		return string(read.Result)
	}
	return string(read.Params)
}

func (m Message) arguments() json.RawMessage {
	var request struct {
		Params struct{ Arguments json.RawMessage }
	}
	if json.Unmarshal(m.Body, &request) != nil || request.Params.Arguments == nil {
		return json.RawMessage("{}")
	}
	return request.Params.Arguments
}

// Arguments are those that the editor gave the tool. The error says why the record cannot give them.
func (c Call) Arguments() (json.RawMessage, error) {
	const next = "give the arguments yourself with `mcpdesk call`"
	arguments := c.arguments()
	switch {
	case c.Method != string(mcp.MethodToolsCall):
		return nil, fmt.Errorf("%s is %s, not a call of a tool: choose a tools/call", c.Call, c.Method)
	case c.Shortened:
		return nil, fmt.Errorf("%s was too long to be recorded whole: %s", c.Call, next)
	case c.Masked && strings.Contains(string(arguments), redact.Mask):
		return nil, fmt.Errorf("%s has a secret in its arguments, which was masked before it was recorded: %s", c.Call, next)
	}
	return arguments, nil
}

// Call finds one by the name that its messages have.
func (s Service) Call(name string) (Call, error) {
	sessions, err := s.storedSessions()
	if err != nil {
		return Call{}, err
	}
	for _, session := range sessions {
		if !strings.HasPrefix(name, session.id+"-") || !session.readLaunch() {
			continue
		}
		for each := range session.entries(nil) {
			if each.isCall && each.callName() == name {
				return each.asCall(), nil
			}
		}
	}
	return Call{}, usage.Errorf("the record has no call %q: take one from the CALL column of `mcpdesk traffic`", name)
}
