package ideconfig

import (
	"bytes"
	"slices"

	"golang.org/x/text/encoding/unicode"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

var bom = []byte("\ufeff")

// planText plans a repair of the file as a whole.
func planText(file File, shown summary, repair func([]byte) ([]byte, error)) *Change {
	change := &Change{File: file, summary: shown}
	return change.planWith(func(found content) error {
		repaired, err := repair(found.data)
		change.before = found
		change.after = content{data: repaired, exists: found.exists}
		return err
	})
}

// PlanRemoveBOM plans to take the byte order mark off a file.
func PlanRemoveBOM(file File) *Change {
	shown := summary{before: "(a byte order mark){", after: "{"}
	return planText(file, shown, func(data []byte) ([]byte, error) {
		return bytes.TrimPrefix(data, bom), nil
	})
}

// PlanPlainText plans to save a file as UTF-8, with plain quotes and spaces in place of those that keep it from being read.
func PlanPlainText(file File) *Change {
	shown := summary{before: "(UTF-16, curly quotes or special spaces)", after: "(UTF-8, with plain quotes and spaces)"}
	return planText(file, shown, func(data []byte) ([]byte, error) {
		return asPlainText(data, file.Dialect().Format)
	})
}

// HasPlainText reports whether PlanPlainText would make the file readable.
func HasPlainText(file File) bool {
	found, err := readContent(file.Path)
	if err != nil {
		return false
	}
	_, err = asPlainText(found.data, file.Dialect().Format)
	return err == nil
}

// asPlainText changes no more than it must to make data parse. Its error is the parser's.
func asPlainText(data []byte, format editors.Format) ([]byte, error) {
	if jsonc.IsUTF16(data) {
		decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
		if err != nil {
			return nil, err
		}
		data = decoded
	}
	_, err := parse(data, format)
	if err == nil {
		return data, nil
	}
	for _, candidate := range jsonc.Straightened(data, format != editors.JSON) {
		if _, stillWrong := parse(candidate, format); stillWrong == nil {
			return candidate, nil
		}
	}
	return nil, err
}

// PlanJoinRoots plans to make one block of a root key that the file has more than once.
func PlanJoinRoots(file File) *Change {
	block := jsonc.Format(file.Root()) + ": {…}"
	shown := summary{before: block + ",\n" + block, after: block + " (with the servers of both)"}
	return planText(file, shown, func(data []byte) ([]byte, error) {
		parsed, err := jsonc.Parse(data)
		if err != nil {
			return nil, err
		}
		joined, err := parsed.Join(file.rootPath()...)
		if err != nil {
			return nil, err
		}
		return joined.Bytes(), nil
	})
}

// PlanMove plans to bring entries to where their editor reads them. They keep their spelling if the editor understands it.
// An entry under another key of the same file is removed from there. A former file is left whole, for an older editor.
// program is as for Respelt.
func PlanMove(entries []Entry, to File, program Server) (changes []*Change) {
	present := Read(to)
	if from := entries[0].File; from.Path == to.Path && canRename(from, to) {
		return []*Change{planRename(from.Root(), to)}
	}
	if to.Dialect().Format == editors.JSON {
		entries = slices.Clone(entries)
		slices.Reverse(entries) // each goes first in its object
	}
	for _, entry := range entries {
		if _, taken := present.Entry(entry.Name); taken {
			continue
		}
		addition := plan(to, entry.Name, entry.copyTo(to, program))
		changes = append(changes, addition)
		if entry.File.Path == to.Path {
			removal := plan(entry.File, entry.Name, entry.removeMoved)
			removal.Needs = addition
			changes = append(changes, removal)
		}
	}
	return changes
}

// copyTo is the first half of a move. It leaves an entry of the same name at the destination alone.
func (e Entry) copyTo(to File, program Server) edit {
	return func(from document, path []string) (moved document, err error) {
		old := subPath(e.File.rootPath(), e.Name)
		switch {
		case from.Get(path...).Exists():
			return from, nil
		case e.File.Path == to.Path && from.Get(old...).Exists():
			moved, err = from.copyFrom(from, old, path)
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

// removeMoved is the second half of a move. It also removes a container that is left empty, which the editor
// would take for a malformed server.
func (e Entry) removeMoved(from document, path []string) (document, error) {
	rest, err := from.remove(path...)
	if err != nil {
		return nil, err
	}
	if e.File.container == "" || rest.Get(e.File.rootPath()...).HasMembers() {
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
	for _, entry := range readEntries(from, parsed.Get(from.Root())) {
		breaksOthers := entry.Fault != nil && to.Dialect().BadEntry != editors.ThatAlone
		if breaksOthers || to.needsShellFor(entry.Server) || entry.needsRespelling(to) || !parseFragment(entry.text).IsObject() {
			return false
		}
	}
	return true
}

func planRename(from string, file File) *Change {
	shown := summary{before: jsonc.Format(from) + ": {", after: jsonc.Format(file.Root()) + ": {"}
	change := planText(file, shown, func(data []byte) ([]byte, error) {
		return renameRoot(data, from, file.Root())
	})
	change.renamedRoot = from
	return change
}

// renameRoot leaves a file that has both keys as it is.
func renameRoot(data []byte, from, to string) ([]byte, error) {
	parsed, err := jsonc.Parse(data)
	if err != nil {
		return data, err
	}
	if parsed.Get(to).Exists() {
		return data, nil
	}
	renamed, err := parsed.Rename(to, from)
	if err != nil {
		return data, err
	}
	return renamed.Bytes(), nil
}
