//go:build cgo

package ui

import (
	"context"
	"fmt"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/traffic"
	"mcpdesk/runtime/proxy"
)

// notesServer is a real MCP server on loopback, which Cursor has as "notes". Its tools are all destructive.
type notesServer struct {
	*server.MCPServer
	url   string
	calls atomic.Int32
}

func addNotesServer(t *testing.T, user apptest.User) *notesServer {
	notes := &notesServer{MCPServer: server.NewMCPServer("notes", "1")}
	notes.offer("erase", "Erases a note.")
	listener := httptest.NewServer(server.NewStreamableHTTPServer(notes.MCPServer, server.WithDisableStreaming(true)))
	t.Cleanup(listener.Close)
	notes.url = listener.URL + "/mcp"
	user.Write(apptest.CursorFile, notes.entry())
	return notes
}

func (n *notesServer) entry() string {
	return fmt.Sprintf(`{"mcpServers": {"notes": {"url": %q}}}`, n.url)
}

func (n *notesServer) offer(name, description string) {
	n.AddTool(mcp.NewTool(name, mcp.WithDescription(description)), func(_ context.Context, call mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		n.calls.Add(1)
		return mcp.NewToolResultText("Erased " + call.GetString("note", "nothing")), nil
	})
}

// recordedSession plays both sides of a session between Cursor and the server "notes".
type recordedSession struct {
	*traffic.Recorder
	lastID int
}

func recordSession(user apptest.User) *recordedSession {
	recording := traffic.Recording{Server: "notes", Editors: []string{"cursor"}, Command: []string{"run-notes"}, Env: []string{"COLOUR=teal"}}
	return &recordedSession{Recorder: user.Traffic.Record(recording)}
}

func (s *recordedSession) ask(tool string) {
	s.lastID++
	const request = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":{"note":"n%[1]d"}}}` + "\n"
	s.Tap(proxy.FromClient, fmt.Appendf(nil, request, s.lastID, tool))
}

func (s *recordedSession) answer(result string) {
	s.Tap(proxy.FromServer, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"result":%s}`+"\n", s.lastID, result))
}

func (s *recordedSession) call(tool, result string) {
	s.ask(tool)
	s.answer(result)
}
