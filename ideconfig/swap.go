package ideconfig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// watchTime is how long a file that another program has just saved is watched after our edit.
const watchTime = 100 * time.Millisecond

var errChanged = errors.New("another program changed it just now")

// swap is the replacement of one file's content.
type swap struct {
	path     string
	from, to content
	// mode is for a file that is new. One that exists keeps its own, unless setsMode.
	mode       fs.FileMode
	setsMode   bool
	lockFolder bool
	// watch waits a moment after the swap, in case another program's save is still going to the replaced file.
	watch bool
}

// run makes the swap. If somebody else has saved the file since it was read, their text stays and the error is errChanged.
func (s swap) run() (err error) {
	path := realPath(s.path)
	made := missingFolders(path)
	defer func() {
		if err != nil {
			removeEmpty(made)
		}
	}()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if s.lockFolder {
		release, err := takeLockFolder(s.path)
		if err != nil {
			return err
		}
		defer release()
	}
	if err := checkWritable(path); err != nil {
		return err
	}
	removeLeftovers(path)
	if s.to.exists {
		return s.replace(path)
	}
	if !hasContent(path, s.from) {
		return errChanged
	}
	return os.Remove(path)
}

func (s swap) replace(path string) error {
	temporary, err := s.writeBeside(path)
	defer os.Remove(temporary)
	if err != nil {
		return err
	}
	// A second name keeps the old file alive, so that it can go back if a writer turns out to have it open.
	replaced := temporary + replacedSuffix
	canGoBack := os.Link(path, replaced) == nil
	defer os.Remove(replaced)

	wasOpen := isOpenForWriting(path)
	if !hasContent(path, s.from) || (wasOpen && touchedWithin(path, settleTime)) {
		return errChanged
	}
	if err := os.Rename(temporary, path); err != nil {
		return errors.Unwrap(err) // the whole error would name the temporary file
	}
	if canGoBack && s.seesLateSave(replaced, wasOpen) {
		return s.goBack(path, replaced)
	}
	return nil
}

// seesLateSave reports whether another program has opened or written the old file, which now has the name replaced.
func (s swap) seesLateSave(replaced string, wasOpen bool) bool {
	deadline := time.Now().Add(watchTime)
	for {
		isNewlyOpen := !wasOpen && isOpenForWriting(replaced)
		if isNewlyOpen || !hasContent(replaced, s.from) {
			return true
		}
		if !s.watch || time.Now().After(deadline) {
			return false
		}
		time.Sleep(pollInterval)
	}
}

// goBack gives the old file its name again, unless the other program has saved over ours as well.
func (s swap) goBack(path, replaced string) error {
	if hasContent(path, s.to) {
		if err := os.Rename(replaced, path); err != nil {
			return err
		}
	}
	return errChanged
}

// writeBeside puts the new content on the disk under a temporary name, with the mode and owner that it is to have.
func (s swap) writeBeside(path string) (temporary string, err error) {
	file, err := os.CreateTemp(filepath.Dir(path), temporaryPrefix(path))
	if err != nil {
		return "", err
	}
	defer file.Close()
	mode := s.mode
	if old, err := os.Stat(path); err == nil {
		keepOwner(file.Name(), old)
		if !s.setsMode {
			mode = old.Mode().Perm()
		}
	}
	if _, err := file.Write(s.to.data); err != nil {
		return file.Name(), err
	}
	if err := file.Chmod(mode); err != nil {
		return file.Name(), err
	}
	return file.Name(), file.Sync()
}

func hasContent(path string, wanted content) bool {
	found, err := readContent(path)
	return err == nil && found.equal(wanted)
}

const replacedSuffix = ".replaced"

// temporaryPrefix is followed by digits.
func temporaryPrefix(path string) string { return ".tmp-" + filepath.Base(path) }

// removeLeftovers clears what an edit that was killed has left beside the file.
func removeLeftovers(path string) {
	folder := filepath.Dir(path)
	neighbours, _ := os.ReadDir(folder) // the edit itself reports a folder that cannot be used
	for _, neighbour := range neighbours {
		name := strings.TrimSuffix(neighbour.Name(), replacedSuffix)
		number, hasPrefix := strings.CutPrefix(name, temporaryPrefix(path))
		if hasPrefix && number != "" && strings.Trim(number, "0123456789") == "" {
			_ = os.Remove(filepath.Join(folder, neighbour.Name())) // the next edit tries again
		}
	}
}
