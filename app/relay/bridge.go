package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"mcpdesk/diagnose/probe"
)

// The kinds of Provider.
const (
	ExtensionKind = "extension"
	ServerKind    = "mcp-server"
)

// Provider is something that has tools: an editor's extension, or an MCP server from an editor's file.
type Provider struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind"`
	Name    string   `json:"name,omitempty"`
	Editors []string `json:"editors"`
	Allowed bool     `json:"allowed"`

	// Declared is an extension's tools. A server must be asked for its own.
	Declared []probe.Listing `json:"-"`
	// Open starts a server, and Hide masks its secrets. Revision changes when its entry does.
	Open     func(context.Context, probe.Options) (*probe.Session, error) `json:"-"`
	Hide     func(string) string                                          `json:"-"`
	Revision string                                                       `json:"-"`
}

// Bridge offers providers' tools to any client. Its exported fields are set before it serves.
type Bridge struct {
	// Providers lists them as they are now, with notes on what was skipped.
	Providers func() ([]Provider, []string)
	Windows   Windows
	Timeout   time.Duration // of one call
	Log       *slog.Logger
	// Trace sees the bridge's own messages. It may be nil.
	Trace func(sent bool, message json.RawMessage)

	mu        sync.Mutex
	providers []Provider
	notes     []string
	lookedAt  time.Time
	children  map[string]*child
	ending    sync.WaitGroup
	schemas   sync.Map // a schema's text → *probe.Schema, nil if it cannot be compiled
}

// The codes of a Fault.
const (
	connRefused    = "CONN_REFUSED"
	invalidParams  = "INVALID_PARAMS"
	toolNotFound   = "TOOL_NOT_FOUND"
	authFailed     = "AUTH_FAILED"
	notAllowed     = "NOT_ALLOWED"
	timedOut       = "TIMEOUT"
	cancelled      = "CANCELLED"
	toolFailed     = "TOOL_FAILED"
	providerFailed = "PROVIDER_FAILED"
)

// fault is the error of an answer.
type fault struct {
	Code    string  `json:"code"`
	Message string  `json:"message"`
	Details details `json:"details"`
}

type details struct {
	Next   string          `json:"next,omitempty"`
	Cause  string          `json:"cause,omitempty"` // as Diagnose names it
	Schema json.RawMessage `json:"schema,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
}

func (f *fault) Error() string { return strings.TrimSpace(f.Message + " " + f.Details.Next) }

func faultf(code, next, format string, args ...any) *fault {
	return &fault{Code: code, Message: fmt.Sprintf(format, args...), Details: details{Next: next}}
}

// look reads the providers at most once a second, and ends each server that is no longer allowed or has changed.
func (b *Bridge) look() ([]Provider, []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.lookedAt) < time.Second {
		return b.providers, b.notes
	}
	b.providers, b.notes = b.Providers()
	b.lookedAt = time.Now()
	for id, running := range b.children {
		if !slices.ContainsFunc(b.providers, func(p Provider) bool { return p.ID == id && p.Allowed && p.Revision == running.revision }) {
			b.drop(id, running)
		}
	}
	return b.providers, b.notes
}

// find takes the longest provider that starts a toolId, since an entry's name may have a slash.
func (b *Bridge) find(ctx context.Context, toolID string) (found Provider, _ probe.Listing, _ *fault) {
	const list = "Call list_providers for the toolIds."
	providers, _ := b.look()
	name := ""
	for _, p := range providers {
		if len(toolID) > len(p.ID) && toolID[len(p.ID)] == '/' && len(p.ID) > len(found.ID) &&
			(toolID[:len(p.ID)] == p.ID || p.Kind == ExtensionKind && strings.EqualFold(toolID[:len(p.ID)], p.ID)) {
			found, name = p, toolID[len(p.ID)+1:]
		}
	}
	if !strings.Contains(toolID, "/") {
		return found, probe.Listing{}, faultf(invalidParams, list, "A toolId is provider/tool, and %.200q is not.", toolID)
	} else if found.ID == "" {
		return found, probe.Listing{}, faultf(toolNotFound, list, "No provider has %.200q.", toolID)
	}
	for _, again := range []bool{false, true} { // a server may have added it since it was asked
		tools, failed := b.toolsOf(ctx, found, again)
		if failed != nil {
			return found, probe.Listing{}, failed
		}
		if i := slices.IndexFunc(tools, func(tool probe.Listing) bool { return tool.Name == name }); i >= 0 {
			return found, tools[i], nil
		}
	}
	return found, probe.Listing{}, faultf(toolNotFound, list, "%s has no tool %.200q.", found.ID, name)
}

func forbidden(p Provider) *fault {
	return faultf(notAllowed, fmt.Sprintf("Ask the user to allow it on MCP Desk's Servers page, or to start the bridge with --allow %q.", p.ID), "The user has not allowed %s.", p.ID)
}

// execute returns the tool's own result. The remark says if its params could not be checked.
func (b *Bridge) execute(ctx context.Context, p Provider, tool probe.Listing, params json.RawMessage) (_ json.RawMessage, remark string, _ *fault) {
	if !p.Allowed {
		return nil, "", forbidden(p)
	}
	cached, isKnown := b.schemas.Load(tool.InputSchema)
	if !isKnown {
		cached, _ = probe.CompileSchema(tool.InputSchema) // the remark tells
		b.schemas.Store(tool.InputSchema, cached)
	}
	if schema := cached.(*probe.Schema); schema == nil {
		remark = "The params were not checked: the tool's schema cannot be compiled."
	} else if breach := schema.Breach(params); breach != "" {
		return nil, "", &fault{invalidParams, "The params break the tool's schema: " + breach + ".", details{Next: "Correct them, and call again.", Schema: json.RawMessage(tool.InputSchema)}}
	}
	call := b.callServer
	if p.Kind == ExtensionKind {
		call = b.Windows.call
	}
	result, failed := call(ctx, p, tool.Name, params)
	return result, remark, failed
}

// late is the fault of a call whose context has ended.
func late(ctx context.Context, p Provider) *fault {
	if errors.Is(ctx.Err(), context.Canceled) {
		return faultf(cancelled, "", "The call was cancelled.")
	}
	next := "It may still have been carried out. Check before you call again, or start the bridge with a longer --timeout."
	if p.Kind == ExtensionKind {
		next = "The editor may be waiting for the user to answer a dialog, and runs the tool if they agree. " + next
	}
	return faultf(timedOut, next, "%s did not answer in time.", p.ID)
}
