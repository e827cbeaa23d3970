package ideconfig

import (
	"fmt"
	"slices"

	"mcpdesk/ideconfig/editors"
)

// isForOneProject reports whether a switch holds in the open project alone.
func isForOneProject(setting editors.Switch) bool {
	return slices.Contains(setting.Key, editors.ThisProject) || isInProject(setting.Paths[0])
}

// settingFor is the setting by which to switch an entry off, if its editor has one that reaches as far as is wanted.
func (s Switcher) settingFor(entry Entry) (_ foundSwitch, found bool) {
	for _, setting := range entry.File.Editor.Switches {
		fits := !s.OnlyProject
		if isForOneProject(setting) {
			fits = s.OnlyProject || entry.File.Level() != UserLevel
		}
		files := s.Host.locateOne(entry.File.Editor, &editors.File{Paths: setting.Paths}, s.Project)
		if setting.Writable && fits && len(files) > 0 {
			return foundSwitch{Switch: setting, path: files[0].Path}, true
		}
	}
	return foundSwitch{}, false
}

// settingsAgainst lists the settings that keep a server off.
func (s Switcher) settingsAgainst(editor *editors.Editor, entries []Entry, name string) []foundSwitch {
	forProject, settings := s.Reader.readSwitches(s.Host, editor, s.Project)
	if slices.ContainsFunc(entries, func(entry Entry) bool { return entry.File.Level() == ProjectLevel }) {
		settings = append(settings, forProject...)
	}
	return slices.DeleteFunc(settings, func(setting foundSwitch) bool { return !setting.switchesOff(name) })
}

// isPlainSwitch tells a switch from a policy, such as a list of the allowed servers or a project's trust. We never lift one of those.
func (s foundSwitch) isPlainSwitch() bool {
	return s.Rule == editors.OffByName || s.Rule == editors.OffIfListed && s.Field == ""
}

func (s Switcher) planSettingsOn(editor *editors.Editor, entries []Entry, name string) (changes []*Change) {
	for _, setting := range s.settingsAgainst(editor, entries, name) {
		entry := Entry{Server: Server{Name: name}, File: s.fileOf(editor, setting)}
		switch {
		case !setting.isPlainSwitch() || setting.listsByGlob(name):
			changes = append(changes, refusal(entry, editor.Name+" is kept from starting it by "+setting.String(),
				"That is a policy and no switch, so change it yourself."))
		case s.OnlyProject && !isForOneProject(setting.Switch):
			changes = append(changes, refusal(entry, "it is switched off for every project", "Switch it on everywhere, without --project."))
		default:
			changes = append(changes, s.planSetting(editor, setting, name, On))
		}
	}
	return changes
}

// PlanRenaming carries the settings that keep a server off over to its new name, or the editor would start it.
func (s Switcher) PlanRenaming(editor *editors.Editor, entries []Entry, from, to string) (changes []*Change) {
	for _, setting := range s.settingsAgainst(editor, entries, from) {
		switch {
		case setting.switchesOff(to):
		case setting.isPlainSwitch():
			changes = append(changes, s.planSetting(editor, setting, to, Off), s.planSetting(editor, setting, from, On))
		default:
			entry := Entry{Server: Server{Name: from}, File: s.fileOf(editor, setting)}
			changes = append(changes, refusal(entry, "the new name would escape "+setting.String(), "Change that setting first."))
		}
	}
	return changes
}

func (s Switcher) fileOf(editor *editors.Editor, setting foundSwitch) File {
	file := File{Editor: editor, Path: setting.path, spec: &editors.File{Dialect: editors.Dialect{Format: setting.Format}}}
	if isInProject(setting.Paths[0]) {
		file.Project = s.Project
	}
	return file
}

// planSetting puts a server's name into a setting, or takes it out.
func (s Switcher) planSetting(editor *editors.Editor, setting foundSwitch, name string, turn Turn) *Change {
	change := &Change{File: s.fileOf(editor, setting), Name: name, setting: keysOf(setting.Switch, s.Project)}
	apply := func(from document, path []string) (document, error) {
		return withListing(from, path, setting, name, turn)
	}
	if setting.Rule == editors.OffByName {
		change.setting = append(change.setting, memberFor(name))
		apply = func(from document, path []string) (document, error) {
			if turn == On {
				return from.remove(path...)
			}
			return setFields(from, []field{{subPath(path, setting.Field), false}})
		}
	}
	if turn == On {
		return s.History.planRestoring(change, apply)
	}
	return change.planWith(func(before content) error { return change.planEdit(before, apply) })
}

func withListing(from document, path []string, setting foundSwitch, name string, turn Turn) (document, error) {
	list := from.Get(path...)
	if list.Exists() && !hasShape(list, editors.Strings) {
		return nil, from.errorAt(fmt.Sprintf("%q must be a list of names", path[len(path)-1]), path...)
	}
	isThisServer := func(listed string) bool { return isSameName(setting.Switch, listed, name) }
	names := namesIn(list)
	switch isListed := slices.ContainsFunc(names, isThisServer); {
	case turn == On && isListed:
		return from.set(slices.DeleteFunc(names, isThisServer), path...)
	case turn == Off && !isListed:
		return from.set(append(names, name), path...)
	}
	return from, nil
}

// SwitchesPerProject reports whether the editor can switch a user's server off for one project alone.
func SwitchesPerProject(editor *editors.Editor) bool {
	return slices.ContainsFunc(editor.Switches, func(setting editors.Switch) bool { return setting.Writable && isForOneProject(setting) })
}
