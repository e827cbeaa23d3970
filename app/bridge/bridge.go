// Package bridge is an MCP server through which any client reaches the tools of editors' extensions and of other servers.
package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"mcpdesk/app/traffic"
	"mcpdesk/runtime/client"
)

const (
	// DefaultPort is where the bridge listens, unless it is told otherwise.
	DefaultPort = 3000
	// ExtensionFlag makes the bridge command serve one extension's tools under their own names.
	ExtensionFlag = "extension"

	// insideBridge is set for each server that the bridge starts.
	insideBridge = "MCPDESK_IN_BRIDGE"
)

// Options is how a bridge is to run.
type Options struct {
	Project string
	// Allow names providers for this run, beyond those that the user has allowed for good.
	Allow []string
	// Timeout is for one call.
	Timeout time.Duration
	Tracing traffic.Tracing
	Log     *slog.Logger
}

// Bridge offers providers' tools to any client.
type Bridge struct {
	directory Directory
	options   Options
	windows   windowFolder
	children  *children
	// schemas maps a schema's text to a *client.Schema, which is nil if it cannot be compiled.
	schemas sync.Map

	mu        sync.Mutex
	providers Providers
	listedAt  time.Time
}

// New readies a bridge. It starts nothing.
func New(directory Directory, options Options) (*Bridge, error) {
	if os.Getenv(insideBridge) != "" {
		return nil, errors.New("a bridge has started this one, and the bridge never bridges itself")
	}
	providers, err := directory.List(options.Project)
	if err := cmp.Or(err, options.Tracing.Check()); err != nil {
		return nil, err
	}
	for _, name := range options.Allow {
		if !slices.ContainsFunc(providers.All, func(p Provider) bool { return p.isNamed(name) }) {
			options.Log.Warn("no provider has the name that --allow gives: see `mcpdesk tools`", "name", name)
		}
	}
	for _, note := range providers.Notes {
		options.Log.Warn(note)
	}
	b := &Bridge{directory: directory, options: options, windows: windowFolderOf(directory.home)}
	b.children = &children{options: options, serverOf: b.serverOf, running: map[string]*child{}}
	return b, nil
}

// serverOf fills a provider's entry in, as its editor would.
func (b *Bridge) serverOf(ctx context.Context, p Provider) (client.Server, error) {
	entry := p.entry
	if entry.Command != "" {
		entry.Env = map[string]string{}
		maps.Copy(entry.Env, p.entry.Env)
		entry.Env[insideBridge] = "1"
	}
	project, _ := b.directory.settings.ProjectOrChosen(b.options.Project) // New has checked it
	host := b.directory.home.NewShell(ctx).Host
	host.SkipsProjectVariables = entry.Project() == "" // consent to the user's server is none to a project's variables
	return client.ServerOfEntry(host, entry, project)
}

// currentProviders reads them at most once a second, and ends each server that is no longer allowed or has changed.
func (b *Bridge) currentProviders() Providers {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.listedAt) < time.Second {
		return b.providers
	}
	b.providers, _ = b.directory.List(b.options.Project) // a folder that has gone has no servers
	b.listedAt = time.Now()
	for i, p := range b.providers.All {
		b.providers.All[i].Allowed = p.Allowed || slices.ContainsFunc(b.options.Allow, p.isNamed)
	}
	b.children.keepOnly(b.providers.All)
	return b.providers
}

const listThem = "Call list_providers for the toolIds."

// findProvider takes the longest provider that starts a toolId, since an entry's name may have a slash.
func (b *Bridge) findProvider(toolID string) (found Provider, toolName string, _ *fault) {
	if !strings.Contains(toolID, "/") {
		return found, "", faultf(invalidParams, "A toolId is provider/tool, and %.200q is not.", toolID).withNext(listThem)
	}
	for _, p := range b.currentProviders().All {
		end := len(p.ID)
		startsToolID := end < len(toolID) && toolID[end] == '/' && p.isNamed(toolID[:end])
		if startsToolID && end > len(found.ID) {
			found, toolName = p, toolID[end+1:]
		}
	}
	if found.ID == "" {
		return found, "", faultf(toolNotFound, "No provider has %.200q.", toolID).withNext(listThem)
	}
	return found, toolName, nil
}

func (b *Bridge) findTool(ctx context.Context, toolID string) (Provider, client.Tool, *fault) {
	p, name, failed := b.findProvider(strings.TrimSpace(toolID))
	if failed != nil {
		return p, client.Tool{}, failed
	}
	for _, askAgain := range []bool{false, true} { // a server may have added it since it was asked
		tools, failed := b.toolsOf(ctx, p, askAgain)
		if failed != nil {
			return p, client.Tool{}, failed
		}
		if i := slices.IndexFunc(tools, func(tool client.Tool) bool { return tool.Name == name }); i >= 0 {
			return p, tools[i], nil
		}
	}
	return p, client.Tool{}, faultf(toolNotFound, "%s has no tool %.200q.", p.ID, name).withNext(listThem)
}

func (b *Bridge) toolsOf(ctx context.Context, p Provider, askAgain bool) ([]client.Tool, *fault) {
	if p.IsExtension() {
		return p.declared, nil
	}
	return b.children.tools(ctx, p, askAgain)
}

// execute returns the tool's own result. The remark says if its params could not be checked.
func (b *Bridge) execute(ctx context.Context, p Provider, tool client.Tool, params json.RawMessage) (_ json.RawMessage, remark string, _ *fault) {
	if !p.Allowed {
		return nil, "", notAllowedFault(p)
	}
	if schema := b.schemaOf(tool); schema == nil {
		remark = "The params were not checked: the tool's schema cannot be compiled."
	} else if breach := schema.Breach(params); breach != "" {
		failed := faultf(invalidParams, "The params break the tool's schema: %s.", breach).withNext("Correct them, and call again.")
		failed.Details.Schema = json.RawMessage(tool.InputSchema)
		return nil, "", failed
	}
	if p.IsExtension() {
		result, failed := b.windows.call(ctx, p, tool.Name, params)
		return result, remark, failed
	}
	result, failed := b.children.call(ctx, p, tool, params)
	return result, remark, failed
}

// schemaOf is nil for a schema that cannot be compiled.
func (b *Bridge) schemaOf(tool client.Tool) *client.Schema {
	if known, isKnown := b.schemas.Load(tool.InputSchema); isKnown {
		return known.(*client.Schema)
	}
	schema, _ := client.CompileSchema(tool.InputSchema) // execute tells
	b.schemas.Store(tool.InputSchema, schema)
	return schema
}
