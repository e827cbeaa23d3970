package ideconfig

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// Patch is the entry with only its command or URL, which PlanEntry would leave unchanged.
// A repair starts from it, and sets just what it must.
func (e Entry) Patch() Entry {
	server := Server{Name: e.Name, Command: e.Command, Args: slices.Clone(e.Args), URL: e.URL, SSE: e.SSE}
	server.Env, server.Headers = map[string]string{}, map[string]string{}
	patch := Entry{Server: server, File: e.File}
	patch.Parts = e.Parts
	if len(e.Parts) == 0 { // a merged entry's folder may come from another file
		patch.Cwd = e.Cwd
	}
	return patch
}

// FollowingMCPDesk is a Patch with this copy of MCP Desk in place of one that is gone, as the command or as the wrapper.
func (e Entry) FollowingMCPDesk(program Server) Entry {
	patch := e.Patch()
	if e.HasLostMCPDesk() {
		patch.Command = program.Command
	}
	if e.Wrapper.IsLost() {
		patch.Wrapper = e.Wrapper
		patch.Wrapper.Program = program.Command
	}
	return patch
}

// PatchTexts is a Patch with each text of the entry that mend changes.
func (e Entry) PatchTexts(mend func(string) string) Entry {
	patch := e.Patch()
	patch.Command = mend(patch.Command)
	patch.URL = mend(patch.URL)
	patch.Cwd = mend(patch.Cwd)
	for i, arg := range patch.Args {
		patch.Args[i] = mend(arg)
	}
	patch.Env = changedValues(e.Env, mend)
	patch.Headers = changedValues(e.Headers, mend)
	return patch
}

// PlanTexts plans to change those texts of an entry, as it is Written, that mend does. Every other byte stays.
func PlanTexts(entry Entry, mend func(string) string) *Change {
	patch := entry.PatchTexts(mend)
	texts := patch.Server
	texts.Env, texts.Headers = cloned(entry.Env), cloned(entry.Headers)
	maps.Copy(texts.Env, patch.Env)
	maps.Copy(texts.Headers, patch.Headers)
	return plan(entry.File, entry.Name, underWrapper(entry.File, entry.Name, settingTexts(entry, texts), sameWrapper))
}

// changedValues holds the new text of only those values that mend changes.
func changedValues(values map[string]string, mend func(string) string) map[string]string {
	changed := map[string]string{}
	for name, value := range values {
		if mended := mend(value); mended != value {
			changed[name] = mended
		}
	}
	return changed
}

// Quoted is a Patch that writes each number and boolean among the entry's arguments, variables and headers as a string.
func (e Entry) Quoted() Entry {
	dialect := e.File.Dialect()
	written := parseFragment(e.text)
	connection := written.Get(connectionPath(written)...)
	patch := e.Patch()
	patch.Env = unquotedValues(connection.Get(envKey(dialect)))
	patch.Headers = unquotedValues(connection.Get(ownHeadersPath(connection, dialect)...))
	return patch
}

// unquotedValues holds the text of only those members that are no strings.
func unquotedValues(object jsonc.Value) map[string]string {
	values := map[string]string{}
	for name, value := range object.Members() {
		if !isString(value) {
			values[name] = textOf(value)
		}
	}
	return values
}

// WithFullPaths is a Patch with those of the entry's relative paths joined to folder, and with no cwd that is ignored.
func (e Entry) WithFullPaths(folder string, relative []string) Entry {
	patch := e.PatchTexts(func(text string) string {
		if slices.Contains(relative, text) {
			return filepath.Join(folder, text)
		}
		return text
	})
	clear(patch.Env)
	if e.File.Dialect().NoCwd {
		patch.Cwd = ""
		patch.dropsCwd = true
	}
	return patch
}

// StartedByShellIn is a Patch in which a shell changes to the folder, in place of a cwd that is ignored.
func (e Entry) StartedByShellIn(folder string) Entry {
	patch := e.Patch()
	patch.Server = patch.startedIn(folder)
	patch.Cwd = ""
	patch.dropsCwd = true
	return patch
}

// Passing is a Patch by which the server gets some of the editor's own variables. It is not possible where the
// editor has no way to name one.
func (e Entry) Passing(names ...string) (_ Entry, possible bool) {
	patch, dialect := e.Patch(), e.File.Dialect()
	if dialect.Variables.Named {
		patch.named.env = slices.Concat(e.named.env, names)
		return patch, true
	}
	for _, name := range names {
		patch.Env[name] = spellEnv(dialect, name)
	}
	return patch, fillsInEnv(dialect)
}

// HomeVariable is how the file can name the user's folder on any machine. It is empty if it cannot.
func (f File) HomeVariable() string {
	if fillsIn(f.Dialect(), "${userHome}") {
		return "${userHome}"
	}
	return spellEnv(f.Dialect(), "HOME")
}

// StartLimitKey is the key or variable that lets a server of the file take longer to start. It is empty if there is none.
func (f File) StartLimitKey() string {
	timeouts := f.Dialect().Timeouts
	if i := slices.IndexFunc(timeouts, func(key editors.TimeoutKey) bool { return key.Start }); i >= 0 {
		return timeouts[i].Name
	}
	return f.Launcher().StartLimitVariable
}

// MeantFolder is the working folder that an entry names, whether its editor obeys that or not.
func (h Host) MeantFolder(entry Entry, project string) string {
	project = cmp.Or(entry.File.Project, project)
	meant := replaceVariables(entry.WithHome(h.Home).Cwd, func(v variable) string {
		if v.isEnv() {
			return h.Getenv(v.name)
		}
		return v.folder(h, project)
	})
	return filepath.Clean(absoluteFrom(cmp.Or(project, h.Home), meant))
}
