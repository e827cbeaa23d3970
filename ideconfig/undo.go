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
func (h History) Undo() (UndoneEdit, error) {
	var undone UndoneEdit
	err := h.locked(func() (err error) {
		undone, err = h.undoLast()
		return err
	})
	return undone, err
}

// undoLast takes back the newest record, and each earlier one that it continues.
func (h History) undoLast() (UndoneEdit, error) {
	var undone UndoneEdit
	for edit, err := range h.records {
		if err != nil {
			return undone, err
		}
		files, failed := h.undoSteps(edit)
		undone = UndoneEdit{Label: edit.Label, At: edit.At, Files: append(files, undone.Files...)}
		if err := edit.keepOnly(failed); err != nil {
			return undone, err
		}
		if len(failed) > 0 || !edit.Continues {
			return undone, nil
		}
	}
	if undone.Label == "" {
		return undone, ErrNothingToUndo
	}
	return undone, nil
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
	stamp := time.Now().UTC().Format("20060102T150405.000000")
	path := filepath.Join(folder, stamp+"-"+s.Editor+"-"+filepath.Base(s.Path))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	older, _ := os.ReadDir(folder) // it has just been made
	excess := max(0, len(older)+1-copiesBeforeUndo)
	for _, old := range older[:excess] {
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
	keptCopy, err = h.keepCopy(s, now)
	if err != nil {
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
	backup, err := parse(original, s.TOML)
	if err != nil {
		return nil, err
	}
	edited, err := parse(now, s.TOML)
	if err != nil {
		return nil, err
	}
	reverted, err := s.revertEntry(edited, backup)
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
	return setFields(edited, reversal(path, before, parseFragment(s.AfterEntry)))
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
