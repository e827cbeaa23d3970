// Package toolbook remembers each server's tool definitions: what they cost, and how they have changed since they were accepted.
package toolbook

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"mcpdesk/app/state"
	"mcpdesk/ideconfig"
)

// Book has one file for each server's name. Any number of goroutines and processes may use it at once.
type Book struct {
	home state.Home

	mu     sync.Mutex
	cached map[string]cachedRecord // by the server's name

	// A diagnosis sees the same listing once for each editor, so the last one is kept, and the last page.
	last struct {
		sync.Mutex
		listing []json.RawMessage
		listed  map[string]listedTool
		server  string
		file    fs.FileInfo
		page    *page
	}
}

type cachedRecord struct {
	file   fs.FileInfo
	record Record
}

// New reads and writes nothing.
func New(home state.Home) *Book { return &Book{home: home, cached: map[string]cachedRecord{}} }

// Listing is a server's whole answer to one client's request for its tools.
type Listing struct {
	// Server is the entry's name, and Editor the id of the editor that has the entry.
	Server, Editor string
	// Launch is the filled-in command with its arguments, or the URL. Only a digest is stored.
	Launch []string
	// Variables are the entry's own variables or headers, or nil if they are not known. Only a digest is stored.
	Variables map[string]string
	// Capabilities are the names of those that the client declared, such as "roots".
	Capabilities []string
	// ByUs says that the client was MCP Desk's own, and not the editor.
	ByUs bool
	// Tools are the definitions from all pages, hidden tools included.
	Tools []json.RawMessage
	// Hide masks the entry's secrets. Without it, only what looks like a secret is masked.
	Hide func(string) string
	// Trusted accepts any change at once. It is for MCP Desk's own server, whose tools change with each release.
	Trusted bool
}

// ListingFor says whose tools are listed. The caller adds the tools, and what it knows of the client.
func ListingFor(filled ideconfig.Filled) Listing {
	server := filled.Server
	if upstream, isConnect := filled.Upstream(); isConnect {
		server = upstream
	}
	listing := Listing{Server: filled.Name, Editor: filled.File.Editor.ID, Launch: LaunchOf(server), Variables: server.Env}
	if server.Command == "" {
		listing.Variables = server.Headers
	}
	if listing.Variables == nil {
		listing.Variables = map[string]string{} // it is known that there are none
	}
	return listing
}

// LaunchOf is a Listing's Launch, for a server whose variables are filled in.
func LaunchOf(server ideconfig.Server) []string {
	if upstream, isConnect := server.Upstream(); isConnect {
		server = upstream
	}
	if server.Command == "" {
		return []string{strings.TrimSpace(server.URL)}
	}
	return slices.Concat([]string{server.Command}, server.Args)
}

// See remembers a listing, and gives its tools. They are right even with an error, which says that they were not stored.
// It waits for the file's lock only if the listing is news.
func (b *Book) See(listing Listing) ([]Tool, error) {
	listed := b.readToolsOnce(listing.Tools)
	var tools []Tool
	err := b.update(listing.Server, func(stored *page) {
		tools = stored.toolsOf(stored.see(listing, listed))
	})
	return tools, err
}

func (b *Book) readToolsOnce(definitions []json.RawMessage) map[string]listedTool {
	b.last.Lock()
	defer b.last.Unlock()
	if !slices.EqualFunc(b.last.listing, definitions, slices.Equal) {
		b.last.listing, b.last.listed = slices.Clone(definitions), readTools(definitions)
	}
	return b.last.listed
}

// Accept takes the server's tools as they were last listed, in every editor. It gives the changes that it accepted.
func (b *Book) Accept(server string) (accepted []Change, _ error) {
	err := b.update(server, func(stored *page) {
		accepted = stored.record().Changes
		stored.accept()
	})
	return accepted, err
}

// AcceptOnly is Accept for somebody who has read these changes. It accepts nothing if there are others by now.
func (b *Book) AcceptOnly(server string, read []Change) error {
	isSame := func(a, b Change) bool { return a.Tool == b.Tool && a.Diff == b.Diff }
	var areOutdated bool
	err := b.update(server, func(stored *page) {
		areOutdated = !slices.EqualFunc(stored.record().Changes, read, isSame)
		if !areOutdated {
			stored.accept()
		}
	})
	if err == nil && areOutdated {
		return errors.New("the tools have changed again: read the new changes, and then accept them")
	}
	return err
}

// Recall gives what is remembered of a server, which the caller must not alter. It reads the file again only if that has changed.
// A file that cannot be read counts as empty here, and See reports it.
func (b *Book) Recall(server string) Record {
	file, err := os.Stat(b.home.Path(fileName(server)))
	if err != nil {
		return Record{}
	}
	b.mu.Lock()
	known, isKnown := b.cached[server]
	b.mu.Unlock()
	if isKnown && ideconfig.IsUnchanged(known.file, file) {
		return known.record
	}
	stored, _ := b.readIfChanged(server)
	record := stored.record()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cached[server] = cachedRecord{file: file, record: record}
	return record
}

// readIfChanged is read, for a page that nobody may alter.
func (b *Book) readIfChanged(server string) (*page, error) {
	file, statErr := os.Stat(b.home.Path(fileName(server)))
	last := &b.last
	last.Lock()
	defer last.Unlock()
	if statErr == nil && last.server == server && ideconfig.IsUnchanged(last.file, file) {
		return last.page, nil
	}
	stored, err := b.read(server)
	if statErr == nil && err == nil {
		last.server, last.file, last.page = server, file, stored
	}
	return stored, err
}
