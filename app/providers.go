package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mcpdesk/app/relay"
	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/jsonc"
)

// Providers is all that the bridge could offer.
type Providers struct {
	All []Provider `json:"providers"`
	// Notes say what was skipped.
	Notes []string `json:"notes,omitempty"`
	// Companion names the editors that have the companion extension.
	Companion []string `json:"-"`
}

// Provider is an extension that has tools, or a server in an editor's file. It holds nothing secret.
type Provider struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind"`
	Name    string   `json:"name,omitempty"`
	Editors []string `json:"editors"`
	Allowed bool     `json:"allowed"`
	// Tools are an extension's, and Target is a server's command line or URL.
	Tools  []string `json:"tools,omitempty"`
	Target string   `json:"target,omitempty"`

	// consent is what allowing it stores. A project's server is allowed for that project alone: another may bring one of the same name.
	consent   string
	entry     ideconfig.Entry
	extension ideconfig.Extension
}

// IsExtension tells an extension from a server.
func (p Provider) IsExtension() bool { return p.Kind == relay.ExtensionKind }

func (p Provider) isNamed(name string) bool {
	return p.ID == name || p.IsExtension() && strings.EqualFold(p.ID, name)
}

func (a *App) bridgeFile() stateFile {
	return stateFile{path: filepath.Join(a.home, "bridge.json"), version: 1}
}

func (a *App) allowedIn(document *jsonc.Document) (allowed []string, _ error) {
	if list := document.Get("allowed"); list.Decode(&allowed) != nil {
		return nil, a.bridgeFile().fault(list.ErrorAt(`"allowed" must be a list of names`))
	}
	return allowed, nil
}

// Allow lets the bridge start a provider and run its tools, or no longer.
func (a *App) Allow(p Provider, allow bool) error {
	defer a.changed()
	return a.bridgeFile().update(func(document *jsonc.Document) (*jsonc.Document, error) {
		allowed, err := a.allowedIn(document)
		if err != nil {
			return nil, err
		}
		if allowed = slices.DeleteFunc(allowed, func(name string) bool { return name == p.consent }); allow {
			allowed = append(allowed, p.consent)
		}
		return document.Set(allowed, "allowed")
	})
}

// Providers reads the editors' files and extensions, with the scope's project or else the chosen one. It launches nothing.
func (a *App) Providers(project string) (Providers, error) {
	project, err := a.projectOrChosen(project)
	return a.providersIn(a.readConfigs(project)), err
}

func (a *App) providersIn(configs []ideconfig.Config) (found Providers) {
	extensions, notes := a.extensions.read(a.host)
	found.All, found.Notes = []Provider{}, slices.Clone(notes)
	for _, extension := range extensions {
		if strings.EqualFold(extension.ID, assets.CompanionID) {
			found.Companion = extension.Hosts
		}
		// Copilot's tools are the editor's own, its terminal among them.
		if id := strings.ToLower(extension.ID); len(extension.Tools) > 0 && !strings.HasPrefix(id, "github.copilot") && !strings.HasPrefix(id, "vscode.") {
			p := Provider{ID: extension.ID, Kind: relay.ExtensionKind, Name: extension.Name, Editors: extension.Hosts, consent: id, extension: extension}
			for _, tool := range extension.Tools {
				p.Tools = append(p.Tools, tool.Name)
			}
			found.All = append(found.All, p)
		}
	}
	found.All = append(found.All, serverProviders(configs, found.All)...)
	document, err := a.bridgeFile().read()
	var allowed []string
	if err == nil {
		allowed, err = a.allowedIn(document)
	}
	if err != nil {
		found.Notes = append(found.Notes, "Nothing is allowed until this is mended: "+err.Error())
	}
	for i, p := range found.All {
		found.All[i].Allowed = slices.Contains(allowed, p.consent)
	}
	return found
}

// serverProviders takes a name's entry that is in force, and otherwise the first editor's.
func serverProviders(configs []ideconfig.Config, extensions []Provider) (servers []Provider) {
	position := map[string]int{}
	for _, config := range configs {
		for _, entry := range config.Entries {
			isUsable := checkHasTarget(entry) == nil && !entry.Disabled && entry.InForce()
			hasExtensionsName := slices.ContainsFunc(extensions, func(p Provider) bool { return p.isNamed(entry.Name) })
			if !isUsable || isBridge(entry) || hasExtensionsName {
				continue
			}
			i, known := position[entry.Name]
			if !known {
				i, position[entry.Name], servers = len(servers), len(servers), append(servers, Provider{ID: entry.Name, Kind: relay.ServerKind})
			}
			p := &servers[i]
			if !known {
				p.entry, p.Target, p.consent = entry, entry.Summary(), entry.Name
				if entry.Project() != "" {
					p.consent += " in " + entry.Project()
				}
			}
			if !slices.Contains(p.Editors, entry.File.Editor.Name) {
				p.Editors = append(p.Editors, entry.File.Editor.Name)
			}
		}
	}
	return servers
}

// isBridge goes by the entry. One in disguise refuses to start, or is known by its handshake.
func isBridge(entry ideconfig.Entry) bool {
	return entry.Name == assets.BridgeName || entry.RunsMCPDesk() && slices.Contains(entry.Args, "bridge")
}

// extensionCache reads the manifests again only when a folder of extensions has changed.
type extensionCache struct {
	mu         sync.Mutex
	signs      string
	extensions []ideconfig.Extension
	notes      []string
}

func (c *extensionCache) read(host ideconfig.Host) ([]ideconfig.Extension, []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	signs := ""
	for _, folder := range host.ExtensionFolders() {
		for _, name := range []string{".", ".obsolete", "extensions.json"} {
			if info, err := os.Stat(filepath.Join(folder[1], name)); err == nil {
				signs += fmt.Sprint(folder, name, info.ModTime())
			}
		}
	}
	if signs != c.signs {
		c.signs = signs
		c.extensions, c.notes = host.Extensions()
	}
	return c.extensions, c.notes
}
