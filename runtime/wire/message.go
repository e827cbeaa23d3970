package wire

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

// Message is one JSON-RPC message. Raw is what travels, so a message that is passed on stays as it was.
type Message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  mcp.MCPMethod   `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`

	Raw json.RawMessage `json:"-"`
}

// RPCError is a request that was turned down in the protocol's own way.
type RPCError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *RPCError) Error() string {
	return fmt.Sprintf("the server answered with error %d: %s", e.Code, e.Message)
}

var null = json.RawMessage("null")

// Parse reads a message, and puts it on one line if it has several.
func Parse(raw []byte) (Message, error) {
	message := Message{Raw: raw}
	if err := json.Unmarshal(raw, &message); err != nil {
		return Message{}, err
	}
	if !bytes.ContainsAny(raw, "\r\n") {
		return message, nil
	}
	var line bytes.Buffer
	err := json.Compact(&line, raw)
	message.Raw = line.Bytes()
	return message, err
}

// NewRequest makes a request, or a notification if id is nil. params may be nil.
func NewRequest(id json.RawMessage, method mcp.MCPMethod, params json.RawMessage) Message {
	return encoded(Message{ID: id, Method: method, Params: params})
}

// NewResult answers the request with this id.
func NewResult(id, result json.RawMessage) Message { return encoded(Message{ID: id, Result: result}) }

// NewError turns down the request with this id, which is nil where it could not be read.
func NewError(id json.RawMessage, refusal RPCError) Message {
	if id == nil {
		id = null
	}
	details, _ := json.Marshal(refusal) // it is a number and a text
	return encoded(Message{ID: id, Error: details})
}

func encoded(message Message) Message {
	message.Version = mcp.JSONRPC_VERSION
	message.Raw, _ = json.Marshal(message) // its parts are JSON
	return message
}

// IsRequest reports whether the message asks for a reply.
func (m Message) IsRequest() bool { return m.Method != "" && m.ID != nil }

// IsReply reports whether the message answers a request.
func (m Message) IsReply() bool { return m.Method == "" }

// answers also takes an error with no id, which a server gives to a request that it could not read.
func (m Message) answers(request Message) bool {
	hasNoID := m.ID == nil || bytes.Equal(m.ID, null)
	return m.IsReply() && (IDKey(m.ID) == IDKey(request.ID) || hasNoID && m.Refusal() != nil)
}

// IDKey is the same for every spelling of one id, such as 1 and 1.0.
func IDKey(id json.RawMessage) string {
	var read mcp.RequestId
	if read.UnmarshalJSON(id) != nil {
		return string(id)
	}
	return read.String()
}

// Refusal is the error in a reply, or nil.
func (m Message) Refusal() *RPCError {
	if m.Error == nil || bytes.Equal(m.Error, null) {
		return nil
	}
	refusal := &RPCError{}
	if json.Unmarshal(m.Error, refusal) != nil {
		refusal.Message = Excerpt(m.Error)
	}
	return refusal
}

// ChangesSubscription reports whether the request changes which notifications its session is sent.
func (m Message) ChangesSubscription() bool {
	return m.Method == mcp.MethodSetLogLevel || m.Method == mcp.MethodResourcesSubscribe || m.Method == mcp.MethodResourcesUnsubscribe
}

// opensConnection reports whether the request is the first that a client sends, in either era.
func (m Message) opensConnection() bool {
	return m.Method == mcp.MethodInitialize || m.Method == mcp.MethodServerDiscover
}

// routing is the parts of a message's params that a transport goes by.
type routing struct {
	Name string    `json:"name"`
	URI  string    `json:"uri"`
	Meta *mcp.Meta `json:"_meta"`
}

func (m Message) routing() (parts routing) {
	_ = json.Unmarshal(m.Params, &parts) // the server judges them
	return parts
}

// mayWrite reports whether sending the message twice could do harm. Only a tool can change anything.
func (m Message) mayWrite() bool { return m.Method == mcp.MethodToolsCall }
