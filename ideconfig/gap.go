package ideconfig

import (
	"fmt"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
)

// Gap is something in an entry that does not get the value that its author meant.
type Gap struct {
	Kind         GapKind
	Reason, Next string
}

// GapKind says what follows from a Gap.
type GapKind int

// The kinds, from the mildest.
const (
	// Tolerated is a gap with which the editor starts the server all the same, or may.
	Tolerated GapKind = iota
	// EditorsOwn is one that only the editor can fill, so that we cannot try the entry.
	EditorsOwn
	// Fatal is one with which the editor does not reach the server.
	Fatal
)

// noteGap keeps the first of the gravest gaps.
func (f *filler) noteGap(gap Gap) {
	if f.gap == nil || gap.Kind > f.gap.Kind {
		f.gap = &gap
	}
}

func (f *filler) unsetGap(name string, kind GapKind) Gap {
	gap := Gap{Kind: kind, Reason: "it needs the variable " + name + ", which has no value", Next: "Set it where the editor is started."}
	if f.file.Editor == nil {
		return gap
	}
	switch f.file.Launcher().Source {
	case editors.Desktop:
		gap.Next = "Set it for your desktop session, and start the editor again."
	case editors.LoginShell:
		gap.Next = "Export it in your shell's profile, and start the editor again."
	}
	if rules := f.file.Dialect().Variables; rules.Unset == editors.UnsetUnknown && !rules.Named {
		gap.Reason += ". What " + f.file.Editor.Name + " does then is not known"
	}
	return gap
}

func (f *filler) wrongSyntaxGap(v variable) Gap {
	reason := fmt.Sprintf("it uses %s, which %s does not fill in", v, f.file.Editor.Name)
	if f.file.Dialect().Variables.Undocumented {
		reason = fmt.Sprintf("it uses %s, and %s is not known to fill in any variable", v, f.file.Editor.Name)
	}
	if slices.Contains(strings.Fields(f.file.Dialect().Variables.Fatal), v.form) {
		next := "Move the entry to the project's own file, or put the folder itself in its place."
		return Gap{Kind: Fatal, Reason: reason + " outside a project's file", Next: next}
	}
	return Gap{Kind: Tolerated, Reason: reason, Next: f.adviceOn(v)}
}

// editorsOwnGap is for a variable that the editor fills in, and we cannot.
func editorsOwnGap(v variable) Gap {
	if v.isWorkspace() {
		return Gap{
			Kind:   EditorsOwn,
			Reason: "it uses " + v.text + ", and no project is chosen",
			Next:   "Choose the project's folder, or pass --project.",
		}
	}
	return Gap{
		Kind:   EditorsOwn,
		Reason: "it uses " + v.text + ", which only the editor can fill in",
		Next:   "Start it from the editor, and read its output there.",
	}
}

// storedGap is for a variable that the editor may have in its own store of secrets.
func storedGap(name string, file File) Gap {
	return Gap{
		Kind:   EditorsOwn,
		Reason: fmt.Sprintf("it needs %s, which %s keeps among its own secrets", name, file.Editor.Name),
		Next:   "Start it from the editor, or set that variable in this terminal and try again.",
	}
}

// adviceOn says what to write in place of a variable that the editor does not fill in.
// It never asks for a value in a project's file, as the value may be a key.
func (f *filler) adviceOn(v variable) string {
	dialect := dialectAt(v, f.file.Dialect())
	name := v.name
	if !v.isEnv() {
		lastWord := v.text[strings.LastIndexAny(v.text, "{:/.")+1:]
		name = variableName(strings.TrimSuffix(lastWord, "}"))
	}
	isFolder := v.folder(f.Host, f.Home) != ""
	respelt := spellEnv(dialect, name)
	switch {
	case isFolder && f.file.Project != "":
		return "Use a path that is relative to the project."
	case isFolder:
		return "Put the folder itself in its place."
	case dialect.Variables.Named:
		return fmt.Sprintf("Name a variable in %s, %s or %s instead.", envVarsKey, bearerKey, envHeadersKey)
	case respelt != "" && v.isEnv():
		return "Write it as " + respelt + "."
	case respelt != "":
		return "Write it as " + respelt + ", and set that variable where the editor is started."
	case f.file.Project != "":
		return "Register the server for every project instead, where its entry can hold the value and is not committed."
	}
	return "Put the value itself in its place."
}
