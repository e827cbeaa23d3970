package ideconfig

import (
	"errors"
	"slices"
	"strconv"

	"mcpdesk/ideconfig/editors"
)

// Turn is which way a change switches a server. It is empty for a change of another kind.
type Turn string

// The turns.
const (
	Off Turn = "off"
	On  Turn = "on"
)

func (t Turn) opposite() Turn {
	switch t {
	case Off:
		return On
	case On:
		return Off
	}
	return t
}

// Switcher plans to switch servers off and on, each in the way that its editor obeys: by a flag in the entry,
// by a setting elsewhere, or else by moving the entry to the Parking.
type Switcher struct {
	Host    Host
	History History
	Parking Parking
	Reader  *Reader
	// Project is the one that is open, if any. With OnlyProject, nothing changes for any other.
	Project     string
	OnlyProject bool
}

// Plan gives the changes that switch a server in one editor. There are none if it has no such server, or has it that way already.
func (s Switcher) Plan(editor *editors.Editor, name string, turn Turn) (changes []*Change) {
	configs := s.Reader.Configs(s.Host, editor, s.Project)
	var entries []Entry
	for _, config := range configs {
		if entry, has := config.Entry(name); has {
			entries = append(entries, entry)
		}
	}
	if turn == Off {
		changes = s.planOff(entries)
	} else {
		changes = s.planOn(editor, configs, entries, name)
	}
	for _, change := range changes {
		change.Turns = turn
	}
	return changes
}

func (s Switcher) mayChange(file File) bool { return !s.OnlyProject || file.Level() != UserLevel }

func (s Switcher) planOff(entries []Entry) (changes []*Change) {
	hasSetSwitch := false
	for _, entry := range entries {
		hasOwnFlag := hasFlag(entry.File.Dialect())
		setting, hasSetting := s.settingFor(entry)
		switch {
		case entry.OffBy != "" && s.isOffEverywhereWanted(entry):
		case hasSetting && !hasOwnFlag:
			if !hasSetSwitch {
				changes = append(changes, s.planSetting(entry.File.Editor, setting, entry.Name, Off))
			}
			hasSetSwitch = true
		case !s.mayChange(entry.File) && hasOwnFlag && (!entry.InForce() || entry.Disabled):
		case !s.mayChange(entry.File):
			changes = append(changes, refusal(entry, "it is registered for every project, and "+entry.File.Editor.Name+
				" has no switch for one alone", "Switch it off everywhere, without --project."))
		case hasOwnFlag:
			changes = append(changes, planFlagOff(entry.Written())...)
		default:
			changes = append(changes, s.planPark(entry)...)
		}
	}
	return changes
}

// isOffEverywhereWanted is for an entry that a setting has switched off. For a user's entry, that may hold in this project alone.
func (s Switcher) isOffEverywhereWanted(entry Entry) bool {
	if s.OnlyProject || s.Project == "" || entry.File.Level() != UserLevel {
		return true
	}
	_, general := s.Reader.readSwitches(s.Host, entry.File.Editor, "")
	return slices.ContainsFunc(general, func(found foundSwitch) bool { return found.switchesOff(entry.Name) })
}

func (s Switcher) planOn(editor *editors.Editor, configs []Config, entries []Entry, name string) (changes []*Change) {
	for _, config := range configs {
		if s.mayChange(config.File) && !hasFlag(config.File.Dialect()) && s.Parking.Holds(config.File, name) {
			changes = append(changes, s.planUnpark(config.File, name)...)
		}
	}
	if len(entries) == 0 && len(changes) == 0 {
		return nil
	}
	for _, entry := range entries {
		switch {
		case !readEntry(entry.File, name, parseFragment(entry.Written().text)).Disabled:
		case s.mayChange(entry.File):
			changes = append(changes, s.History.planRestoring(&Change{File: entry.File, Name: name}, func(from document, path []string) (document, error) {
				return s.withoutFlag(entry.File, from, path)
			}))
		case entry.Replacement == nil:
			changes = append(changes, refusal(entry, "it is switched off for every project", "Switch it on everywhere, without --project."))
		}
	}
	return append(changes, s.planSettingsOn(editor, entries, name)...)
}

func refusal(entry Entry, reason, next string) *Change {
	return &Change{File: entry.File, Name: entry.Name, Err: &FileError{Path: entry.File.Path, Err: errors.New(reason), Next: next}}
}

// hasFlag reports whether the editor is known to obey a key in the entry.
func hasFlag(dialect editors.Dialect) bool {
	return dialect.EnabledKey != "" || dialect.Disabled == editors.Yes && !dialect.DisabledIsRecent
}

// flagOf is the key of an entry's switch, and the value that means on.
func flagOf(dialect editors.Dialect) (key string, on bool) {
	if dialect.EnabledKey != "" {
		return dialect.EnabledKey, true
	}
	return "disabled", false
}

// planFlagOff leaves alone a part of a merged entry that says nothing of the switch.
func planFlagOff(entry Entry) []*Change {
	key, on := flagOf(entry.File.Dialect())
	if entry.File.container != "" {
		key, on = "disabled", false // as the newer format in a container spells it
	}
	flag := parseFragment(entry.text).Get(key)
	isSilentPart := !entry.HasTarget() && !entry.FromExtension && !flag.Exists()
	if isSilentPart || string(flag.Text()) == strconv.FormatBool(!on) {
		return nil
	}
	return []*Change{plan(entry.File, entry.Name, func(from document, path []string) (document, error) {
		if !from.Get(path...).IsObject() {
			return nil, errChanged
		}
		return from.set(!on, subPath(path, key)...)
	})}
}

// withoutFlag switches an entry on. A key that we added goes again, and one of the user's stays with the other value.
func (s Switcher) withoutFlag(file File, from document, path []string) (document, error) {
	earlier := s.History.beforeTurningOff(file, path)
	var fields []field
	for key, on := range map[string]bool{"disabled": false, file.Dialect().EnabledKey: true} {
		keyPath := subPath(path, key)
		if string(from.Get(keyPath...).Text()) != strconv.FormatBool(!on) {
			continue
		}
		if earlier != nil && !earlier.Get(keyPath...).Exists() {
			fields = append(fields, field{keyPath, nil})
		} else {
			fields = append(fields, field{keyPath, on})
		}
	}
	return setFields(from, fields)
}
