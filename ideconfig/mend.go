package ideconfig

import (
	"bytes"
	"slices"

	"mcpdesk/ideconfig/jsonc"
)

var bom = []byte("\ufeff")

// PlanRemoveBOM plans to take the byte order mark off a file.
func PlanRemoveBOM(file File) *Change {
	change := &Change{File: file}
	return change.planWith(func(before content) error {
		change.before, change.after = before, content{data: bytes.TrimPrefix(before.data, bom), exists: before.exists}
		return nil
	})
}

// PlanMove plans to bring entries, spelt as they are, to where their editor reads them. Those under
// another root key of the same file leave it. A former file is left whole, for an older editor.
func PlanMove(entries []Entry, to File) (changes []*Change) {
	present := Read(to)
	if from := entries[0].File; from.Path == to.Path && canRename(from, to) {
		return []*Change{planRename(from.Root(), to)}
	}
	if !to.Dialect().TOML {
		entries = slices.Clone(entries)
		slices.Reverse(entries) // each goes first in its object
	}
	for _, entry := range entries {
		if _, taken := present.Entry(entry.Name); taken {
			continue
		}
		changes = append(changes, plan(to, entry.Name, func(from document, path []string) (document, error) {
			if from.Get(path...).Exists() {
				return from, nil
			}
			if old := at(entry.File.rootPath(), entry.Name); entry.File.Path == to.Path && from.Get(old...).Exists() {
				return from.take(from, old, path)
			}
			return from.set(entry.text, path...)
		}))
		if entry.File.Path == to.Path {
			changes = append(changes, plan(entry.File, entry.Name, removeEntry))
		}
	}
	return changes
}

// canRename reports whether the wrong root holds only servers, and the right one is not there yet.
func canRename(from, to File) bool {
	parsed, err := ReadDocument(to.Path)
	return err == nil && to.section == "" && !parsed.Get(to.Root()).Exists() &&
		!slices.ContainsFunc(readEntries(from, parsed.Get(from.Root())), func(entry Entry) bool { return !parseFragment(entry.text).IsObject() })
}

func planRename(from string, file File) *Change {
	change := &Change{File: file, renamedRoot: from}
	return change.planWith(func(before content) (err error) {
		change.before, change.after = before, before
		change.after.data, err = renameRoot(before.data, from, file.Root())
		return err
	})
}

// renameRoot leaves a file that has both keys as it is.
func renameRoot(data []byte, from, to string) ([]byte, error) {
	parsed, err := jsonc.Parse(data)
	if err == nil && !parsed.Get(to).Exists() {
		parsed, err = parsed.Rename(from, to)
	}
	if err != nil {
		return data, err
	}
	return parsed.Bytes(), nil
}
