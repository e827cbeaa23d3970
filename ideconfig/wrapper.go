package ideconfig

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/assets"
)

// Wrapper is MCP Desk standing between an editor and a server. It is written into the entry, as `mcpdesk wrap … -- COMMAND`
// or `mcpdesk connect URL …`, and taken off again when the entry is read. The zero value is none.
type Wrapper struct {
	// Program is MCP Desk's own command, and Flags are those of its flags that have no field here, such as --home.
	Program string
	Flags   []string
	// Editors are the ids of those that read the entry's file.
	Editors []string

	Records bool
	Hidden  []string // tools
	// Keys is the id under which the Keyring has the entry's keys.
	Keys string
	// SignsIn says that a server with a URL is to be reached with MCP Desk's sign-in, and not the editor's own.
	SignsIn bool
}

// IsPresent reports whether the editor starts MCP Desk in place of the server.
func (w Wrapper) IsPresent() bool { return w.Program != "" }

// HasWork reports whether the wrapper does anything.
func (w Wrapper) HasWork() bool { return w.Records || len(w.Hidden) > 0 || w.Keys != "" || w.SignsIn }

// IsLost reports whether the wrapper's program is no longer there.
func (w Wrapper) IsLost() bool { return filepath.IsAbs(w.Program) && !exists(w.Program) }

// IsMCPDesksOwn reports whether the entry is for a server of this program's, and not for another's.
func (e Entry) IsMCPDesksOwn() bool {
	_, isConnect := e.Upstream()
	return strings.HasPrefix(e.Name, assets.ServerName) || e.Name == assets.BridgeName || e.RunsMCPDesk() && !isConnect
}

// NeedsMCPDesk reports whether the entry stops working without this program.
func (e Entry) NeedsMCPDesk() bool { return e.Wrapper.IsPresent() || e.RunsMCPDesk() }

// RemoteURL is the URL that the entry calls, by itself or through connect. It is empty for any other command.
func (s Server) RemoteURL() string {
	if upstream, isConnect := s.Upstream(); isConnect {
		return upstream.URL
	}
	return s.URL
}

// HasAuthorization reports whether the entry sends that header itself, and so has no use for a sign-in.
func (e Entry) HasAuthorization() bool {
	upstream, _ := e.Upstream()
	return hasKey(lowerKeys(e.AsShown().Headers), "authorization") || hasKey(lowerKeys(upstream.Headers), "authorization")
}

// UsesOurSignIn reports whether the entry calls its URL through MCP Desk, and so with its sign-in.
func (e Entry) UsesOurSignIn() bool { return e.RemoteURL() != "" && e.NeedsMCPDesk() }

func (w Wrapper) arguments(server string) []string {
	args := flagAndValue("--server", server)
	if len(w.Editors) > 0 {
		args = append(args, "--editor", strings.Join(w.Editors, ","))
	}
	if !w.Records {
		args = append(args, "--no-record")
	}
	for _, tool := range w.Hidden {
		args = append(args, flagAndValue("--hide", tool)...)
	}
	if w.Keys != "" {
		args = append(args, "--keys", w.Keys)
	}
	if w.SignsIn {
		args = append(args, "--sign-in")
	}
	return append(args, w.Flags...)
}

// flagAndValue joins the two where the value would be taken for a flag, or by an editor for a path.
func flagAndValue(flag, value string) []string {
	if strings.HasPrefix(value, "-") || strings.HasPrefix(value, "~") {
		return []string{flag + "=" + value}
	}
	return []string{flag, value}
}

// urlHolder is the variable for a URL that may have a key in it, as other users can see arguments.
const urlHolder = "MCPDESK_URL"

// around is the entry that runs the wrapper for a server, in the server's own file.
func (w Wrapper) around(inner Entry, name string) Entry {
	outer := Entry{Server: Server{Name: inner.Name, Command: w.Program, Env: map[string]string{}}, File: inner.File}
	if inner.Command != "" {
		outer.Args = slices.Concat([]string{"wrap"}, w.arguments(name), []string{"--", inner.Command}, inner.Args)
		return outer
	}
	outer.Args = []string{"connect", inner.URL}
	if inner.HasKeyInline() || len(variablesIn(inner.URL)) > 0 {
		outer.Args = []string{"connect", "--url-from", urlHolder}
		outer.Env[urlHolder] = inner.URL
	}
	if inner.SSE {
		outer.Args = append(outer.Args, "--sse")
	}
	if inner.TriesSSE() && (!inner.SSE || inner.File.Dialect().GuessesType) {
		outer.Args = append(outer.Args, "--try-sse")
	}
	outer.passHeadersOf(inner)
	outer.Args = append(outer.Args, w.arguments(name)...)
	return outer
}

// passHeadersOf puts each header into a variable, spelt as it is, so that the editor fills it in as before.
func (e *Entry) passHeadersOf(inner Entry) {
	for _, header := range slices.Sorted(maps.Keys(inner.Headers)) {
		holder := unusedName(variableName(headerHolderPrefix, header), e.Env)
		e.Env[holder] = inner.Headers[header]
		e.Args = append(e.Args, "--header-from", header+"="+holder)
	}
	for _, header := range slices.Sorted(maps.Keys(inner.named.headers)) {
		e.named.env = append(e.named.env, inner.named.headers[header])
		e.Args = append(e.Args, "--header-from", header+"="+inner.named.headers[header])
	}
	if bearer := inner.named.bearer; bearer != "" {
		e.named.env = append(e.named.env, bearer)
		e.Args = append(e.Args, "--bearer-from", bearer)
	}
}
