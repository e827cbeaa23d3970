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
	edit := &record{Format: recordFormat, Label: label, At: time.Now().UTC(), dir: h.folder(newest + 1), Continues: continues && h.Last() == label}
	if err := h.begin(edit, changes); err != nil {
		return errors.Join(err, os.RemoveAll(edit.dir))
	}
	var done []step
	for i, change := range changes {
		if change.Needs != nil && change.Needs.Err != nil {
			change.fail(&FileError{Path: change.File.Path, Err: errors.New("it keeps the entry, as the file that was to take it could not be written"), Next: "Mend that first."})
			continue
		}
		if err := edit.Files[i].swap(change.before, change.after); err != nil {
			change.fail(err)
			continue
		}
		removeEmpty(change.emptyFolders)
		done = append(done, edit.Files[i])
	}
	_ = edit.keepOnly(done) // undoing a step that was never made changes nothing
	h.prune()
	return nil
}

func (h History) begin(r *record, changes []*Change) error {
	if err := os.Mkdir(r.dir, 0o700); err != nil {
		return err
	}
	for i, change := range changes {
		file := change.File
		s := step{
			Editor: file.Editor.ID, Path: file.Path, Root: file.Root(), Name: change.Name,
			Under: change.path()[:len(change.path())-2], TOML: file.Dialect().TOML, RenamedRoot: change.renamedRoot,
			Mode: privateFile, LockFolder: file.spec.LockFolder, NewFolders: missingFolders(realPath(file.Path)),
			Added: change.Action() == "add", AfterEntry: change.afterEntry, AfterHash: change.after.hash(), Made: h.madeBy(change, r.Files),
		}
		if file.Project != "" {
			s.Mode = sharedFile
		}
		if info, err := os.Stat(file.Path); err == nil {
			s.Mode = info.Mode().Perm()
		}
		if change.before.exists {
			s.Backup = fmt.Sprintf("%d-%s-%s", i+1, s.Editor, filepath.Base(s.Path))
			if err := atomicwriter.WriteFile(filepath.Join(r.dir, s.Backup), change.before.data, privateFile); err != nil {
				return err
			}
		}
		r.Files = append(r.Files, s)
	}
	return r.save()
}

func (c content) hash() string {
	if !c.exists {
		return "absent"
	}
	return fmt.Sprintf("%x", sha256.Sum256(c.data))
}

// swap replaces the step's file, unless somebody has changed it since it was read.
func (s step) swap(from, to content) (err error) {
	path := realPath(s.Path)
	made := missingFolders(path)
	defer func() {
		if err != nil {
			removeEmpty(made)
		}
	}()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if s.LockFolder {
		release, err := takeLockFolder(s.Path)
		if err != nil {
			return err
		}
		defer release()
	}
	now, err := readContent(path)
	if err != nil || now.equal(to) {
		return err
	}
	if !now.equal(from) {
		return &FileError{Path: s.Path, Err: errors.New("another program changed it just now"), Next: "Try again."}
	}
	return replace(path, to, cmp.Or(s.Mode, privateFile))
}
