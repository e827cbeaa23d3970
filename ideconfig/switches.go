package ideconfig

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// foundSwitch is a switch of the table that some file has a value for.
type foundSwitch struct {
	editors.Switch
	value jsonc.Value
	path  string
}

// readSwitches reads the editor's switches: those for a project's own entries, and those for every entry.
func (r *Reader) readSwitches(host Host, editor *editors.Editor, project string) (forProject, general []foundSwitch) {
	for _, each := range editor.Switches {
		keys := keysOf(each, project)
		for _, file := range host.locateOne(editor, &editors.File{Paths: each.Paths}, project) {
			value := r.setting(file.Path, each.Format, keys)
			if !value.Exists() {
				continue
			}
			found := foundSwitch{Switch: each, value: value, path: file.Path}
			if each.ProjectEntries {
				forProject = append(forProject, found)
			} else {
				general = append(general, found)
			}
		}
	}
	return forProject, general
}

// keysOf leads to a switch's setting.
func keysOf(s editors.Switch, project string) []string {
	keys := slices.Clone(s.Key)
	if i := slices.Index(keys, editors.ThisProject); i >= 0 {
		keys[i] = filepath.ToSlash(project)
	}
	return keys
}

// applySwitches notes in the entry what the switches say of it.
func applySwitches(switches []foundSwitch, entry *Entry) {
	for _, s := range switches {
		switch {
		case s.deniesToolsOf(entry.Name):
			entry.LimitedBy = s.String()
		case s.switchesOff(entry.Name):
			entry.Disabled = true
			entry.OffBy = s.String()
		}
	}
}

// String names the setting and its file.
func (s foundSwitch) String() string {
	keys := slices.DeleteFunc(slices.Clone(s.Key), func(key string) bool { return key == editors.ThisProject })
	if len(keys) == 0 {
		return s.path
	}
	return fmt.Sprintf("%q in %s", strings.Join(keys, "."), s.path)
}

func (s foundSwitch) switchesOff(name string) bool {
	switch s.Rule {
	case editors.OffIfListed:
		return s.lists(name)
	case editors.OffUnlessListed:
		return !s.lists(name) && hasShape(s.value, editors.Strings)
	case editors.OffByName:
		return s.value.Get(memberFor(name), s.Field).Text() == "false"
	case editors.OffByValue:
		return textOf(s.value) == s.Field
	}
	return false
}

// lists reports whether the setting is a list that has the server's name.
func (s foundSwitch) lists(name string) bool {
	return slices.ContainsFunc(s.value.Items(), func(item jsonc.Value) bool {
		if s.Field != "" {
			item = item.Get(s.Field)
		}
		return isSameName(s.Switch, textOf(item), name) || s.Globs && matchesGlob(textOf(item), name)
	})
}

// listsByGlob reports whether the setting has a pattern that takes in this server, and perhaps others.
func (s foundSwitch) listsByGlob(name string) bool {
	return s.Globs && slices.ContainsFunc(namesIn(s.value), func(listed string) bool { return listed != name && matchesGlob(listed, name) })
}

func matchesGlob(glob, name string) bool {
	pattern := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(glob))
	matches, _ := regexp.MatchString("^"+pattern+"$", name) // a pattern that does not compile matches nothing
	return matches
}

func isSameName(s editors.Switch, listed, name string) bool {
	return listed == name || s.IgnoresCase && memberFor(listed) == memberFor(name)
}

// memberFor is a server's key in a setting with the rule OffByName.
func memberFor(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func (s foundSwitch) deniesToolsOf(name string) bool {
	if s.Rule != editors.DeniesTools {
		return false
	}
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
		beforeStar, _, _ := strings.Cut(tool, "*")
		namesWholeServer := beforeStar == strings.TrimRight(prefix, "_")
		return namesWholeServer || strings.HasPrefix(tool, prefix)
	})
}
