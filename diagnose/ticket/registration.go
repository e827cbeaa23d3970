package ticket

import (
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/launch"
	"mcpdesk/runtime/loopback"
)

// Registration is the ticket server's entry as registering would write it, in each mode of one place.
// A mode that cannot be written, for want of an engine or an address, has only its Name.
type Registration struct {
	Place       Place
	Stdio, HTTP ideconfig.Server
	// Connect stands for HTTP where there is a key that the file must not hold.
	Connect     ideconfig.Server
	Home, Store string
	Key         string   // the API key for the place, if the app has one
	FormerKeys  []string // as KeyDigest gives them
	// NeedsKey says that the place's HTTP server cannot tell its owner, and so asks for a key in every auth mode.
	NeedsKey bool
	// RestartForKey says that the container is running, and was not made with Key.
	RestartForKey bool
}

// Registrations has one for each place, the local one first.
type Registrations []Registration

// Local is the one for this machine, outside a container.
func (all Registrations) Local() Registration { return all[0] }

// At finds a place's.
func (all Registrations) At(place Place) Registration { return all[all.indexOfPlace(place)] }

// Named goes by an entry's name. For another server's name it gives the local one, which owns no such entry.
func (all Registrations) Named(name string) Registration { return all[all.indexOfName(name)] }

// HasName reports whether the ticket server has this name in some place.
func (all Registrations) HasName(name string) bool { return all.Named(name).Stdio.Name == name }

// Owns reports whether an entry is the ticket server's, in any place.
func (all Registrations) Owns(entry ideconfig.Entry) bool { return all.Named(entry.Name).Owns(entry) }

func (all Registrations) indexOfPlace(place Place) int {
	return max(0, slices.IndexFunc(all, func(r Registration) bool { return r.Place == place }))
}

func (all Registrations) indexOfName(name string) int {
	return max(0, slices.IndexFunc(all, func(r Registration) bool { return r.Stdio.Name == name }))
}

// BuiltIn is the ticket server without its own checks: only what tells its entries from others.
func (all Registrations) BuiltIn() diagnose.BuiltIn {
	builtIn := diagnose.BuiltIn{Title: "the ticket server", Recognize: all.recognize}
	for _, r := range all {
		builtIn.Names = append(builtIn.Names, diagnose.BuiltInName{Name: r.Stdio.Name, Label: string(r.Place)})
	}
	return builtIn
}

func (all Registrations) recognize(entry ideconfig.Entry) diagnose.Ownership {
	r := all.Named(entry.Name)
	ownership := diagnose.Ownership{HoldsKey: r.holdsAppKey(entry)}
	if all.HasName(entry.Name) {
		ownership.Owned = r.Owns(entry)
		ownership.Unchanged = r.isUnchanged(entry)
		ownership.LostProgram = r.HasLostProgram(entry)
		ownership.Current = r.Current(entry)
	}
	return ownership
}

// Owns reports whether an entry is the ticket server's, however outdated. Another server may have its name.
// Owning an entry is no reason to launch it: see isUnchanged.
func (r Registration) Owns(entry ideconfig.Entry) bool {
	if entry.Name != r.Stdio.Name || entry.Name == "" {
		return false
	}
	if entry.Command != "" {
		_, runsContainer := launch.ReadContainerRun(entry.Server)
		return r.runsProgram(entry) || r.Place == Container && runsContainer
	}
	address, err := url.Parse(entry.URL)
	if err != nil {
		return false
	}
	if r.Place.IsRemote() {
		return strings.HasSuffix(address.Path, "/mcp")
	}
	return address.Path == "/mcp" && (address.Hostname() == loopback.Address || address.Hostname() == "localhost")
}

func (r Registration) runsProgram(entry ideconfig.Entry) bool {
	return entry.RunsMCPDesk() ||
		r.Place == Local && len(entry.Args) >= 2 && slices.Equal(entry.Args[:2], r.Stdio.Args[:2])
}

// URLOf is the address that an entry calls, by itself or through connect. For any other it is empty.
func (r Registration) URLOf(entry ideconfig.Entry) string {
	if entry.Command == "" {
		return entry.URL
	}
	return entry.ConnectURL()
}

// ToWriteOver is what registering writes over an entry, which need not exist, in the HTTP mode or else the stdio one.
func (r Registration) ToWriteOver(entry ideconfig.Entry, overHTTP bool) ideconfig.Server {
	server := r.Stdio
	switch {
	case !overHTTP: // stdio serves everywhere
	case entry.File.Dialect().StdioOnly:
		server = r.Connect
	case r.Key == "":
		server = r.HTTP
	case entry.File.Project != "":
		server = r.Connect
	default:
		server = r.HTTP
		server.Headers = map[string]string{authorization: "Bearer " + r.Key}
		return server
	}
	return r.withoutAppKey(entry, server)
}

// ToWriteIn is ToWriteOver for whatever entry of ours a file has now.
func (r Registration) ToWriteIn(file ideconfig.File, overHTTP bool) ideconfig.Server {
	present, _ := ideconfig.Read(file).Entry(r.Stdio.Name)
	present.File = file
	return r.ToWriteOver(present, overHTTP)
}

func (r Registration) withoutAppKey(entry ideconfig.Entry, server ideconfig.Server) ideconfig.Server {
	if r.holdsAppKey(entry) {
		server.Headers = map[string]string{authorization: ""}
	}
	return server
}

// Current is what registering would write in the entry's own mode.
func (r Registration) Current(entry ideconfig.Entry) ideconfig.Server {
	if entry.Command != "" && r.URLOf(entry) != "" {
		return r.withoutAppKey(entry, r.Connect)
	}
	return r.ToWriteOver(entry, entry.Command == "")
}

// isUnchanged reports whether an entry does just what registering would write.
func (r Registration) isUnchanged(entry ideconfig.Entry) bool {
	if entry.Command == "" {
		return entry.URL == r.HTTP.URL
	}
	wanted := r.Current(entry)
	hasSameCommand := wanted.Command != "" && sameFile(entry.Command, wanted.Command) && slices.Equal(entry.Args, wanted.Args)
	return hasSameCommand && maps.Equal(entry.Env, wanted.Env) && entry.EnvFile == ""
}

// HasLostProgram reports whether an entry of ours names an executable that is no longer there.
func (r Registration) HasLostProgram(entry ideconfig.Entry) bool {
	if !r.Owns(entry) || !r.runsProgram(entry) || !filepath.IsAbs(entry.Command) {
		return false
	}
	_, err := os.Stat(entry.Command)
	return errors.Is(err, fs.ErrNotExist)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || filepath.IsAbs(a) && firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
