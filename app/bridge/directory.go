package bridge

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/jsonc"
)

// Directory lists the providers, and keeps which of them the user has allowed. It launches nothing.
type Directory struct {
	home       state.Home
	settings   state.Store
	files      *edits.Files
	extensions *extensionCache
}

// NewDirectory returns the Directory of a home folder.
func NewDirectory(home state.Home, settings state.Store, files *edits.Files) Directory {
	return Directory{home: home, settings: settings, files: files, extensions: &extensionCache{}}
}

// List reads the editors' files and extensions, with that project or else the chosen one.
func (d Directory) List(project string) (Providers, error) {
	project, err := d.settings.ProjectOrChosen(project)
	return d.ListIn(d.files.All(project)), err
}

// ListIn is List for files that have been read.
func (d Directory) ListIn(configs []ideconfig.Config) Providers {
	found := d.listExtensions()
	extensions := found.All
	for _, server := range servers.Gather(configs) {
		hasExtensionsName := slices.ContainsFunc(extensions, func(p Provider) bool { return p.isNamed(server.Name) })
		if p, isUsable := serverProvider(server); isUsable && !hasExtensionsName {
			found.All = append(found.All, p)
		}
	}
	allowed, err := d.readAllowed()
	if err != nil {
		found.Notes = append(found.Notes, "Nothing is allowed until this is fixed: "+err.Error())
	}
	for i, p := range found.All {
		found.All[i].Allowed = slices.Contains(allowed, p.consent)
	}
	return found
}

func (d Directory) listExtensions() Providers {
	extensions, notes := d.extensions.read(d.home.Host)
	found := Providers{All: []Provider{}, Notes: slices.Clone(notes)}
	for _, extension := range extensions {
		if strings.EqualFold(extension.ID, assets.CompanionID) {
			found.Companion = extension.Hosts
		}
		if isBridgeable(extension) {
			found.All = append(found.All, extensionProvider(extension))
		}
	}
	return found
}

// FindExtension finds an installed extension that has tools, by its id in any letter case.
func (d Directory) FindExtension(id string) (_ Provider, found bool) {
	for _, p := range d.listExtensions().All {
		if p.isNamed(id) {
			return p, true
		}
	}
	return Provider{}, false
}

// Allow lets the bridge start a provider and run its tools, or no longer.
func (d Directory) Allow(p Provider, allow bool) error {
	defer d.home.Changed.Send()
	return d.consentFile().Update(func(document *jsonc.Document) (*jsonc.Document, error) {
		allowed, err := d.allowedIn(document)
		if err != nil {
			return nil, err
		}
		allowed = slices.DeleteFunc(allowed, func(name string) bool { return name == p.consent })
		if allow {
			allowed = append(allowed, p.consent)
		}
		return document.Set(allowed, "allowed")
	})
}

func (d Directory) consentFile() state.File { return d.home.File("bridge.json") }

func (d Directory) readAllowed() ([]string, error) {
	document, err := d.consentFile().Read()
	if err != nil {
		return nil, err
	}
	return d.allowedIn(document)
}

func (d Directory) allowedIn(document *jsonc.Document) (allowed []string, _ error) {
	list := document.Get("allowed")
	if err := list.Decode(&allowed); err != nil {
		return nil, d.consentFile().Fault(list.ErrorAt(`"allowed" must be a list of names`))
	}
	return allowed, nil
}

// extensionCache reads the manifests again only when a folder of extensions has changed.
type extensionCache struct {
	mu          sync.Mutex
	fingerprint string
	extensions  []ideconfig.Extension
	notes       []string
}

func (c *extensionCache) read(host ideconfig.Host) ([]ideconfig.Extension, []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fingerprint := ""
	for _, folder := range host.ExtensionFolders() {
		for _, name := range []string{".", ".obsolete", "extensions.json"} {
			if info, err := os.Stat(filepath.Join(folder.Path, name)); err == nil {
				fingerprint += fmt.Sprint(folder, name, info.ModTime())
			}
		}
	}
	if fingerprint != c.fingerprint {
		c.fingerprint = fingerprint
		c.extensions, c.notes = host.Extensions()
	}
	return c.extensions, c.notes
}
