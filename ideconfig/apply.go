package ideconfig

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"
	"golang.org/x/sync/errgroup"

	"mcpdesk/ideconfig/editors"
)

// Apply backs the files up and makes the changes, as one edit that Undo can take back.
// A change that cannot be made gets its Err and leaves its file alone; the others go ahead.
func (h History) Apply(label string, changes []*Change) { h.applyAll(label, changes, false) }

// Continue is Apply as a part of the last edit, if that has the same label.
func (h History) Continue(label string, changes []*Change) { h.applyAll(label, changes, true) }

func (h History) applyAll(label string, changes []*Change, continues bool) {
	pending, duplicates := sequence(changes)
	if len(pending) == 0 {
		return
	}
	if err := h.locked(func() error { return h.apply(label, pending, continues) }); err != nil {
		for _, change := range pending {
			change.fail(backupError(err))
		}
	}
	for duplicate, original := range duplicates {
		duplicate.copyOutcomeOf(original)
	}
}

// sequence picks the changes that must be written, and plans each again on top of the one before it in the same file.
// Where two editors share an entry, it is written once: duplicates maps the second change to the first.
func sequence(changes []*Change) (pending []*Change, duplicates map[*Change]*Change) {
	duplicates = map[*Change]*Change{}
	lastInFile := map[string]*Change{}
	for _, change := range changes {
		isOnlyForTheReport := change.planFrom == nil
		if change.Err != nil || isOnlyForTheReport {
			continue
		}
		if i := slices.IndexFunc(pending, change.isSameEditAs); i >= 0 {
			duplicates[change] = pending[i]
			continue
		}
		path := realPath(change.File.Path)
		if earlier := lastInFile[path]; earlier != nil {
			if err := change.planFrom(earlier.after); err != nil {
				change.fail(err)
				continue
			}
		}
		if change.Action() != "none" {
			pending = append(pending, change)
			lastInFile[path] = change
		}
	}
	return pending, duplicates
}

func backupError(err error) error { return fmt.Errorf("it could not be backed up: %w", err) }

// isSameEditAs reports whether the two changes are to one entry that two editors share.
func (c *Change) isSameEditAs(other *Change) bool {
	return c.File.Editor != other.File.Editor &&
		slices.Equal(c.path(), other.path()) &&
		c.renamedRoot == other.renamedRoot &&
		c.File.isSameAs(other.File)
}

func (c *Change) copyOutcomeOf(original *Change) {
	c.Err = original.Err
	c.before, c.after = original.before, original.after
	c.beforeEntry, c.afterEntry = original.beforeEntry, original.afterEntry
}

func (c *Change) fail(err error) {
	if c.Err == nil {
		c.Err = fileError(c.File.Path, err)
	}
}

