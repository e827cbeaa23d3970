package ideconfig

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
)

// Forecast works out, before anything is written, what an editor will make of all its files after an edit.
type Forecast struct {
	Host Host
	// Projects lists the folders in which a user-level entry may meet a project's. The editor's own list is added.
	Projects func() []string

	reader Reader
}

// Harm is why the change must not be made along with the others, or nil.
func (f *Forecast) Harm(change *Change, others []*Change) error {
	if change.Err != nil || change.Name == "" || change.setting != nil || change.File.IsParked() || change.Action() == "none" {
		return nil //nolint:nilerr // a change that failed does no harm
	}
	if !change.File.Editor.Merges && change.File.Dialect().BadEntry == editors.ThatAlone {
		return nil // there no entry affects another
	}
	all := slices.Concat(others, []*Change{change})
	for _, project := range f.affectedProjects(change.File) {
		wasBroken := slices.ContainsFunc(f.entriesAfter(change, project, nil), Entry.breaksOthers)
		for _, entry := range f.entriesAfter(change, project, all) {
			if leak := entry.Leak(); leak != nil && change.Action() != "remove" {
				return leakError(change, entry, *leak)
			}
			if entry.breaksOthers() && !wasBroken {
				return breakageError(change, entry)
			}
		}
	}
	return nil
}

// Result is the entry that the editor will go by once the change is made. It is not found if there will be none.
func (f *Forecast) Result(change *Change) (_ Entry, found bool) {
	for _, entry := range f.entriesAfter(change, change.File.Project, []*Change{change}) {
		isItsOwn := entry.File.isSameAs(change.File) && !entry.IsPart
		if isItsOwn || slices.ContainsFunc(entry.Parts, func(part Entry) bool { return part.File.isSameAs(change.File) }) {
			return entry, true
		}
	}
	return Entry{}, false
}

// Obstacle says what else will keep the editor from using the entry that the change writes. It is empty if nothing will.
func (f *Forecast) Obstacle(change *Change) string {
	written, isWritten := change.result()
	if !isWritten || written.Disabled || change.Turns != "" || change.File.IsParked() {
		return ""
	}
	result, found := f.Result(change)
	if !found {
		return ""
	}
	editor := change.File.Editor.Name
	if result.OffBy != "" {
		return fmt.Sprintf("%s will not start it while it is switched off by %s.", editor, result.OffBy)
	}
	for _, part := range result.Parts {
		if part.Disabled && result.Disabled {
			return fmt.Sprintf("%s will not start it while the entry of that name in %s is switched off.", editor, part.File.Path)
		}
	}
	for _, config := range f.reader.Configs(f.Host.Naming(change.File.Editor), change.File.Editor, change.File.Project) {
		for _, other := range config.Entries {
			stopsIt := other.Cost() == editors.EveryFile || (other.Cost() == editors.WholeFile && other.File.isSameAs(change.File))
			if stopsIt && other.Name != change.Name {
				return fmt.Sprintf("%s will not load it while %q in %s is invalid: see `mcpdesk diagnose --all`.",
					editor, other.Name, other.File.Path)
			}
		}
	}
	return ""
}

// entriesAfter lists the editor's entries of the change's name, as they are resolved once the changes are made.
func (f *Forecast) entriesAfter(change *Change, project string, made []*Change) (entries []Entry) {
	editor := change.File.Editor
	configs := f.reader.readAll(f.Host.Naming(editor), editor, project)
	for i, config := range configs {
		entry, found := config.Entry(change.Name)
		for _, each := range made {
			isToTheEntry := each.Name == change.Name && each.setting == nil && each.File.isSameAs(config.File)
			if each.Err == nil && isToTheEntry && each.File.isRead() {
				entry, found = each.result()
			}
		}
		configs[i] = Config{File: config.File}
		if found {
			configs[i].Entries = []Entry{entry}
		}
	}
	for _, config := range f.reader.resolve(f.Host, editor, project, configs) {
		entries = append(entries, config.Entries...)
	}
	return entries
}

// isRead reports whether the editor looks for servers under the file's root.
func (f File) isRead() bool {
	return f.root == "" && (f.container == "" || f.container == f.Dialect().Container)
}

// affectedProjects lists the projects in which the editor may merge the file's entries with others. "" is no project.
func (f *Forecast) affectedProjects(file File) []string {
	if file.Project != "" || !file.Editor.Merges {
		return []string{file.Project}
	}
	projects := append([]string{""}, f.Projects()...)
	if key := file.Editor.ProjectsKey; key != "" {
		for project := range f.reader.setting(file.Path, file.Dialect().Format, []string{key}).Members() {
			projects = append(projects, project)
		}
	}
	slices.Sort(projects)
	return slices.Compact(projects)
}

func leakError(change *Change, entry Entry, leak Leak) error {
	reason := fmt.Errorf("%s merges the entries named %q, and would send the headers in %s (%s) to the other URL in %s",
		change.File.Editor.Name, entry.Name, leak.From.File.Path, strings.Join(leak.Headers, ", "), entry.File.Path)
	return &FileError{Path: change.File.Path, Err: reason, Next: "Give one of them another name, or remove the other first."}
}

func breakageError(change *Change, entry Entry) error {
	editor := change.File.Editor.Name
	fault := entry.Fault
	if fault == nil {
		fault = errors.New(entry.WrongDialect())
	}
	effect := "load no server from the file"
	if entry.Cost() == editors.EveryFile {
		effect = "not start"
	}
	for _, other := range append(slices.Clone(entry.Parts), entry) {
		if !other.File.isSameAs(change.File) {
			reason := fmt.Errorf("%s merges this with the entry named %q in %s, and would then %s: %w",
				editor, entry.Name, other.File.Path, effect, fault)
			next := "Remove that entry first, or give both the same kind of connection."
			return &FileError{Path: change.File.Path, Err: reason, Next: next}
		}
	}
	reason := fmt.Errorf("%s would refuse the entry, and then %s: %w", editor, effect, fault)
	return &FileError{Path: change.File.Path, Err: reason, Next: "Correct that, and try again."}
}
