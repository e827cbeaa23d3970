package diagnose

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
)

// The variables by which an entry can choose another store.
const (
	storeVariable = "MCP_STORE"
	homeVariable  = "MCPDESK_HOME"
)

// Ours is the ticket server's entry as registering would write it, in each mode of one place.
// A mode that cannot be written, for want of an engine or an address, has only its Name.
type Ours struct {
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

// Owns reports whether an entry is the ticket server's, however outdated. Another server may have its name.
// Owning an entry is no reason to launch it: see matches.
func (o Ours) Owns(entry ideconfig.Entry) bool {
	if entry.Name != o.Stdio.Name || entry.Name == "" {
		return false
	}
	if entry.Command != "" {
		_, runsContainer := readContainerRun(entry)
		return o.runsUs(entry) || o.Place == Container && runsContainer
	}
	address, err := url.Parse(entry.URL)
	return err == nil && (o.Place.IsRemote() && strings.HasSuffix(address.Path, "/mcp") ||
		address.Path == "/mcp" && slices.Contains([]string{"127.0.0.1", "localhost"}, address.Hostname()))
}

func (o Ours) runsUs(entry ideconfig.Entry) bool {
	return entry.RunsMCPDesk() ||
		o.Place == Local && len(entry.Args) >= 2 && slices.Equal(entry.Args[:2], o.Stdio.Args[:2])
}

// Program is this executable, with the arguments that any of its commands needs.
func (o Ours) Program() ideconfig.Server {
	return ideconfig.Server{Command: o.Stdio.Command, Args: o.Stdio.Args[min(len(o.Stdio.Args), 2):]} // after serve --stdio
}

// URLOf is the address that an entry calls, by itself or through connect. For any other it is empty.
func (o Ours) URLOf(entry ideconfig.Entry) string {
	if entry.Command == "" {
		return entry.URL
	}
	return entry.ConnectURL()
}

// Over is what registering writes over an entry, which need not exist, in the HTTP mode or else the stdio one.
func (o Ours) Over(entry ideconfig.Entry, overHTTP bool) ideconfig.Server {
	server := o.Stdio
	switch {
	case !overHTTP:
	case entry.File.Dialect().StdioOnly:
		server = o.Connect
	case o.Key == "":
		server = o.HTTP
	case entry.File.Project != "":
		server = o.Connect
	default:
		server = o.HTTP
		server.Headers = map[string]string{authorization: "Bearer " + o.Key}
		return server
	}
	return o.withoutOurKey(entry, server)
}

// In is Over for whatever entry of ours a file has now.
func (o Ours) In(file ideconfig.File, overHTTP bool) ideconfig.Server {
	present, _ := ideconfig.Read(file).Entry(o.Stdio.Name)
	present.File = file
	return o.Over(present, overHTTP)
}

func (o Ours) withoutOurKey(entry ideconfig.Entry, server ideconfig.Server) ideconfig.Server {
	if o.holdsOurKey(entry) {
		server.Headers = map[string]string{authorization: ""}
	}
	return server
}

// Like is what registering would write in the entry's own mode.
func (o Ours) Like(entry ideconfig.Entry) ideconfig.Server {
	if entry.Command != "" && o.URLOf(entry) != "" {
		return o.withoutOurKey(entry, o.Connect)
	}
	return o.Over(entry, entry.Command == "")
}

// matches reports whether an entry does just what registering would write. Only such an entry is
// launched unasked: a file can come with a cloned repository, and one variable is enough to run anything.
func (o Ours) matches(entry ideconfig.Entry) bool {
	wanted := o.Like(entry)
	if entry.Command == "" {
		return entry.URL == o.HTTP.URL
	}
	return wanted.Command != "" && sameFile(entry.Command, wanted.Command) && slices.Equal(entry.Args, wanted.Args) && maps.Equal(entry.Env, wanted.Env) && entry.EnvFile == ""
}

// Vanished reports whether an entry of ours names an executable that is no longer there.
func (o Ours) Vanished(entry ideconfig.Entry) bool {
	if !o.Owns(entry) || !o.runsUs(entry) || !filepath.IsAbs(entry.Command) {
		return false
	}
	_, err := os.Stat(entry.Command)
	return errors.Is(err, fs.ErrNotExist)
}

// otherStore returns the store or home folder that an entry names in place of ours, if it does.
func (o Ours) otherStore(entry ideconfig.Entry) string {
	named, ours := cmp.Or(flagValue(entry.Args, "--store"), entry.Env[storeVariable]), o.Store
	if named == "" {
		named, ours = cmp.Or(flagValue(entry.Args, "--home"), entry.Env[homeVariable]), o.Home
	}
	if o.URLOf(entry) != "" || sameFile(named, ours) || strings.Contains(named, "${") {
		return ""
	}
	return named
}

func flagValue(args []string, flag string) string {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, flag+"="); ok {
			return value
		}
		if arg == flag && i+1 < len(args) {
			return args[i+1]
		}
	}
	return ""
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a == b || filepath.IsAbs(a) && firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
