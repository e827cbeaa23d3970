package ideconfig

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// setSwitch is a switch of the table that some file has a value for.
type setSwitch struct {
	editors.Switch
	value jsonc.Value
	path  string
}

type setSwitches []setSwitch

func (r *Reader) readSwitches(host Host, editor *editors.Editor, project string) (switches setSwitches) {
	for _, each := range editor.Switches {
		keys := slices.Clone(each.Key)
		if i := slices.Index(keys, editors.ThisProject); i >= 0 {
			keys[i] = filepath.ToSlash(project)
		}
		for _, file := range host.locateOne(editor, &editors.File{Paths: each.Paths}, project) {
			if value := r.setting(file.Path, each.TOML, keys); value.Exists() {
				switches = append(switches, setSwitch{Switch: each, value: value, path: file.Path})
			}
		}
	}
	return switches
}

// apply notes in the entry what the switches say of it. Those for a project's own entries come first, as they decide which entry counts.
func (switches setSwitches) apply(entry *Entry, forProjectEntries bool) {
	for _, s := range switches {
		if s.ProjectEntries != forProjectEntries || s.ProjectEntries && entry.File.Level() != ProjectLevel {
			continue
		}
		switch {
		case s.Rule == editors.DeniesTools && s.deniesToolsOf(entry.Name):
			entry.LimitedBy = s.String()
		case s.Rule != editors.DeniesTools && s.switchesOff(entry.Name):
			entry.Disabled, entry.OffBy = true, s.String()
		}
	}
}

// String names the setting and its file.
func (s setSwitch) String() string {
	keys := slices.DeleteFunc(slices.Clone(s.Key), func(key string) bool { return key == editors.ThisProject })
	if len(keys) == 0 {
		return s.path
	}
	return fmt.Sprintf("%q in %s", strings.Join(keys, "."), s.path)
}

func (s setSwitch) switchesOff(name string) bool {
	isNamed := func(other string) bool {
		return other == name || s.IgnoresCase && strings.EqualFold(strings.TrimSpace(other), strings.TrimSpace(name))
	}
	isListed := slices.ContainsFunc(s.value.Items(), func(item jsonc.Value) bool {
		if s.Field != "" {
			item = item.Get(s.Field)
		}
		return isNamed(textOf(item))
	})
	switch s.Rule {
	case editors.OffIfListed:
		return isListed
	case editors.OffUnlessListed:
		return !isListed && hasShape(s.value, editors.Strings)
	case editors.OffByName:
		return s.value.Get(strings.ToLower(strings.TrimSpace(name)), s.Field).Text() == "false"
	}
	return textOf(s.value) == s.Field
}

func (s setSwitch) deniesToolsOf(name string) bool {
	var denied []string
	for _, item := range s.value.Items() {
		denied = append(denied, textOf(item))
	}
	for tool, value := range s.value.Members() {
		if value.Text() == "false" {
			denied = append(denied, tool)
		}
	}
	prefix := fmt.Sprintf(s.ToolPrefix, name)
	return slices.ContainsFunc(denied, func(tool string) bool {
		start, _, _ := strings.Cut(tool, "*")
		return strings.HasPrefix(tool, prefix) || start == strings.TrimRight(prefix, "_")
	})
}
