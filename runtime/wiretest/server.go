// Package wiretest is an MCP server for tests, which misbehaves as it is told. It shares no code with package wire.
package wiretest

import (
	"encoding/json"
	"io"
	"net/http"
	"sync"
)

// Results that a Server gives unless it is told otherwise.
const (
	Tools    = `{"tools":[{"name":"echo","inputSchema":{"type":"object"}}],"resultType":"complete","ttlMs":0,"cacheScope":"private"}`
	Greeting = `{"content":[{"type":"text","text":"hello"}],"resultType":"complete"}`

	agreement = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"mock","version":"1"}}`
	discovery = `{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},"resultType":"complete","ttlMs":0,"cacheScope":"private",` +
		`"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"mock","version":"1"}}}`
)

// Handlers answer messages, by their method. The key "GET" is for a request that opens a stream.
type Handlers map[string]func(Exchange)

// Server speaks Streamable HTTP, or stdio. It has one tool, echo.
type Server struct {
	On Handlers
	// Only2026 turns the handshake down, as a server does that speaks only the revision 2026-07-28.
	Only2026 bool

	mu    sync.Mutex
	heard []string
}

// Count is how many messages with that method have come.
func (s *Server) Count(method string) (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, heard := range s.heard {
		if heard == method {
			count++
		}
	}
	return count
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	exchange := Exchange{Method: r.Method, Response: w, Request: r, out: w}
	if r.Method == http.MethodPost {
		body, _ := io.ReadAll(r.Body)       // a body that is cut short has no method
		_ = json.Unmarshal(body, &exchange) // nor has one that is not JSON
	}
	s.answer(exchange)
}

// ServeStdio answers each line in turn. Its exchanges have no Response and no Request.
func (s *Server) ServeStdio(in io.Reader, out io.Writer) {
	messages := json.NewDecoder(in)
	for {
		exchange := Exchange{out: out}
		if err := messages.Decode(&exchange); err != nil {
			return
		}
		s.answer(exchange)
	}
}

func (s *Server) answer(e Exchange) {
	s.mu.Lock()
	s.heard = append(s.heard, e.Method)
	s.mu.Unlock()
	switch {
	case s.On[e.Method] != nil:
		s.On[e.Method](e)
	case e.Method == http.MethodGet || e.Method == http.MethodDelete:
		e.setStatus(http.StatusMethodNotAllowed)
	case e.ID == nil || e.Method == "" || e.Method == http.MethodPost:
		e.setStatus(http.StatusAccepted)
	case e.Method == "initialize" && s.Only2026:
		e.Refuse(http.StatusBadRequest, `{"code":-32022,"message":"Unsupported protocol version",`+
			`"data":{"supported":["2026-07-28"],"requested":"2025-11-25"}}`)
	case e.Method == "server/discover" && !s.Only2026:
		e.Refuse(http.StatusOK, `{"code":-32601,"message":"Method not found"}`)
	default:
		e.Reply(e.UsualResult())
	}
}