// locked keeps the tray and the command line from editing at once.
func (h History) locked(run func() error) error {
	if err := os.MkdirAll(h.Dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(h.Dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return run()
}

// apply records the edit before it touches a file, so that a crash never leaves one without its backup.
func (h History) apply(label string, changes []*Change, continues bool) error {
	edit := &record{Format: recordFormat, Label: label, At: time.Now().UTC(), dir: h.folder(h.nextNumber())}
	edit.Continues = continues && h.Last() == label
	if err := h.begin(edit, changes); err != nil {
		return errors.Join(err, os.RemoveAll(edit.dir))
	}
	var done []step
	firstTries := h.writeSideBySide(edit, changes)
	for i, change := range changes {
		if change.Needs != nil && change.Needs.Err != nil {
			reason := errors.New("it keeps the entry, as the file that was to take it could not be written")
			change.fail(&FileError{Path: change.File.Path, Err: reason, Next: "Fix that first."})
			continue
		}
		var err error
		if firstTries != nil {
			err = firstTries[i]
		} else {
			err = h.write(edit.Files[i], change)
		}
		if err := h.retry(edit, i, change, err); err != nil {
			change.fail(err)
			continue
		}
		if change.Action() != "none" {
			removeEmpty(change.emptyFolders)
			done = append(done, edit.Files[i])
		}
	}
	_ = edit.keepOnly(done) // undoing a step that was never made changes nothing
	h.prune()
	if len(done) > 0 {
		_ = os.RemoveAll(h.undone().Dir) // a redo would not harm the newer edit either
	}
	return nil
}

// writeSideBySide tries each change once, so that they wait for the disk together.
// It writes nothing, and returns nil, if their order may matter.
func (h History) writeSideBySide(edit *record, changes []*Change) (outcomes []error) {
	isWritten := map[string]bool{}
	for i, change := range changes {
		path := realPath(change.File.Path)
		if isWritten[path] || change.Needs != nil || change.keysOf != "" || len(edit.Files[i].NewFolders) > 0 {
			return nil
		}
		isWritten[path] = true
	}
	outcomes = make([]error, len(changes))
	var writes errgroup.Group
	writes.SetLimit(maxWritesAtOnce)
	for i, change := range changes {
		writes.Go(func() error {
			outcomes[i] = h.write(edit.Files[i], change)
			return nil
		})
	}
	_ = writes.Wait() // each has its own outcome
	return outcomes
}

// retry takes the outcome of a write. If another program had saved the file since, it plans the change again on their text.
func (h History) retry(edit *record, index int, change *Change, err error) error {
	const maxAttempts = 25
	for range maxAttempts {
		if !errors.Is(err, errChanged) {
			return err
		}
		edit.MetOtherWriter = true
		if err := change.planAgain(); err != nil {
			return err
		}
		if change.Action() == "none" {
			return nil
		}
		edit.Files[index] = h.describe(edit, index, change)
		if err := edit.backUp(edit.Files[index], change.before); err != nil {
			return backupError(err)
		}
		if err := edit.save(); err != nil {
			return backupError(err)
		}
		err = h.write(edit.Files[index], change)
	}
	if !errors.Is(err, errChanged) {
		return err
	}
	return errStillBeingSaved(change.File.Path)
}

func (h History) write(s step, change *Change) error {
	justSavedByOthers := touchedWithin(s.Path, quietTime) && !h.wrote(s.Path, change.before)
	if justSavedByOthers && s.format() != editors.JSON {
		if err := awaitQuiet(s.Path); err != nil {
			return err
		}
	}
	replacement := s.swap(change.before, change.after)
	replacement.watch = justSavedByOthers && touchedWithin(s.Path, watchTime)
	if s.MadePrivate {
		replacement.mode = s.Mode &^ othersAccess
		replacement.setsMode = true
	}
	if err := replacement.run(); err != nil {
		return err
	}
	if replacement.watch && !change.stillStands() {
		return errChanged
	}
	return nil
}

// wrote reports whether a recorded edit gave the file this very content.
func (h History) wrote(path string, found content) bool {
	hash := found.hash()
	edit, _ := h.newest(func(s step) bool { return s.Path == path && s.AfterHash == hash })
	return edit != nil
}

// begin makes the edit's folder, with its record and a backup of each file.
func (h History) begin(edit *record, changes []*Change) error {
	if err := os.Mkdir(edit.dir, 0o700); err != nil {
		return err
	}
	var backups errgroup.Group // each waits for the disk, so they wait together
	backups.SetLimit(maxWritesAtOnce)
	for i, change := range changes {
		s := h.describe(edit, i, change)
		edit.Files = append(edit.Files, s)
		backups.Go(func() error { return edit.backUp(s, change.before) })
	}
	if err := backups.Wait(); err != nil {
		return err
	}
	return edit.save()
}

const maxWritesAtOnce = 16

// backUp keeps the file as the step found it.
func (r *record) backUp(s step, found content) error {
	if s.Backup == "" {
		return nil
	}
	return atomicwriter.WriteFile(filepath.Join(r.dir, s.Backup), found.data, privateFile)
}

// describe is the step for the change at an index of an edit.
func (h History) describe(edit *record, index int, change *Change) step {
	file := change.File
	s := step{
		Editor:      file.Editor.ID,
		Path:        file.Path,
		Format:      file.Dialect().Format,
		RenamedFrom: change.renamedFrom,
		Turns:       change.Turns,
		Wraps:       change.wraps,
		KeysOf:      change.keysOf,
		ParkedFrom:  file.parkedFrom,
		RenamedRoot: change.renamedRoot,
		Mode:        modeOf(file),
		MadePrivate: change.MakesPrivate,
		LockFolder:  file.spec.LockFolder,
		Added:       change.Action() == "add",
		AfterEntry:  change.afterEntry,
		AfterHash:   change.after.hash(),
		NewFolders:  missingFolders(realPath(file.Path)),
		Created:     h.createdBy(change, edit.Files[:index]),
	}
	s.setEntryPath(change.path())
	if change.setting != nil {
		s.SettingFor = change.Name
	}
	if change.before.exists {
		s.Backup = backupName(index, s)
	}
	return s
}

func backupName(index int, s step) string {
	return fmt.Sprintf("%d-%s-%s", index+1, s.Editor, filepath.Base(s.Path))
}

// modeOf is the file's permissions, or those that it will get if it is new.
func modeOf(file File) os.FileMode {
	if info, err := os.Stat(file.Path); err == nil {
		return info.Mode().Perm()
	}
	if file.Project != "" && !file.IsParked() {
		return sharedFile
	}
	return privateFile
}

func (s step) swap(from, to content) swap {
	return swap{path: s.Path, from: from, to: to, mode: cmp.Or(s.Mode, privateFile), lockFolder: s.LockFolder}
}
