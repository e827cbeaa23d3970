// Package workbench calls and tests any server: one in an editor's file, one that is typed, or an extension's tools.
package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mcpdesk/app/bridge"
	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/app/toolbook"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
)

// Service finds servers, and reads and writes the suites that test them.
type Service struct {
	Home      state.Home
	Program   state.Program
	Settings  state.Store
	Servers   servers.Service
	Providers bridge.Directory
	Traffic   traffic.Service
	// BuiltIn is how to reach the server that is meant when none is named.
	BuiltIn func(context.Context) (wire.Target, error)
	// IsBuiltIn reports whether an entry is that server's.
	IsBuiltIn func(context.Context, ideconfig.Entry) bool
	Toolbook  *toolbook.Book
}

// Selector names any server: by an entry's name, by a URL in Name, or as typed. The zero value is the built-in one.
type Selector struct {
	edits.Scope
	Name string
	Spec servers.Spec
	// Folder is where a typed command starts. By default that is our own.
	Folder string
	// Wait lets a URL take that long to start answering.
	Wait time.Duration
	// Modern speaks the 2026 revision even to a server that would take a handshake.
	Modern bool
}

// IsZero reports whether no server is named.
func (s Selector) IsZero() bool {
	return s.Name == "" && !s.Spec.HasTarget()
}

// Target is a server that has been found, and not yet launched or called.
type Target struct {
	// Label says which it is, with no secret.
	Label string
	// Remark says which entry was taken, if there was a choice.
	Remark string
	// Options say which tools the entry hides.
	Options ideconfig.Options

	server client.Server
	entry  ideconfig.Server
	folder string // the selector's
	// book is nil unless the tools are remembered.
	book    *toolbook.Book
	listing toolbook.Listing
}

// Reached is how the server is launched or called.
func (t Target) Reached() client.Server { return t.server }

// Find launches nothing. Naming a server is consent to launch it.
func (s Service) Find(ctx context.Context, selector Selector) (Target, error) {
	if strings.Contains(selector.Name, "://") && selector.Spec.URL == "" {
		selector.Spec.URL = selector.Name
		selector.Name = ""
	}
	var err error
	if selector.Project, err = s.Settings.ProjectOrChosen(selector.Project); err != nil {
		return Target{}, err
	}
	target, err := s.find(ctx, selector)
	target.server.Wait, target.server.Modern = selector.Wait, selector.Modern
	return target, err
}

func (s Service) find(ctx context.Context, selector Selector) (Target, error) {
	var entry ideconfig.Entry
	var err error
	switch {
	case selector.Spec.HasTarget() && selector.Name != "":
		err = usage.Errorf("give the server in one way: by its name, by its URL or by its command")
	case selector.Spec.HasTarget():
		entry, err = selector.Spec.Entry()
		entry.Cwd = selector.Folder
	case selector.Name == "":
		return s.builtIn(ctx, selector.Spec)
	default:
		return s.findByName(ctx, selector)
	}
	if err != nil {
		return Target{}, err
	}
	return targetOf(s.Home.NewShell(ctx).Host, entry, selector)
}

func (s Service) findByName(ctx context.Context, selector Selector) (Target, error) {
	if extension, found := s.Providers.FindExtension(selector.Name); found {
		return s.extension(extension.ID)
	}
	server, err := s.Servers.Find(selector.Scope, selector.Name)
	if selector.Name == assets.ServerName && errors.Is(err, servers.ErrNotRegistered) {
		return s.builtIn(ctx, selector.Spec)
	}
	if err != nil {
		return Target{}, err
	}
	entry := server.Preferred()
	target, err := s.registeredTarget(ctx, s.Home.NewShell(ctx).Host, entry, selector)
	if server.Differs() {
		target.Remark = fmt.Sprintf("Using %s's entry, in %s. Choose another with --editor.", entry.File.Editor.Name, entry.File.Path)
	}
	return target, err
}

func targetOf(host ideconfig.Host, entry ideconfig.Entry, selector Selector) (Target, error) {
	if err := cmp.Or(servers.CheckHasTarget(entry), selector.Spec.AddTo(&entry)); err != nil {
		return Target{}, err
	}
	server, err := client.ServerOfEntry(host, entry, selector.Project)
	return Target{Label: cmp.Or(entry.Name, entry.Summary()), server: server, entry: entry.Server, folder: selector.Folder}, err
}

// builtIn gives the built-in server the variables or headers that were typed.
func (s Service) builtIn(ctx context.Context, extras servers.Spec) (Target, error) {
	target, err := s.BuiltIn(ctx)
	if err != nil {
		return Target{}, err
	}
	given := ideconfig.Entry{Server: ideconfig.Server{Command: target.Command, Headers: target.Headers}}
	if err := extras.AddTo(&given); err != nil {
		return Target{}, err
	}
	target.Headers = given.Headers
	for name, value := range given.Env {
		target.Env = append(target.Env, name+"="+value)
	}
	return namedTarget(assets.ServerName, target), nil
}

// extension reaches an extension's tools as a server's, through a bridge that serves only them.
func (s Service) extension(id string) (Target, error) {
	program, err := s.Program.Running()
	args := []string{"bridge", "--" + bridge.ExtensionFlag + "=" + id, "--home", s.Home.Dir}
	return namedTarget(id, wire.Target{Command: program, Args: args}), err
}

func namedTarget(name string, target wire.Target) Target {
	return Target{Label: name, server: client.ServerAt(target), entry: ideconfig.Server{Name: name}}
}
