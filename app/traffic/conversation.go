package traffic

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/proxy"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

const (
	// mostOpenRequests are remembered. A peer that answers none must not fill the memory.
	mostOpenRequests = 10_000
	// fieldBytes bounds a method, an id and a tool's name.
	fieldBytes = 256
)

// message is the parts of a JSON-RPC message that the record goes by. A part of another shape is left empty.
type message struct {
	JSONRPC string
	ID      json.RawMessage
	Method  mcp.MCPMethod
	Params  params
	Result  *struct{ IsError bool }
	Error   *struct{}
}

type params struct {
	Name, Cursor string
	RequestID    json.RawMessage
	ClientInfo   clientInfo
	Capabilities capabilities
	Meta         struct {
		ClientInfo   clientInfo   `json:"io.modelcontextprotocol/clientInfo"`
		Capabilities capabilities `json:"io.modelcontextprotocol/clientCapabilities"`
	} `json:"_meta"`
}

// requestKey tells requests apart. Each side numbers its own.
type requestKey struct {
	byEditor bool
	id       string
}

// openRequest awaits its answer.
type openRequest struct {
	call                 int64
	time                 time.Time
	method, tool, cursor string
	isCancelled          bool
}

// conversation turns a session's lines into records: it masks them, and pairs each answer with its request.
type conversation struct {
	masker   redact.Masker
	client   client
	listings listings
	calls    int64
	open     map[requestKey]openRequest
}

// read gives a record for each message of the line.
func (c *conversation) read(from line) []record {
	if from.source == proxy.FromStderr {
		return []record{c.textRecord(from)}
	}
	text := bytes.TrimSpace(bytes.TrimPrefix(from.text, []byte("\ufeff")))
	batch := []json.RawMessage{text}
	if bytes.HasPrefix(text, []byte("[")) {
		batch = nil
		_ = json.Unmarshal(text, &batch) // what is no batch is stray
	}
	var records []record
	for _, raw := range batch {
		var read message
		_ = json.Unmarshal(raw, &read) // what is not JSON has none of the parts
		if read.JSONRPC != "" {
			records = append(records, c.messageRecord(from, read, raw))
		}
	}
	if len(records) == 0 {
		return []record{c.textRecord(from)}
	}
	return records
}

func (c *conversation) newRecord(from line) record {
	made := record{time: from.time.UnixMicro(), from: FromServer, editor: c.client.editor}
	switch from.source {
	case proxy.FromClient:
		made.from = FromEditor
	case proxy.FromStderr:
		made.from = FromStderr
	}
	if from.isShortened {
		made.flags = flagShortened
	}
	return made
}

// textRecord is for stderr and stray output. A line of JSON, as many logs have, is masked by its members' names too.
func (c *conversation) textRecord(from line) record {
	made := c.newRecord(from)
	if made.from != FromStderr {
		made.status = StatusStray
	}
	text := strings.TrimSuffix(string(from.text), "\r")
	if strings.HasPrefix(text, "{") && json.Valid(from.text) {
		made.body = encode(string(redact.JSON(from.text, c.masker.Hide)))
		return made
	}
	if from.isShortened {
		text = text[:min(len(text), keptTextBytes)] + redact.CutMark
	}
	made.body = encode(c.masker.Hide(text))
	return made
}

func (c *conversation) messageRecord(from line, read message, raw json.RawMessage) record {
	byEditor := from.source == proxy.FromClient
	if byEditor {
		c.client.learnFrom(read)
	}
	made := c.newRecord(from)
	made.body = string(redact.JSON(raw, c.masker.Hide))
	if strings.Count(made.body, redact.Mask) > bytes.Count(raw, []byte(redact.Mask)) {
		made.flags += flagMasked
	}
	made.method = c.field(string(read.Method))
	if read.ID != nil && len(read.ID) <= fieldBytes {
		made.id = string(redact.JSON(read.ID, c.masker.Hide))
	}
	switch {
	case read.Method == "":
		request := c.closeRequest(&made, from, read)
		if request.method == string(mcp.MethodToolsList) && !byEditor {
			c.listings.addPage(request.cursor, read.ID, from)
		}
	case read.ID != nil:
		c.openRequest(&made, from, read)
	case read.Method == mcp.MethodNotificationCancelled:
		c.cancelRequest(&made, from, requestKey{byEditor, wire.IDKey(read.Params.RequestID)})
	}
	return made
}

func (c *conversation) field(text string) string {
	if len(text) > fieldBytes {
		text = text[:fieldBytes] + redact.CutMark
	}
	return c.masker.Hide(text)
}

func (c *conversation) openRequest(made *record, from line, read message) {
	if read.Method == mcp.MethodToolsCall {
		made.tool = c.field(read.Params.Name)
	}
	if len(c.open) >= mostOpenRequests {
		clear(c.open)
	}
	c.calls++
	made.call = c.calls
	key := requestKey{from.source == proxy.FromClient, wire.IDKey(read.ID)}
	c.open[key] = openRequest{call: made.call, time: from.time, method: made.method, tool: made.tool, cursor: read.Params.Cursor}
}

func (c *conversation) cancelRequest(made *record, from line, key requestKey) {
	request, isOpen := c.open[key]
	if !isOpen {
		return
	}
	request.isCancelled = true
	c.open[key] = request
	made.call, made.tool, made.status = request.call, request.tool, StatusCancelled
	made.took = from.time.Sub(request.time).Microseconds()
}

func (c *conversation) closeRequest(made *record, from line, answer message) openRequest {
	key := requestKey{from.source != proxy.FromClient, wire.IDKey(answer.ID)}
	request, isOpen := c.open[key]
	delete(c.open, key)
	switch {
	case from.source == proxy.FromProxy:
		made.status = StatusRefused
	case request.isCancelled:
		made.status = StatusCancelled
	case answer.Error != nil || answer.Result != nil && answer.Result.IsError:
		made.status = StatusError
	default:
		made.status = StatusOK
	}
	if isOpen {
		made.call, made.method, made.tool = request.call, request.method, request.tool
		made.took = from.time.Sub(request.time).Microseconds()
	}
	return request
}
