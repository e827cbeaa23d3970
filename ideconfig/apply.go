package ideconfig

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"
)

// Apply backs the files up and makes the changes, as one edit that Undo can take back.
// A change that cannot be made gets its Err and leaves its file alone; the others go ahead.
func (h History) Apply(label string, changes []*Change) { h.applyAll(label, changes, false) }

// Continue is Apply as a part of the last edit, if that has the same label.
func (h History) Continue(label string, changes []*Change) { h.applyAll(label, changes, true) }

func (h History) applyAll(label string, changes []*Change, continues bool) {
	var pending []*Change
	latest := map[string]*Change{} // for each file
	for _, change := range changes {
		path := realPath(change.File.Path)
		if i := slices.IndexFunc(pending, change.isSameEditAs); i >= 0 && change.Err == nil {
			defer change.follow(pending[i])
			continue
		}
		if earlier := latest[path]; earlier != nil && change.Err == nil {
			if err := change.planFrom(earlier.after); err != nil {
				change.fail(err)
			}
		}
		if change.Err == nil && change.Action() != "none" {
			pending, latest[path] = append(pending, change), change
		}
	}
	if len(pending) == 0 {
		return
	}
	if err := h.locked(func() error { return h.apply(label, pending, continues) }); err != nil {
		for _, change := range pending {
			change.fail(fmt.Errorf("it could not be backed up: %w", err))
		}
	}
}

// isSameEditAs reports whether two editors share the entry, which is then written once.
func (c *Change) isSameEditAs(other *Change) bool {
	return c.File.Editor != other.File.Editor && slices.Equal(c.path(), other.path()) && c.renamedRoot == other.renamedRoot && c.File.isSameAs(other.File)
}

func (c *Change) follow(made *Change) {
	c.Err, c.before, c.after, c.beforeEntry, c.afterEntry = made.Err, made.before, made.after, made.beforeEntry, made.afterEntry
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
	newest := append(h.numbers(), 0)[0]
	edit := &record{Format: recordFormat, Label: label, At: time.Now().UTC(), dir: h.folder(newest + 1)}
	edit.Continues = continues && h.Last() == label
	if err := h.begin(edit, changes); err != nil {
		return errors.Join(err, os.RemoveAll(edit.dir))
	}
	var done []step
	for i, change := range changes {
		if change.Needs != nil && change.Needs.Err != nil {
			reason := errors.New("it keeps the entry, as the file that was to take it could not be written")
			change.fail(&FileError{Path: change.File.Path, Err: reason, Next: "Mend that first."})
			continue
		}
		if err := h.land(edit, i, change); err != nil {
			change.fail(err)
		} else if change.Action() != "none" {
			removeEmpty(change.emptyFolders)
			done = append(done, edit.Files[i])
		}
	}
	_ = edit.keepOnly(done) // undoing a step that was never made changes nothing
	h.prune()
	return nil
}

// land writes one change. Where another program has saved the file since, it plans the change again on what they saved.
func (h History) land(edit *record, index int, change *Change) error {
	const mostAttempts = 25
	for range mostAttempts {
		err := h.write(edit.Files[index], change)
		if !errors.Is(err, errChanged) {
			return err
		}
		if err := change.planAgain(); err != nil || change.Action() == "none" {
			return err
		}
		if edit.Files[index], err = h.backUp(edit, index, change); err == nil {
			err = edit.save()
		}
		if err != nil {
			return fmt.Errorf("it could not be backed up: %w", err)
		}
	}
	return errStillBeingSaved(change.File.Path)
}

func (h History) write(s step, change *Change) error {
	isOthers := touchedWithin(s.Path, quietTime) && !h.wrote(s.Path, change.before)
	if isOthers && s.TOML {
		if err := awaitQuiet(s.Path); err != nil {
			return err
		}
	}
	replacement := s.swap(change.before, change.after)
	replacement.watch = isOthers && touchedWithin(s.Path, watchTime)
	if s.MadePrivate {
		replacement.mode, replacement.setsMode = s.Mode&^othersAccess, true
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

func (h History) begin(edit *record, changes []*Change) error {
	if err := os.Mkdir(edit.dir, 0o700); err != nil {
		return err
	}
	for i, change := range changes {
		s, err := h.backUp(edit, i, change)
		if err != nil {
			return err
		}
		edit.Files = append(edit.Files, s)
	}
	return edit.save()
}

// backUp keeps the file as the change found it, and describes the step.
func (h History) backUp(edit *record, index int, change *Change) (step, error) {
	file, rootPath := change.File, change.File.rootPath()
	last := len(rootPath) - 1
	s := step{
		Editor: file.Editor.ID, Path: file.Path, TOML: file.Dialect().TOML,
		Under: rootPath[:last], Root: rootPath[last], Name: change.Name, RenamedRoot: change.renamedRoot,
		Mode: privateFile, MadePrivate: change.MakesPrivate, LockFolder: file.spec.LockFolder,
		Added: change.Action() == "add", AfterEntry: change.afterEntry, AfterHash: change.after.hash(),
		NewFolders: missingFolders(realPath(file.Path)), Made: h.madeBy(change, edit.Files[:index]),
	}
	if file.Project != "" {
		s.Mode = sharedFile
	}
	if info, err := os.Stat(file.Path); err == nil {
		s.Mode = info.Mode().Perm()
	}
	if !change.before.exists {
		return s, nil
	}
	s.Backup = fmt.Sprintf("%d-%s-%s", index+1, s.Editor, filepath.Base(s.Path))
	return s, atomicwriter.WriteFile(filepath.Join(edit.dir, s.Backup), change.before.data, privateFile)
}

func (c content) hash() string {
	if !c.exists {
		return "absent"
	}
	return fmt.Sprintf("%x", sha256.Sum256(c.data))
}

func (s step) swap(from, to content) swap {
	return swap{path: s.Path, from: from, to: to, mode: cmp.Or(s.Mode, privateFile), lockFolder: s.LockFolder}
}
