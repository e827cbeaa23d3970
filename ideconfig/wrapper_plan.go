package ideconfig

import (
	"fmt"
	"slices"

	"mcpdesk/ideconfig/editors"
)

// NewWrapper is one with no work yet, for an entry of the file. program is MCP Desk's own command.
func (h Host) NewWrapper(file File, program Server) Wrapper {
	wrapper := Wrapper{Program: program.Command, Flags: program.Args}
	for _, editor := range editors.All {
		for _, read := range h.Files(editor, file.Project) {
			if read.Path != file.EditorsPath() || slices.Contains(wrapper.Editors, editor.ID) {
				continue
			}
			if read.IsShared() {
				wrapper.Editors = append(wrapper.Editors, editor.ID)
			} else {
				wrapper.Editors = slices.Insert(wrapper.Editors, 0, editor.ID) // the file's own editor is the likeliest
			}
		}
	}
	return wrapper
}

// signInKeys are those with which an entry has its editor sign in, or make its headers.
var signInKeys = []string{"oauth", "auth", "authProviderType", "oauth_resource", "scopes", "headersHelper"}

// CheckWrappable says why an entry would not work behind a wrapper. Its error is a *FileError.
func (e Entry) CheckWrappable() error {
	const mendFirst = "Fix it first: see `mcpdesk diagnose %s`."
	editor := e.File.Editor.Name
	signIn := slices.IndexFunc(signInKeys, func(key string) bool { return parseFragment(e.text).Get(key).Exists() })
	switch {
	case e.Wrapper.IsPresent():
		return nil
	case e.Fault != nil || e.WrongDialect() != "" || e.Ignored() != "" || e.IgnoredList != "":
		return refusal(e, editor+" does not understand all of the entry", fmt.Sprintf(mendFirst, e.Name)).Err
	case !e.HasTarget():
		return refusal(e, "the entry has no command or URL of its own", "Only the editor can start such a server.").Err
	case e.HasArgsOfAnotherFile():
		return refusal(e, editor+" takes its arguments from another file", "Put the command and its arguments in one file.").Err
	case e.Sandboxed:
		return refusal(e, "it runs in "+editor+"'s sandbox, from which MCP Desk cannot reach its own folder", "Leave it as it is.").Err
	case e.IsWebSocket():
		return refusal(e, "MCP Desk does not speak WebSocket", "Use the server's HTTP address, if it has one.").Err
	case e.File.needsShellFor(e.Server):
		return refusal(e, editor+" works a part of the entry out with a shell, which MCP Desk never does", nextWithoutShell).Err
	case e.namesOwnVariables():
		return refusal(e, editor+" fills in its URL or headers from the entry's own variables, and would not do so for MCP Desk",
			"Put the values themselves in the URL and the headers.").Err
	case e.Command == "" && e.hasRequestOptions:
		return refusal(e, "it has settings for its requests that MCP Desk would not follow", "Leave it as it is.").Err
	case e.Command == "" && signIn >= 0:
		return e.SignInWouldBeLost(fmt.Sprintf("the entry has %q", signInKeys[signIn]), "Take that key out, run `mcpdesk login`, and try again.")
	}
	return nil
}

// SignInWouldBeLost is the *FileError for an entry whose editor signs in to the URL by itself. sign says how we know.
func (e Entry) SignInWouldBeLost(sign, next string) error {
	reason := fmt.Sprintf("%s, so %s signs in by itself, and that sign-in would be lost behind MCP Desk", sign, e.File.Editor.Name)
	return refusal(e, reason, next).Err
}

// PlanWrapping gives an entry, as it is Written, another wrapper. One with no work is taken off.
// texts is the entry's server with other values in it, or as it is.
func (h History) PlanWrapping(entry Entry, wanted Wrapper, texts Server) *Change {
	change := &Change{File: entry.File, Name: entry.Name, wraps: true}
	apply := underWrapper(entry.File, entry.Name, settingTexts(entry, texts), func(Wrapper) Wrapper { return wanted })
	return h.planRestoring(change, func(from document, path []string) (document, error) {
		if !sameJSON(from.Get(path...).Text(), entry.text) {
			return nil, errChanged
		}
		result, err := apply(from, path)
		if err != nil || wanted.HasWork() || !entry.Wrapper.IsPresent() {
			return result, err
		}
		return h.asFirstSpelt(entry, result, path)
	})
}

// settingTexts writes those of a server's values that differ from the entry's.
func settingTexts(entry Entry, texts Server) edit {
	dialect := entry.File.Dialect()
	setValues := atConnection(func(d document, path []string) (fields []field) {
		for _, name := range differingNames(entry.Env, texts.Env) {
			fields = append(fields, field{subPath(path, envKey(dialect), name), texts.Env[name]})
		}
		for _, name := range differingNames(entry.Headers, texts.Headers) {
			fields = append(fields, field{subPath(headersPath(d, path, dialect), name), texts.Headers[name]})
		}
		if texts.URL != entry.URL {
			fields = append(fields, field{subPath(path, entry.urlKey), texts.URL})
		}
		return fields
	})
	if entry.Command == "" || entry.SameServer(texts) {
		return setValues
	}
	return inTurn(setValues, settingCommand(Entry{Server: texts, File: entry.File}))
}

// asFirstSpelt gives an entry that has just lost its wrapper the keys that it had before it got one, such as "httpUrl"
// for "url". It leaves alone those that have been changed since, and does nothing once the history has forgotten them.
func (h History) asFirstSpelt(wrapped Entry, bare document, path []string) (document, error) {
	backup := h.beforeWrapping(wrapped.File, path)
	if backup == nil {
		return bare, nil
	}
	unchanged := inTurn()
	wrap := underWrapper(wrapped.File, wrapped.Name, unchanged, func(Wrapper) Wrapper { return Wrapper{Program: "mcpdesk", Records: true} })
	unwrap := underWrapper(wrapped.File, wrapped.Name, unchanged, func(Wrapper) Wrapper { return Wrapper{} })
	respelt, err := inTurn(wrap, unwrap)(backup, path)
	if err != nil {
		return nil, err
	}
	original, now := backup.Get(path...), bare.Get(path...)
	_, last := h.newest(func(s step) bool { return s.Path == wrapped.File.Path && slices.Equal(s.entryPath(), path) })
	isUntouched := last.Wraps && last.AfterEntry == wrapped.text && sameJSON(now.Text(), respelt.Get(path...).Text())
	if isUntouched && wrapped.File.Dialect().Format != editors.TOML { // a TOML entry's text does not show its comments
		return bare.copyFrom(backup, path, path)
	}
	spelling := reversal(path, original, respelt.Get(path...))
	wasChangedSince := func(f field) bool { return !sameJSON(bare.Get(f.path...).Text(), respelt.Get(f.path...).Text()) }
	if slices.ContainsFunc(spelling, wasChangedSince) {
		return bare, nil
	}
	return setFields(bare, spelling)
}

// beforeWrapping is the file as it was before the entry at path last got a wrapper, or nil.
func (h History) beforeWrapping(file File, path []string) document {
	for edit, err := range h.records {
		if err != nil {
			break
		}
		for _, s := range edit.stepsIn(file.Path) {
			if !s.Wraps || !slices.Equal(s.entryPath(), path) {
				continue
			}
			state, err := edit.stateBefore(s)
			if err == nil && !readEntry(file, s.Name, state.parsed.Get(path...)).Wrapper.IsPresent() {
				return state.parsed
			}
		}
	}
	return nil
}
