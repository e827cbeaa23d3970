package traffic

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"mcpdesk/app/state"
)

// Service keeps the record of what editors and their servers have exchanged.
type Service struct {
	Home     state.Home
	Settings state.Store
}

// The kinds of a session's files, which are named SESSION.NUMBER.KIND.
const (
	segmentFile = "log"
	// droppedFile is empty. Its number is how many records the session has lost.
	droppedFile = "dropped"
	// lockFile is locked while the session runs, since a process id could be anything after a reboot.
	lockFile = "lock"
)

type file struct {
	session, kind string
	number        int64
	size          int64
	modified      time.Time
}

func (f file) name() string { return fmt.Sprintf("%s.%d.%s", f.session, f.number, f.kind) }

func (s Service) folder() string { return s.Home.Path("traffic") }

func (s Service) path(f file) string { return filepath.Join(s.folder(), f.name()) }

// files lists the record's own, the last written first.
func (s Service) files() (files []file, _ error) {
	entries, err := os.ReadDir(s.folder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the record of traffic cannot be read (%w): make it a folder of your own, or delete it", err)
	}
	for _, entry := range entries {
		if found, isOurs := fileOf(entry); isOurs {
			files = append(files, found)
		}
	}
	slices.SortFunc(files, func(a, b file) int { return cmp.Or(b.modified.Compare(a.modified), cmp.Compare(b.number, a.number)) })
	return files, nil
}

func fileOf(entry fs.DirEntry) (_ file, isOurs bool) {
	parts := strings.Split(entry.Name(), ".")
	info, err := entry.Info()
	if len(parts) != 3 || err != nil || !info.Mode().IsRegular() {
		return file{}, false
	}
	found := file{session: parts[0], kind: parts[2], size: info.Size(), modified: info.ModTime()}
	found.number, err = strconv.ParseInt(parts[1], 10, 64)
	return found, err == nil && slices.Contains([]string{segmentFile, droppedFile, lockFile}, found.kind)
}

type bounds struct {
	age   time.Duration
	bytes int64
}

func (s Service) bounds() bounds {
	settings, _ := s.Settings.Read() // damaged settings are their defaults, and must not stop a server
	return bounds{age: time.Duration(settings.TrafficDays) * 24 * time.Hour, bytes: int64(settings.TrafficMegabytes) * 1_000_000}
}

// prune deletes what is past the bounds, and returns the rest.
func (s Service) prune(within bounds) ([]file, error) {
	const blockBytes = 4 << 10 // that even a tiny file takes up
	files, err := s.files()
	var kept []file
	var total int64
	for _, each := range files {
		total += max(each.size, blockBytes)
		isPast := total > within.bytes || time.Since(each.modified) > within.age
		if isPast && !s.isHeld(each) {
			_ = os.Remove(s.path(each)) // another process may be doing the same
		} else {
			kept = append(kept, each)
		}
	}
	return kept, err
}

// isHeld reports whether the file is the lock of a session that still runs.
func (s Service) isHeld(f file) bool {
	if f.kind != lockFile {
		return false
	}
	lock := flock.New(s.path(f), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	isFree, err := lock.TryRLock()
	return err == nil && !isFree
}

// Clear deletes the whole record. Sessions that still run go on recording.
func (s Service) Clear() error {
	defer s.Home.Changed.Send()
	files, err := s.files()
	for _, each := range files {
		if s.isHeld(each) {
			continue
		}
		if failure := os.Remove(s.path(each)); !errors.Is(failure, fs.ErrNotExist) {
			err = cmp.Or(err, failure)
		}
	}
	return err
}

// Fingerprint changes whenever a query could give another answer. It reads no record.
func (s Service) Fingerprint() string {
	files, _ := s.files() // a query reports the fault
	var fingerprint strings.Builder
	for _, each := range files {
		fmt.Fprintln(&fingerprint, each.name(), each.size, s.isHeld(each))
	}
	return fingerprint.String()
}
