package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

// maxMessageBytes bounds one incoming message, on every transport.
const maxMessageBytes = 4 << 20

// envelope is what a transport needs to know of a message.
type envelope struct {
	Method mcp.MCPMethod `json:"method"`
	Params struct {
		Meta *mcp.Meta `json:"_meta"`
	} `json:"params"`
}

// rejection is the answer to a message that never reaches the protocol server.
type rejection struct {
	status int // for HTTP
	reply  mcp.JSONRPCError
}

// trimMessage also drops the byte order mark with which PowerShell starts its output.
func trimMessage(message []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(message, []byte("\ufeff")))
}

// screen rejects anything but a single JSON-RPC message, and says why. mcp-go would say only "Parse error".
func screen(message []byte) (read envelope, _ *rejection) {
	reject := func(status, code int, text string) (envelope, *rejection) {
		return envelope{}, &rejection{status, mcp.NewJSONRPCError(leadingID(message), code, text, nil)}
	}
	const example = `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{}}`
	if len(message) > maxMessageBytes {
		return reject(http.StatusRequestEntityTooLarge, mcp.INVALID_REQUEST,
			fmt.Sprintf("The message exceeds the limit of %d MiB. Send a smaller one.", maxMessageBytes>>20))
	}
	message = trimMessage(message)
	err := json.Unmarshal(message, &read)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return reject(http.StatusBadRequest, mcp.PARSE_ERROR,
			fmt.Sprintf("The message is not valid JSON: %v, at byte %d. Send one such as %s.", syntax, syntax.Offset, example))
	}
	if message[0] == '[' {
		return reject(http.StatusBadRequest, mcp.INVALID_REQUEST, "Batches are not served. Send each message on its own.")
	}
	if err != nil || message[0] != '{' {
		return reject(http.StatusBadRequest, mcp.INVALID_REQUEST,
			"The message must be an object, its method a string, and its params and their _meta objects. "+
				"Send one such as "+example+".")
	}
	return read, nil
}

// leadingID finds the id in the start of a message, so that its sender is not left waiting.
func leadingID(start []byte) (id mcp.RequestId) {
	decoder := json.NewDecoder(bytes.NewReader(start))
	if _, err := decoder.Token(); err != nil { // the opening brace
		return id
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			break
		}
		if key == "id" {
			_ = decoder.Decode(&id) // an unreadable id is answered as null
			break
		}
		var skipped json.RawMessage
		if err := decoder.Decode(&skipped); err != nil {
			break
		}
	}
	return id
}
