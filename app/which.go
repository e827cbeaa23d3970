package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
)

// Which names any server: by an entry's name, by a URL in Name, or as typed. The zero value is the probe target.
type Which struct {
	Scope
	Name  string
	Typed Typed
	// Listed, if set, is the very entry that is meant.
	Listed *ListedServer
	// Wait lets a URL take that long to start listening.
	Wait time.Duration
}

// IsZero reports whether no server is named.
func (w Which) IsZero() bool {
	return w.Name == "" && w.Listed == nil && !w.Typed.HasTarget()
}

// Reachable is a server that has been found, and not yet launched or called.
type Reachable struct {
	// Label says which it is, with no secret. Remark says which entry was taken, if there was a choice.
	Label, Remark string

	launcher diagnose.Launcher
	name     string // of its entry
	server   ideconfig.Server
	wait     time.Duration
}

// Find launches nothing. Naming a server is consent to launch it.
func (a *App) Find(ctx context.Context, which Which) (*Reachable, error) {
	if strings.Contains(which.Name, "://") && which.Typed.URL == "" {
		which.Name, which.Typed.URL = "", which.Name
	}
	project, err := a.projectOrChosen(which.Project)
	if err != nil {
		return nil, err
	}
	var entry ideconfig.Entry
	remark := ""
	switch typed := which.Typed.HasTarget(); {
	case typed && which.Name != "":
		return nil, Usagef("give the server in one way: by its name, by its URL or by its command")
	case typed:
		entry, err = which.Typed.entry()
	case which.Listed != nil:
		entry, err = a.entryOf(*which.Listed)
	default:
		if entry, remark, err = a.entryNamed(which, project); which.Name == "" || which.Name == assets.ServerName && errors.Is(err, errNotRegistered) {
			return a.ownServer(ctx, which)
		}
		if extension, isOne := a.extensionNamed(which.Name); isOne {
			return extension, nil
		}
	}
	if err = cmp.Or(err, checkHasTarget(entry), which.Typed.addTo(&entry)); err != nil {
		return nil, err
	}
	host, _ := a.launchHost(ctx) // a diagnosis reports a shell that fails
	found, err := reachable(host, entry, project)
	found.Remark, found.wait = remark, which.Wait
	return found, err
}

func reachable(host ideconfig.Host, entry ideconfig.Entry, project string) (*Reachable, error) {
	launcher, err := diagnose.LauncherOf(host, entry, project)
	return &Reachable{Label: cmp.Or(entry.Name, entry.Summary()), launcher: launcher, name: entry.Name, server: entry.Server}, err
}

var errNotRegistered = errors.New("no editor has a server")

// entryNamed takes a project's entry before the user's, and otherwise the first editor's that is sound.
func (a *App) entryNamed(which Which, project string) (_ ideconfig.Entry, remark string, _ error) {
	named, err := editorsByID(which.Editors)
	var found []ideconfig.Entry
	for _, config := range a.readConfigs(project) {
		if entry, has := config.Entry(which.Name); has && (len(named) == 0 || slices.Contains(named, config.File.Editor)) {
			found = append(found, entry)
		}
	}
	if len(found) == 0 {
		return ideconfig.Entry{}, "", cmp.Or(err, fmt.Errorf("%w named %q: see `mcpdesk list`, or give a URL or a command", errNotRegistered, which.Name))
	}
	all := slices.Clone(found)
	found = slices.DeleteFunc(found, func(entry ideconfig.Entry) bool { return !entry.InForce() })
	taken := found[max(0, slices.IndexFunc(found, func(entry ideconfig.Entry) bool { return checkHasTarget(entry) == nil && !entry.Disabled }))]
	if slices.ContainsFunc(all, func(other ideconfig.Entry) bool { return !other.SameServer(taken.Server) }) {
		remark = fmt.Sprintf("Using %s's entry, in %s. Choose another with --editor.", taken.File.Editor.Name, taken.File.Path)
	}
	return taken, remark, err
}

func (a *App) ownServer(ctx context.Context, which Which) (*Reachable, error) {
	s, err := a.observe(ctx)
	given := ideconfig.Entry{Server: ideconfig.Server{Command: s.probe.Command, Headers: s.probe.Headers}}
	if err = cmp.Or(err, s.noProbe, which.Typed.addTo(&given)); err != nil {
		return nil, err
	}
	s.probe.Headers = given.Headers
	for name, value := range given.Env {
		s.probe.Env = append(s.probe.Env, name+"="+value)
	}
	return &Reachable{Label: assets.ServerName, name: assets.ServerName, launcher: diagnose.LauncherAt(s.probe), wait: which.Wait}, nil
}

// open gives a start a minute, as the first may fetch a package.
func (r *Reachable) open(ctx context.Context, options probe.Options) (*probe.Session, error) {
	for deadline := time.Now().Add(r.wait); ; time.Sleep(100 * time.Millisecond) {
		limited, cancel := context.WithTimeout(ctx, time.Minute)
		session, err := r.launcher.Open(limited, options)
		cancel()
		if failure, ok := errors.AsType[*probe.Failure](err); !ok || failure.Cause != probe.PortClosed || time.Now().After(deadline) {
			return session, err
		}
	}
}
