package ideconfig

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// takeBackEntry reverses what the step did to its entry, in a file that has since been edited.
func (s step) takeBackEntry(now, original []byte) ([]byte, error) {
	if s.RenamedRoot != "" {
		return renameRoot(now, s.Root, s.RenamedRoot)
	}
	if s.Name == "" {
		return s.takeBackBOM(now, original), nil
	}
	backup, err := parse(original, s.format())
	if err != nil {
		return nil, err
	}
	edited, err := parse(now, s.format())
	if err != nil {
		return nil, err
	}
	revert := s.revertEntry
	switch {
	case s.RenamedFrom != "":
		revert = s.revertRenaming
	case s.SettingFor != "" && (edited.Get(s.entryPath()...).IsArray() || backup.Get(s.entryPath()...).IsArray()):
		revert = s.revertList
	}
	reverted, err := revert(edited, backup)
	if err != nil {
		return nil, err
	}
	return reverted.Bytes(), nil
}

// revertEntry brings the entry back to what the backup has, and keeps what somebody has changed in it since the step.
func (s step) revertEntry(edited, backup document) (document, error) {
	path := s.entryPath()
	before, current := backup.Get(path...), edited.Get(path...)
	stepLeftEntry := s.AfterEntry != ""
	if current.Exists() != stepLeftEntry {
		return edited, nil // somebody has added or removed it since, and that stands
	}
	if !before.Exists() {
		return edited.remove(path...)
	}
	if !current.IsObject() || !before.IsObject() {
		return edited.copyFrom(backup, path, path)
	}
	// Copying a TOML entry moves it to the end of the file, which is worth it only to bring comments back.
	isUntouched := sameJSON(current.Text(), s.AfterEntry)
	if isUntouched && (!s.TOML || hasLostComments(backup, edited, path)) {
		return edited.copyFrom(backup, path, path)
	}
	if editor, err := EditorByID(s.Editor); err == nil && !isUntouched && s.SettingFor == "" {
		return s.revertUnderWrapper(s.fileToRead(editor), edited, backup)
	}
	return revertFields(edited, path, before, parseFragment(s.AfterEntry))
}

// revertFields turns each field of the entry at path from after back to before, unless it has been changed since.
func revertFields(edited document, path []string, before, after jsonc.Value) (document, error) {
	wasChangedSince := func(f field) bool {
		return !sameJSON(edited.Get(f.path...).Text(), after.Get(f.path[len(path):]...).Text())
	}
	return setFields(edited, slices.DeleteFunc(reversal(path, before, after), wasChangedSince))
}

// revertUnderWrapper takes back the server's own fields and its wrapper apart. Field by field, an entry whose
// arguments have been changed since would get its own command back, and keep the wrapper's arguments.
func (s step) revertUnderWrapper(file File, edited, backup document) (document, error) {
	path := s.entryPath()
	was, left := readEntry(file, s.Name, backup.Get(path...)), readEntry(file, s.Name, parseFragment(s.AfterEntry))
	if !was.Wrapper.IsPresent() && !left.Wrapper.IsPresent() && !readEntry(file, s.Name, edited.Get(path...)).Wrapper.IsPresent() {
		return revertFields(edited, path, backup.Get(path...), parseFragment(s.AfterEntry))
	}
	afterStep, err := backup.set(s.AfterEntry, path...)
	if err != nil {
		return nil, err
	}
	before, beforeErr := takeWrapperOff(backup, path, was)
	after, afterErr := takeWrapperOff(afterStep, path, left)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return nil, err
	}
	revert := func(bare document, path []string) (document, error) {
		return revertFields(bare, path, before.Get(path...), after.Get(path...))
	}
	rewrap := func(present Wrapper) Wrapper {
		if !s.Wraps {
			return present
		}
		wanted := was.Wrapper
		if !wanted.IsPresent() {
			wanted = Wrapper{Program: present.Program, Flags: present.Flags, Editors: present.Editors}
		}
		wanted.Keys = cmp.Or(wanted.Keys, present.Keys) // for a stand-in that has to stay
		return wanted
	}
	return underWrapper(file, s.Name, revert, rewrap)(edited, path)
}

// takeBackBOM puts a byte order mark back. Any other repair of a whole file cannot be told from the edits made since.
func (s step) takeBackBOM(now, original []byte) []byte {
	rest, hadBOM := bytes.CutPrefix(original, bom)
	withoutBOM := content{data: rest, exists: true}
	if !hadBOM || withoutBOM.hash() != s.AfterHash {
		return now
	}
	return slices.Concat(bom, bytes.TrimPrefix(now, bom))
}

// hasLostComments reports whether the TOML entry at path has fewer comments now than it had.
func hasLostComments(old, now document, path []string) bool {
	comments := func(d document) int { return strings.Count(d.(tomlDocument).Tables(path, path), "#") }
	return comments(now) < comments(old)
}

// reversal lists the fields that turn after back into before, and no others.
func reversal(path []string, before, after jsonc.Value) []field {
	var fields []field
	for name, value := range before.Members() {
		if value.IsObject() && after.Get(name).IsObject() {
			fields = append(fields, reversal(subPath(path, name), value, after.Get(name))...)
		} else if !sameJSON(value.Text(), after.Get(name).Text()) {
			fields = append(fields, field{subPath(path, name), value.Text()})
		}
	}
	for name := range after.Members() {
		if !before.Get(name).Exists() {
			fields = append(fields, field{subPath(path, name), nil})
		}
	}
	return fields
}

// revertRenaming leaves things as they are if somebody has since used the old name, or dropped the new one.
func (s step) revertRenaming(edited, backup document) (document, error) {
	if edited.Get(s.pathBefore()...).Exists() || !edited.Get(s.entryPath()...).Exists() {
		return edited, nil
	}
	renamed, err := edited.rename(s.RenamedFrom, s.entryPath()...)
	if err != nil {
		return nil, err
	}
	s.Name = s.RenamedFrom
	return s.revertEntry(renamed, backup)
}

// revertList takes back what the step did to a list of names, and keeps the names that have come or gone since.
func (s step) revertList(edited, backup document) (document, error) {
	path := s.entryPath()
	before, after, now := namesIn(backup.Get(path...)), namesIn(parseFragment(s.AfterEntry)), namesIn(edited.Get(path...))
	wanted := slices.DeleteFunc(slices.Clone(now), func(name string) bool { return slices.Contains(after, name) && !slices.Contains(before, name) })
	for _, name := range before {
		if !slices.Contains(after, name) && !slices.Contains(now, name) {
			wanted = append(wanted, name)
		}
	}
	switch {
	case slices.Equal(wanted, now):
		return edited, nil
	case len(wanted) == 0 && !backup.Get(path...).Exists():
		return edited.remove(path...)
	}
	return edited.set(wanted, path...)
}

func namesIn(list jsonc.Value) (names []string) {
	for _, item := range list.Items() {
		names = append(names, textOf(item))
	}
	return names
}
