package bridge

import (
	"fmt"
	"slices"
	"strings"

	"mcpdesk/app/servers"
	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
)

// The kinds of Provider.
const (
	extensionKind = "extension"
	serverKind    = "mcp-server"
)

// Providers is all that the bridge could offer.
type Providers struct {
	All []Provider `json:"providers"`
	// Notes say what was skipped.
	Notes []string `json:"notes,omitempty"`
	// Companion names the editors that have the companion extension.
	Companion []string `json:"-"`
}

// Provider is an extension that has tools, or a server in an editor's file. Its JSON holds nothing secret.
type Provider struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind"`
	Name    string   `json:"name,omitempty"`
	Editors []string `json:"editors"`
	Allowed bool     `json:"allowed"`
	// Tools are an extension's, and Target is a server's command line or URL.
	Tools  []string `json:"tools,omitempty"`
	Target string   `json:"target,omitempty"`

	// consent is what allowing it stores.
	consent string
	// entry is a server's. It must be asked for its tools.
	entry ideconfig.Entry
	// declared is the tools in an extension's manifest.
	declared []client.Tool
}

// IsExtension tells an extension from a server.
func (p Provider) IsExtension() bool { return p.Kind == extensionKind }

func (p Provider) isNamed(name string) bool {
	return p.ID == name || p.IsExtension() && strings.EqualFold(p.ID, name)
}

// revision changes when a server's entry does.
func (p Provider) revision() string { return fmt.Sprint(p.entry.Server, p.entry.Cwd, p.entry.EnvFile) }

// isBridgeable leaves out Copilot's tools, which are the editor's own, its terminal among them.
func isBridgeable(extension ideconfig.Extension) bool {
	id := strings.ToLower(extension.ID)
	return len(extension.Tools) > 0 && !strings.HasPrefix(id, "github.copilot") && !strings.HasPrefix(id, "vscode.")
}

func extensionProvider(extension ideconfig.Extension) Provider {
	p := Provider{ID: extension.ID, Kind: extensionKind, Name: extension.Name, Editors: extension.Hosts, consent: strings.ToLower(extension.ID)}
	for _, tool := range extension.Tools {
		p.Tools = append(p.Tools, tool.Name)
		p.declared = append(p.declared, client.Tool{Name: tool.Name, Description: tool.ModelDescription, InputSchema: string(tool.InputSchema)})
	}
	return p
}

// serverProvider takes the first entry that is usable, if the server has one.
func serverProvider(server servers.Server) (_ Provider, isUsable bool) {
	usable := slices.DeleteFunc(server.Usable(), isBridge)
	if len(usable) == 0 {
		return Provider{}, false
	}
	entry := usable[0]
	p := Provider{ID: server.Name, Kind: serverKind, Target: entry.Summary(), entry: entry, consent: server.Name}
	if entry.Project() != "" {
		p.consent += " in " + entry.Project() // another project may bring a server of the same name
	}
	for _, entry := range usable {
		if !slices.Contains(p.Editors, entry.File.Editor.Name) {
			p.Editors = append(p.Editors, entry.File.Editor.Name)
		}
	}
	return p, true
}

// isBridge goes by the entry. One in disguise refuses to start, or is known by its handshake.
func isBridge(entry ideconfig.Entry) bool {
	return entry.Name == assets.BridgeName || entry.RunsMCPDesk() && slices.Contains(entry.Args, "bridge")
}
