package ideconfig

import (
	"errors"
	"fmt"
	"slices"

	"mcpdesk/ideconfig/editors"
)

// Resolution is what an editor's other files and settings make of an entry. Reader.Configs fills it in.
type Resolution struct {
	// Parts are the entries of this name that the editor has merged to make this one. Without a merge it is nil.
	Parts []Entry
	// IsPart says that the entry is only one of the Parts of another.
	IsPart bool
	// Replacement is the entry of this name that the editor uses in place of this one, if there is one.
	Replacement *Entry
	// OffBy names the setting outside the entry that has made it Disabled, and LimitedBy one that denies some of its tools.
	OffBy, LimitedBy string
	// Blocked says that a fault in another entry or file keeps the editor from loading this one.
	Blocked bool
}

// InForce reports whether the editor goes by this entry for its name. It may still be invalid or switched off.
func (e Entry) InForce() bool { return !e.IsPart && e.Replacement == nil }

// Written is the entry as its own file has it, without what a merge adds.
func (e Entry) Written() Entry {
	for _, part := range e.Parts {
		if part.File == e.File {
			return part
		}
	}
	return e
}

// HasArgsOfAnotherFile reports whether a merge has given the entry its arguments from another file than its command.
func (e Entry) HasArgsOfAnotherFile() bool {
	for _, part := range slices.Backward(e.Parts) {
		if parseFragment(part.contribution()).Get("args").Exists() {
			return part.File.Path != e.File.Path
		}
	}
	return false
}

// Project is the folder of the project that has had a say in the entry, or is empty.
func (e Entry) Project() string {
	for _, part := range e.Parts {
		if part.File.Project != "" {
			return part.File.Project
		}
	}
	return e.File.Project
}

// resolve returns the configs with each entry's Resolution. A merged entry stands in the file that has its command or URL.
func (r *Reader) resolve(host Host, editor *editors.Editor, project string, configs []Config) []Config {
	configs = slices.Clone(configs)
	byName := map[string][]*Entry{} // in each list, the overriding entries come later
	for i := range configs {
		configs[i].Entries = slices.Clone(configs[i].Entries)
		configs[i].Misplaced = host.trulyMisplaced(configs[i])
		for j := range configs[i].Entries {
			entry := &configs[i].Entries[j]
			host.checkNeededFiles(entry)
			byName[entry.Name] = append(byName[entry.Name], entry)
		}
	}
	if len(byName) == 0 {
		return configs
	}
	projectSwitches, generalSwitches := r.readSwitches(host, editor, project)
	for _, entries := range byName {
		// The switches for a project's own entries come first, because they decide which entry counts.
		for _, entry := range entries {
			if entry.File.Level() == ProjectLevel {
				applySwitches(projectSwitches, entry)
			}
		}
		if editor.Merges {
			merge(entries)
		} else {
			override(entries)
		}
		for _, entry := range entries {
			applySwitches(generalSwitches, entry)
		}
	}
	markBlocked(configs)
	return configs
}

// override gives each entry that another replaces its Replacement.
func override(entries []*Entry) {
	isPassedOver := func(entry *Entry) bool {
		return entry.OffBy != "" || (entry.IsInvalid() && entry.File.Dialect().Schema.SkipsInvalid)
	}
	for _, entry := range entries {
		for _, other := range entries {
			takesItsPlace := other.File.Overrides(entry.File) || (isPassedOver(entry) && entry.File.Overrides(other.File))
			if takesItsPlace && !isPassedOver(other) {
				entry.Replacement = other
			}
		}
	}
}

func markBlocked(configs []Config) {
	worst := editors.ThatAlone
	losses := make([]editors.Loss, len(configs))
	for i, config := range configs {
		losses[i] = config.Cost()
		worst = max(worst, losses[i])
	}
	for i, config := range configs {
		for j := range config.Entries {
			config.Entries[j].Blocked = worst == editors.EveryFile || losses[i] == editors.WholeFile
		}
	}
}

// Cost is what the editor gives up because of the file's faults.
func (c Config) Cost() editors.Loss {
	dialect := c.File.Dialect()
	if c.Err != nil || c.Rejected != nil {
		return max(dialect.BadFile, editors.WholeFile)
	}
	loss := editors.ThatAlone
	for _, entry := range c.Entries {
		loss = max(loss, entry.Cost())
	}
	if c.HasStrayContainer() {
		loss = max(loss, dialect.BadEntry)
	}
	return loss
}

// HasStrayContainer reports whether some of the Misplaced are under the root, in what the editor takes for one malformed server.
func (c Config) HasStrayContainer() bool {
	return slices.ContainsFunc(c.Misplaced, func(entry Entry) bool { return entry.File.root == "" })
}

// errMissingFile ends the fault of an entry whose {file:…} is missing.
var errMissingFile = errors.New("which does not exist")

// checkNeededFiles is for an editor that puts files in place of {file:…} before it parses its own.
func (h Host) checkNeededFiles(entry *Entry) {
	if !entry.File.Dialect().Variables.NeedsFiles {
		return
	}
	for _, v := range entry.variables() {
		if v.form != "{file:X}" {
			continue
		}
		if path := h.fileNamed(v, entry.File); !exists(path) {
			entry.Fault = fmt.Errorf("it takes a value from %s, %w", path, errMissingFile)
		}
	}
}
