package ideconfig

import (
	"bytes"
	"slices"

	"golang.org/x/text/encoding/unicode"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

var bom = []byte("\ufeff")

// planText plans a repair of the file as a whole. before and after stand for it in its diff.
func planText(file File, before, after string, mend func([]byte) ([]byte, error)) *Change {
	change := &Change{File: file, summary: [2]string{before, after}}
	return change.planWith(func(found content) (err error) {
		change.before, change.after = found, found
		change.after.data, err = mend(found.data)
		return err
	})
}

// PlanRemoveBOM plans to take the byte order mark off a file.
func PlanRemoveBOM(file File) *Change {
	return planText(file, "(a byte order mark){", "{", func(data []byte) ([]byte, error) { return bytes.TrimPrefix(data, bom), nil })
}

// PlanPlainText plans to save a file as UTF-8, with plain quotes and spaces in place of those that keep it from being read.
func PlanPlainText(file File) *Change {
	return planText(file, "(UTF-16, curly quotes or special spaces)", "(UTF-8, with plain quotes and spaces)", func(data []byte) ([]byte, error) {
		return asPlainText(data, file.Dialect().TOML)
	})
}

// HasPlainText reports whether PlanPlainText would make the file readable.
func HasPlainText(file File) bool {
	found, err := readContent(file.Path)
	if err == nil {
		_, err = asPlainText(found.data, file.Dialect().TOML)
	}
	return err == nil
}

// asPlainText changes no more than it must to make data parse. Its error is the parser's.
func asPlainText(data []byte, isTOML bool) ([]byte, error) {
	if jsonc.IsUTF16(data) {
		decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
		if err != nil {
			return nil, err
		}
		data = decoded
	}
	_, err := parse(data, isTOML)
	if err == nil {
		return data, nil
	}
	for _, candidate := range jsonc.Straightened(data, isTOML) {
		if _, stillWrong := parse(candidate, isTOML); stillWrong == nil {
			return candidate, nil
		}
	}
	return nil, err
}

// PlanJoinRoots plans to make one block of a root key that the file has more than once.
func PlanJoinRoots(file File) *Change {
	block := jsonc.Format(file.Root()) + ": {…}"
	return planText(file, block+",\n"+block, block+" (with the servers of both)", func(data []byte) ([]byte, error) {
		parsed, err := jsonc.Parse(data)
		if err == nil {
			parsed, err = parsed.Join(file.rootPath()...)
		}
		if err != nil {
			return nil, err
		}
		return parsed.Bytes(), nil
	})
}

// PlanMove plans to bring entries to where their editor reads them, spelt as they are if it understands that. Those
// under another key of the same file leave it. A former file is left whole, for an older editor. program is as for Respelt.
func PlanMove(entries []Entry, to File, program Server) (changes []*Change) {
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
		arrival := plan(to, entry.Name, entry.arrivalIn(to, program))
		changes = append(changes, arrival)
		if entry.File.Path == to.Path {
			departure := plan(entry.File, entry.Name, entry.departure)
			departure.Needs = arrival
			changes = append(changes, departure)
		}
	}
	return changes
}

func (e Entry) arrivalIn(to File, program Server) edit {
	return func(from document, path []string) (moved document, err error) {
		old := at(e.File.rootPath(), e.Name)
		switch {
		case from.Get(path...).Exists():
			return from, nil
		case e.File.Path == to.Path && from.Get(old...).Exists():
			moved, err = from.take(from, old, path)
		default:
			moved, err = from.set(e.text, path...)
		}
		if err != nil || !e.needsRespelling(to) {
			return moved, err
		}
		return update(moved, path, Entry{Server: e.Respelt(program), File: to}, nil)
	}
}

// needsRespelling reports whether the entry, as it is spelt, would cost the editor other servers too.
func (e Entry) needsRespelling(to File) bool {
	return e.WrongDialect() != "" && to.Dialect().BadEntry != editors.ThatAlone && !e.IsWebSocket()
}

// departure also removes a container that is left empty, which the editor would take for a malformed server.
func (e Entry) departure(from document, path []string) (document, error) {
	rest, err := from.remove(path...)
	if err != nil || e.File.container == "" {
		return rest, err
	}
	for range rest.Get(e.File.rootPath()...).Members() {
		return rest, nil
	}
	return rest.remove(e.File.rootPath()...)
}

// canRename reports whether the wrong root holds only servers that the editor will take, and the right one is not there yet.
func canRename(from, to File) bool {
	parsed, err := ReadDocument(to.Path)
	if err != nil || to.section != "" || from.container != "" || parsed.Get(to.Root()).Exists() {
		return false
	}
	return !slices.ContainsFunc(readEntries(from, parsed.Get(from.Root())), func(entry Entry) bool {
		return !parseFragment(entry.text).IsObject() || entry.needsRespelling(to) || entry.Fault != nil && to.Dialect().BadEntry != editors.ThatAlone
	})
}

func planRename(from string, file File) *Change {
	change := planText(file, jsonc.Format(from)+": {", jsonc.Format(file.Root())+": {", func(data []byte) ([]byte, error) {
		return renameRoot(data, from, file.Root())
	})
	change.renamedRoot = from
	return change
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
