package ideconfig

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/ideconfig/jsonc"
)

// ErrNothingToUndo is Undo's answer to an empty history.
var ErrNothingToUndo = errors.New("there is no edit to undo")

// UndoneEdit is the edit that Undo took back.
type UndoneEdit struct {
	Label string
	At    time.Time
	Files []Undone
}

// Undone is what became of one file in an Undo.
type Undone struct {
	Editor, Path string
	Server       string // empty for a repair of the file as a whole
	Outcome      UndoOutcome
	Err          error
	// Copy is where a file that had been edited since was kept before it was written.
	Copy string
}

// UndoOutcome says how much of a step there was left to take back.
type UndoOutcome int

// The outcomes. After the last two, the file has not been written.
const (
	// Restored means that the file has its exact bytes again.
	Restored UndoOutcome = iota
	// EntryTakenBack means that the file was edited since, and those edits stay.
	EntryTakenBack
	// NothingLeft means that somebody has already taken the change back, or written over it.
	NothingLeft
	// FileGone means that the file was deleted since.
	FileGone
)

// Undo takes back the last edit. A file that cannot be restored stays in the history for another try.
func (h History) Undo() (undone UndoneEdit, err error) {
	err = h.locked(func() error {
		for edit, err := range h.records {
			if err != nil {
				return err
			}
			files, failed := h.undoSteps(edit)
			undone = UndoneEdit{Label: edit.Label, At: edit.At, Files: append(files, undone.Files...)}
			if err := edit.keepOnly(failed); err != nil || len(failed) > 0 || !edit.Continues {
				return err
			}
		}
		if undone.Label != "" {
			return nil
		}
		return ErrNothingToUndo
	})
	return undone, err
}

func (h History) undoSteps(edit *record) (files []Undone, failed []step) {
	for _, s := range slices.Backward(edit.Files) { // one file may have had several steps
		undone := Undone{Editor: s.Editor, Path: s.Path, Server: s.Name}
		var err error
		undone.Outcome, undone.Copy, err = h.undoStep(edit, s)
		if err != nil {
			undone.Err = fileError(s.Path, err)
			failed = append(failed, s)
		}
		files = append(files, undone)
	}
	slices.Reverse(files)
	slices.Reverse(failed)
	for _, s := range edit.Files { // last, since files may share a folder that we made
		removeEmpty(s.NewFolders)
	}
	return files, failed
}

// keepCopy saves what somebody has written since an edit, which no backup has.
func (h History) keepCopy(s step, now content) (string, error) {
	folder := filepath.Join(h.Dir, "before-undo")
	path := filepath.Join(folder, time.Now().UTC().Format("20060102T150405.000000")+"-"+s.Editor+"-"+filepath.Base(s.Path))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	older, _ := os.ReadDir(folder) // it has just been made
	for _, old := range older[:max(0, len(older)-copiesBeforeUndo+1)] {
		_ = os.Remove(filepath.Join(folder, old.Name())) // the next undo tries again
	}
	return path, atomicwriter.WriteFile(path, now.data, privateFile)
}

const copiesBeforeUndo = 100

func (h History) undoStep(edit *record, s step) (_ UndoOutcome, keptCopy string, _ error) {
	original, err := edit.backupOf(s)
	if err != nil {
		return 0, "", err
	}
	now, err := readContent(s.Path)
	if err == nil && now.hash() != s.AfterHash {
		now, err = readSettled(s.Path, s.TOML)
	}
	switch {
	case err != nil:
		return 0, "", err
	case now.hash() == s.AfterHash:
		restoration := s.swap(now, original)
		restoration.setsMode = s.MadePrivate
		return Restored, "", restoration.run()
	case !now.exists:
		return FileGone, "", nil
	case now.equal(original):
		return NothingLeft, "", nil
	}
	data, err := s.takeBackEntry(now.data, original.data)
	if err != nil || bytes.Equal(data, now.data) {
		return NothingLeft, "", err
	}
	if keptCopy, err = h.keepCopy(s, now); err != nil {
		return 0, "", err
	}
	return EntryTakenBack, keptCopy, s.swap(now, content{data: data, exists: true}).run()
}

// takeBackEntry reverses what the step did to its entry, in a file that has since been edited.
func (s step) takeBackEntry(now, original []byte) ([]byte, error) {
	if s.RenamedRoot != "" {
		return renameRoot(now, s.Root, s.RenamedRoot)
	}
	if s.Name == "" {
		return s.takeBackBOM(now, original), nil
	}
	old, err := parse(original, s.TOML)
	if err != nil {
		return nil, err
	}
	document, err := parse(now, s.TOML)
	if err != nil {
		return nil, err
	}
	path := s.entryPath()
	before, current := old.Get(path...), document.Get(path...)
	switch {
	case s.AfterEntry == "" && current.Exists(), s.AfterEntry != "" && !current.Exists():
		return now, nil // somebody has added or removed it again, and their word is the last
	case !before.Exists():
		document, err = document.remove(path...)
	case !current.IsObject() || !before.IsObject() || sameJSON(current.Text(), s.AfterEntry) && (!s.TOML || hasLostComments(old, document, path)):
		document, err = document.take(old, path, path)
	default:
		document, err = patch(document, reversal(path, before, parseFragment(s.AfterEntry)))
	}
	if err != nil {
		return nil, err
	}
	return document.Bytes(), nil
}

// takeBackBOM puts a byte order mark back. Any other repair of a whole file cannot be told from the edits made since.
func (s step) takeBackBOM(now, original []byte) []byte {
	rest, hadBOM := bytes.CutPrefix(original, bom)
	if !hadBOM || (content{data: rest, exists: true}).hash() != s.AfterHash {
		return now
	}
	return slices.Concat(bom, bytes.TrimPrefix(now, bom))
}

// hasLostComments tells a TOML entry that was replaced from one that was patched, and can be patched back where it stands.
func hasLostComments(old, now document, path []string) bool {
	comments := func(d document) int { return strings.Count(d.(tomlDocument).Tables(path, path), "#") }
	return comments(now) < comments(old)
}

// reversal lists the fields that turn after back into before, and no others.
func reversal(path []string, before, after jsonc.Value) []field {
	var fields []field
	for name, value := range before.Members() {
		if value.IsObject() && after.Get(name).IsObject() {
			fields = append(fields, reversal(at(path, name), value, after.Get(name))...)
		} else if !sameJSON(value.Text(), after.Get(name).Text()) {
			fields = append(fields, field{at(path, name), value.Text()})
		}
	}
	for name := range after.Members() {
		if !before.Get(name).Exists() {
			fields = append(fields, field{at(path, name), nil})
		}
	}
	return fields
}
