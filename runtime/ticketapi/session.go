// Package ticketapi is how the app talks to a ticket server: over the wire, as an editor does.
package ticketapi

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/assets"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/launch"
	"mcpdesk/runtime/wire"
)

// silenceLimit is three of the ticket server's heartbeats. A stream that is quiet for longer is dead.
const silenceLimit = 80 * time.Second

// Target is a ticket server to reach.
type Target struct {
	wire.Target
	// Polling asks the server to leave reads off its records, which it does for an admin.
	Polling bool
}

// At is the server whose pages are at baseURL.
func At(baseURL string) Target { return Target{Target: wire.Target{URL: baseURL + "/mcp"}} }

// Child is a server of this program's own, over stdio, on the store in home.
func Child(program, home string) Target {
	return Target{Target: wire.Target{Command: program, Args: []string{"serve", "--stdio", "--home", home}, Env: launch.PlainEnvironment()}}
}

// Session is an open connection to a ticket server. Its errors are a *wire.Failure, a *ToolError, or a cancelled context's.
type Session struct {
	*client.Session
	Polling bool
}

// Connect shakes hands. The caller must Close the session.
func Connect(ctx context.Context, target Target) (Session, error) {
	session, err := client.Connect(ctx, target.Target)
	return Session{Session: session, Polling: target.Polling}, err
}

// Talk runs use in a session of its own, which may take as long as limit.
func Talk(ctx context.Context, target Target, limit time.Duration, use func(context.Context, Session) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	session, err := Connect(ctx, target)
	if err != nil {
		return err
	}
	defer session.Close()
	return use(ctx, session)
}

// Listen is Connect with the server's stream of events open. onEvent gets each one, in order.
// The session's connection ends when the stream does.
func Listen(ctx context.Context, target Target, onEvent func(json.RawMessage)) (Session, error) {
	onNotification := func(method string, params json.RawMessage) {
		var log struct{ Data json.RawMessage }
		if method == "notifications/message" && json.Unmarshal(params, &log) == nil {
			onEvent(log.Data)
		}
	}
	session, err := client.Open(ctx, target.Target, client.Options{Listen: true, SilenceLimit: silenceLimit, OnNotification: onNotification})
	return Session{Session: session, Polling: target.Polling}, err
}

// ToolError is a call that arrived, and that the tool itself turned down.
type ToolError struct {
	Tool   string `json:"-"`
	Reason string `json:"error"`
	Next   string `json:"next"`
	Status int    `json:"status"` // of a denial, as in HTTP
	Result string `json:"-"`      // all of it
}

// DenialStatus is Status.
func (e *ToolError) DenialStatus() int { return e.Status }

func (e *ToolError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s failed: %s %s", e.Tool, e.Reason, e.Next))
}

// Call runs a tool, and decodes its result. It goes by the result's own "ok".
func (s Session) Call(ctx context.Context, tool string, arguments, into any) error {
	params := client.Params{"name": tool}
	if arguments != nil {
		params["arguments"] = arguments
	}
	if s.Polling {
		params["_meta"] = client.Params{assets.PollingKey: true}
	}
	var raw json.RawMessage
	if err := s.Fetch(ctx, mcp.MethodToolsCall, params, &raw); err != nil {
		return err
	}
	result := client.ReadResult(raw)
	body := []byte(result.Structured)
	if body == nil {
		body = []byte(result.Text())
	}
	if refusal := refusalIn(tool, body, result.IsError); refusal != nil {
		return refusal
	}
	if err := json.Unmarshal(body, into); err != nil {
		return &ToolError{Tool: tool, Reason: "Its result has an unexpected shape: " + err.Error() + "."}
	}
	return nil
}

func refusalIn(tool string, body []byte, isError bool) *ToolError {
	verdict := struct {
		ToolError
		OK bool `json:"ok"`
	}{ToolError: ToolError{Tool: tool, Result: string(body)}}
	if json.Unmarshal(body, &verdict) == nil && verdict.OK && !isError {
		return nil
	}
	if verdict.Reason == "" {
		verdict.Reason = "Its result was " + wire.Excerpt(body) + "."
	}
	return &verdict.ToolError
}

// query is the arguments of run_query.
type query struct {
	Schema string `json:"schema"`
	Filter any    `json:"filter,omitempty"`
	Limit  int    `json:"limit"`
	Cursor string `json:"cursor,omitempty"`
}

type page[Row any] struct {
	Rows       []Row  `json:"rows"`
	NextCursor string `json:"next_cursor"`
}

// Rows reads a query's pages, until it has as many rows as most.
func Rows[Row any](ctx context.Context, s Session, schema string, filter any, most int) ([]Row, error) {
	rows := []Row{}
	wanted := query{Schema: schema, Filter: filter, Limit: min(most, PageSize)}
	for range most/PageSize + 1 {
		var found page[Row]
		if err := s.Call(ctx, "run_query", wanted, &found); err != nil {
			return nil, err
		}
		rows = append(rows, found.Rows...)
		if found.NextCursor == "" || len(rows) >= most {
			break
		}
		wanted.Cursor = found.NextCursor
	}
	return rows, nil
}
