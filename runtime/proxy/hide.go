package proxy

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wire"
)

// hider takes hidden tools out of the server's listings, and answers their calls itself.
type hider struct {
	Middle

	tracking sync.Mutex
	listings map[string]bool // the ids of the tools/list requests that await their reply

	writing   sync.Mutex
	output    io.Writer
	held      []byte // the start of a line that may be a listing
	isMidLine bool   // the client has the start of a line, and not yet its end
	refusals  []byte // wait for that end
}

// filterRequests returns what the server gets of a line of the client's.
func (h *hider) filterRequests(line []byte) []byte {
	mayConcernTools := bytes.Contains(line, []byte("tools")) || bytes.Contains(line, []byte(`\u`))
	if !mayConcernTools {
		return line
	}
	value := valueIn(line)
	messages := value.messages()
	var refusals [][]byte
	cuts := messages.cutsFor(func(message span) bool {
		refusal, isRefused := h.judge(message.parts())
		if refusal != nil {
			refusals = append(refusals, refusal)
		}
		return isRefused
	})
	if len(refusals) > 0 {
		h.refuse(refusals, value.isList())
	}
	if len(cuts) > 0 && len(cuts) == len(messages) {
		return nil
	}
	return without(line, cuts)
}

// judge notes a request for a listing. A refused message that has no id gets no answer.
func (h *hider) judge(message spans) (refusal []byte, isRefused bool) {
	id := message.named("id").raw()
	switch mcp.MCPMethod(message.named("method").text()) {
	case mcp.MethodToolsList:
		h.tracking.Lock()
		defer h.tracking.Unlock()
		h.listings[wire.IDKey(id)] = true
	case mcp.MethodToolsCall:
		tool := message.named("params").parts().named("name").text()
		isRefused = slices.Contains(h.Hidden, tool)
		if isRefused && len(id) > 0 {
			refusal = wire.NewError(id, wire.RPCError{Code: mcp.INVALID_PARAMS, Message: h.Refusal(tool)}).Raw
		}
	}
	return refusal, isRefused
}

func (h *hider) refuse(refusals [][]byte, asBatch bool) {
	line := bytes.Join(refusals, []byte(","))
	if asBatch {
		line = slices.Concat([]byte("["), line, []byte("]"))
	}
	line = append(line, '\n')
	h.Tap(FromProxy, line)

	h.writing.Lock()
	defer h.writing.Unlock()
	h.refusals = append(h.refusals, line...)
	_ = h.pass(nil) // a client that has left also ends our input
}

// Write takes the server's output. It holds a line back only while a listing is awaited.
func (h *hider) Write(chunk []byte) (int, error) {
	h.writing.Lock()
	defer h.writing.Unlock()
	for part := range bytes.Lines(chunk) {
		if err := h.pass(h.release(part)); err != nil {
			return 0, err
		}
	}
	return len(chunk), nil
}

// release takes a line or a part of one, and returns what can go to the client now.
func (h *hider) release(part []byte) []byte {
	if h.isMidLine || len(h.held) == 0 && !h.awaitsListing() {
		return part
	}
	h.held = append(h.held, part...)
	if !endsLine(part) && len(h.held) <= wire.MaxMessageBytes {
		return nil
	}
	return h.releaseHeld()
}

func (h *hider) releaseHeld() []byte {
	line := h.held
	h.held = nil
	var cuts spans
	for _, message := range valueIn(line).messages() {
		if members := message.parts(); h.answersListing(members) {
			cuts = append(cuts, members.named("result").parts().named("tools").parts().cutsFor(h.isHidden)...)
		}
	}
	return without(line, cuts)
}

func (h *hider) isHidden(tool span) bool {
	return slices.Contains(h.Hidden, tool.parts().named("name").text())
}

func (h *hider) awaitsListing() bool {
	h.tracking.Lock()
	defer h.tracking.Unlock()
	return len(h.listings) > 0
}

func (h *hider) answersListing(message spans) bool {
	if message.named("method").text() != "" {
		return false // the server numbers its own requests
	}
	id := wire.IDKey(message.named("id").raw())
	h.tracking.Lock()
	defer h.tracking.Unlock()
	defer delete(h.listings, id)
	return h.listings[id]
}

// pass writes the server's bytes, and then the refusals if they would not land inside a line.
func (h *hider) pass(part []byte) error {
	if len(part) > 0 {
		h.isMidLine = !endsLine(part)
		if _, err := h.output.Write(part); err != nil {
			return err
		}
	}
	if h.isMidLine || len(h.refusals) == 0 {
		return nil
	}
	_, err := h.output.Write(h.refusals)
	h.refusals = nil
	return err
}

// flush passes on a last line that has no newline. A write that is still under way is left to finish it.
func (h *hider) flush() {
	if h.writing.TryLock() {
		defer h.writing.Unlock()
		_ = h.pass(h.releaseHeld()) // the client may have left
	}
}

func endsLine(part []byte) bool { return bytes.HasSuffix(part, []byte("\n")) }
