package ideconfig

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/moby/sys/atomicwriter"
)

// ErrNothingToUndo is Undo's answer to an empty history.
var ErrNothingToUndo = errors.New("there is no edit to undo")

// ErrNothingToRedo is Redo's answer where the last thing done was no undo.
var ErrNothingToRedo = errors.New("there is no undone edit to make again")

// UndoneEdit is the edit that Undo took back, or that Redo made again.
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
	// IsParked says that the file is ours, and holds entries that are switched off.
	IsParked bool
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

// undone keeps what each undo did, as an edit of its own. To redo is to undo that.
func (h History) undone() History { return History{Dir: filepath.Join(h.Dir, "undone")} }

// Undo takes back the last edit. A file that cannot be restored stays in the history for another try.
func (h History) Undo() (UndoneEdit, error) {
	return reverser{home: h, from: h, to: h.undone(), ifEmpty: ErrNothingToUndo}.run()
}

// Redo makes the last edit that was undone again. A new edit ends that chance.
func (h History) Redo() (UndoneEdit, error) {
	return reverser{home: h, from: h.undone(), to: h, ifEmpty: ErrNothingToRedo}.run()
}

// reverser takes back the newest edit of one history, and records what it did in another.
type reverser struct {
	home, from, to History
	ifEmpty        error
}

func (r reverser) run() (undone UndoneEdit, _ error) {
	err := r.home.locked(func() (err error) {
		undone, err = r.reverseLast()
		return err
	})
	return undone, err
}

// reverseLast takes back the newest record, and each earlier one that it continues.
func (r reverser) reverseLast() (UndoneEdit, error) {
	var undone UndoneEdit
	defer r.to.prune()
	for edit, err := range r.from.records {
		if err != nil {
			return undone, err
		}
		inverse := &record{Format: recordFormat, Label: edit.Label, At: edit.At, dir: r.to.folder(r.to.nextNumber())}
		inverse.Continues = undone.Label != ""
		inverse.MetOtherWriter = edit.MetOtherWriter
		files, failed := r.reverseSteps(edit, inverse)
		_ = inverse.save() // without it, there is only no way back
		undone = UndoneEdit{Label: edit.Label, At: edit.At, Files: append(files, undone.Files...)}
		if err := edit.keepOnly(failed); err != nil {
			return undone, err
		}
		if len(failed) > 0 || !edit.Continues {
			return undone, nil
		}
	}
	if undone.Label == "" {
		return undone, r.ifEmpty
	}
	return undone, nil
}

func (r reverser) reverseSteps(edit, inverse *record) (files []Undone, failed []step) {
	for i, s := range slices.Backward(edit.Files) { // one file may have had several steps
		undone := Undone{Editor: s.Editor, Path: s.Path, Server: s.server(), IsParked: s.ParkedFrom != ""}
		switch moved := movedBy(edit.Files[i:], files); {
		case moved != nil && moved.Err != nil:
			undone.Err = &FileError{Path: s.Path, Err: errors.New("it keeps the only copy of the entry"), Next: "Fix the other file first."}
		case moved != nil && moved.Outcome == FileGone:
			undone.Outcome = NothingLeft
		default:
			var err error
			if undone.Outcome, undone.Copy, err = r.reverseStep(edit, s, inverse); err != nil {
				undone.Err = fileError(s.Path, err)
			}
		}
		if undone.Err != nil {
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

// movedBy is for a step that is the first half of a move into the Parking or out of it. It gives what has just become of the
// second half. Unless that has its entry back, the first must keep the copy.
func movedBy(steps []step, undone []Undone) *Undone {
	if len(steps) < 2 || steps[0].Name != steps[1].Name || steps[1].AfterEntry != "" {
		return nil
	}
	if steps[0].ParkedFrom != steps[1].Path && steps[1].ParkedFrom != steps[0].Path {
		return nil
	}
	return &undone[len(undone)-1]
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

func (r reverser) reverseStep(edit *record, s step, inverse *record) (_ UndoOutcome, keptCopy string, _ error) {
	original, err := edit.backupOf(s)
	if err != nil {
		return 0, "", err
	}
	now, err := readContent(s.Path)
	if err == nil && now.hash() != s.AfterHash {
		now, err = readSettled(s.Path, s.format())
	}
	switch {
	case err != nil:
		return 0, "", err
	case now.hash() == s.AfterHash:
		restoration := s.swap(now, original)
		restoration.setsMode = s.MadePrivate
		return Restored, "", inverse.record(s, restoration)
	case !now.exists:
		return FileGone, "", nil
	case now.equal(original):
		return NothingLeft, "", nil
	}
	data, err := s.takeBackEntry(now.data, original.data)
	if err != nil || bytes.Equal(data, now.data) {
		return NothingLeft, "", err
	}
	keptCopy, err = r.home.keepCopy(s, now)
	if err != nil {
		return 0, "", err
	}
	return EntryTakenBack, keptCopy, inverse.record(s, s.swap(now, content{data: data, exists: true}))
}

// record makes the swap that takes a step back, and adds the step that would take the swap back.
func (r *record) record(undone step, reversal swap) error {
	s := undone.inverse(reversal)
	if err := reversal.run(); err != nil {
		return err
	}
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return nil //nolint:nilerr // a full disk must not stop an undo
	}
	if reversal.from.exists {
		s.Backup = backupName(len(r.Files), s)
		if err := atomicwriter.WriteFile(filepath.Join(r.dir, s.Backup), reversal.from.data, privateFile); err != nil {
			return nil //nolint:nilerr // nor here
		}
	}
	r.Files = append(r.Files, s)
	return nil
}

// inverse describes a swap that is about to take the step back.
func (s step) inverse(reversal swap) step {
	inverse := s
	inverse.Backup = ""
	inverse.AfterHash = reversal.to.hash()
	inverse.NewFolders = missingFolders(realPath(s.Path))
	if info, err := os.Stat(s.Path); err == nil {
		inverse.Mode = info.Mode().Perm()
	}
	if s.RenamedRoot != "" {
		inverse.Root, inverse.RenamedRoot = s.RenamedRoot, s.Root
	}
	if s.RenamedFrom != "" {
		inverse.Name, inverse.RenamedFrom = s.RenamedFrom, s.Name
	}
	inverse.Turns = s.Turns.opposite()
	inverse.AfterEntry = ""
	if after, err := parse(reversal.to.data, s.format()); err == nil {
		inverse.AfterEntry = after.Get(inverse.entryPath()...).Text()
	}
	inverse.Added = s.AfterEntry == "" && inverse.AfterEntry != ""
	return inverse
}
