package ideconfig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// WrongDialect says how the entry is spelt for another editor, or is empty if this editor will understand it.
func (e Entry) WrongDialect() string {
	dialect := e.File.Dialect()
	switch {
	case e.File.spec == nil || !e.HasTarget():
		return ""
	case e.misspelt != "":
		return e.misspelt
	case e.Command == "" && dialect.StdioOnly:
		return "it has a URL, and this editor's file takes only commands"
	case e.Command == "" && !slices.Contains([]string{dialect.URLKey, dialect.URLAlias, dialect.SSEKey}, e.urlKey):
		return fmt.Sprintf("its URL is under %q, and this editor reads %q", e.urlKey, dialect.URLKey)
	case e.SSE && dialect.SSEKey != "" && e.Type != "" && e.Type != "sse":
		return fmt.Sprintf("its URL is under %q, which this editor takes for the legacy SSE transport, and not under %q", e.urlKey, dialect.URLKey)
	case e.SSE && !takesSSE(dialect):
		return "it is for the legacy SSE transport, which this editor does not speak"
	case dialect.IgnoresOtherTypes:
		return ""
	case dialect.GuessesType && e.Type != dialect.StdioType && e.Type != dialect.HTTPType:
		return ""
	case e.Command != "":
		return e.wrongTypeForCommand()
	}
	return e.wrongTypeForURL()
}

func (e Entry) wrongTypeForCommand() string {
	wanted := cmp.Or(e.File.Dialect().StdioType, "stdio")
	if cmp.Or(e.Type, "stdio") == wanted || e.Type != "" && e.Type == e.File.Dialect().StdioAlias {
		return ""
	}
	return fmt.Sprintf(`it has a command, but its "type" is %q and not %q`, e.Type, wanted)
}

func (e Entry) wrongTypeForURL() string {
	dialect := e.File.Dialect()
	if dialect.HTTPType == "" { // the editor needs no type for a URL
		if e.Type == "stdio" || e.Type == "local" || e.IsWebSocket() {
			return fmt.Sprintf(`it has a URL, but its "type" is %q`, e.Type)
		}
		return ""
	}
	if e.Type == "" && dialect.Untyped != editors.IsError {
		return ""
	}
	accepted := []string{dialect.HTTPType, dialect.HTTPAlias, dialect.SSEType, dialect.WebSocketType}
	if e.Type != "" && slices.Contains(accepted, e.Type) {
		return ""
	}
	return fmt.Sprintf(`its "type" is %q, and this editor needs %q`, e.Type, typeOf(e.Server, dialect))
}

// Ignored says what the entry holds that its editor passes over, or is empty. The editor still starts the server.
func (e Entry) Ignored() string {
	dialect := e.File.Dialect()
	switch {
	case e.File.spec == nil:
		return ""
	case e.ignoresAny(envKeys...):
		return fmt.Sprintf("its variables are not under %q", envKey(dialect))
	case e.ignoresAny(headersKeys...):
		return fmt.Sprintf("its headers are not under %q", strings.Join(ownHeadersPath(jsonc.Value{}, dialect), "."))
	case e.ignoresAny(cwdKeys...) && !dialect.NoCwd:
		return fmt.Sprintf("its working folder is not under %q", cwdKey(dialect))
	case e.ignoresAny("args"):
		return `its arguments are under "args", and not in "command"`
	}
	return ""
}

// IgnoresDisabled reports whether the entry says "disabled": true to an editor that starts the server all the same.
func (e Entry) IgnoresDisabled() bool { return e.ignoresAny("disabled") }

func (e Entry) ignoresAny(keys ...string) bool {
	return slices.ContainsFunc(e.ignored, func(key string) bool { return slices.Contains(keys, key) })
}

// withoutIgnored is the entry as its editor sees it, rather than as its author meant it.
func (e Entry) withoutIgnored() Entry {
	// Where each file is checked by itself, the merge has left the ignored keys out already.
	isFiltered := len(e.Parts) > 0 && e.File.Dialect().Schema.EachFile
	if e.File.spec == nil || isFiltered {
		return e
	}
	if e.ignoresAny(envKeys...) {
		e.Env = nil
	}
	if e.ignoresAny(headersKeys...) {
		e.Headers = nil
	}
	if e.ignoresAny("args") {
		// Only the arguments in the "command" array count, and they come first.
		words := parseFragment(e.text).Get("command").Items()
		e.Args = e.Args[:max(0, len(words)-1)]
	}
	if e.File.Dialect().NoCwd || e.ignoresAny(cwdKeys...) {
		e.Cwd = ""
	}
	return e
}

// Respelt is what to write over the entry so that its editor understands it. program is for a URL that the editor cannot call.
func (e Entry) Respelt(program Server) Server {
	if e.Command == "" {
		return e.MovedTo(e.URL, e.Type == "sse", program)
	}
	return Server{Name: e.Name, Command: e.Command, Args: e.Args}
}

// IsWebSocket reports whether the server is reached over WebSocket, which is no transport of the protocol's own.
func (s Server) IsWebSocket() bool {
	scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(s.URL)), "://")
	return scheme == "ws" || scheme == "wss"
}

func takesSSE(dialect editors.Dialect) bool {
	return dialect.SSEType != "" || dialect.SSEKey != "" || dialect.TriesSSE
}

// Takes reports whether the file's editor can call the server's URL by itself.
func (f File) Takes(server Server) bool {
	switch {
	case server.Command != "":
		return true
	case f.Dialect().StdioOnly:
		return false
	case server.SSE:
		return takesSSE(f.Dialect())
	}
	return true
}

// TriesSSE reports whether the editor turns to the legacy transport where Streamable HTTP fails.
func (e Entry) TriesSSE() bool {
	dialect := e.File.Dialect()
	if dialect.TriesSSE {
		return true
	}
	return e.Type == "" && dialect.Untyped == editors.TriesBoth && e.urlKey == dialect.URLKey
}
