package ideconfig

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/ideconfig/jsonc"
)

const (
	recordFormat   = 1
	recordName     = "edit.json"
	backupsPerFile = 20
)

// History applies changes and keeps what it takes to undo them: a numbered folder for each edit,
// with a record and a backup of each file.
type History struct{ Dir string }

// record is one edit, which may have touched several files.
type record struct {
	Format int       `json:"format"`
	Label  string    `json:"label"`
	At     time.Time `json:"at"`
	Files  []step    `json:"files"`
	// Continues has Undo go on to the edit before.
	Continues bool `json:"continues,omitempty"`

	dir string
}

// step is what an edit did to one file.
type step struct {
	Editor      string         `json:"editor"`
	Path        string         `json:"path"`
	Root        string         `json:"root"`
	Name        string         `json:"name"`            // empty for a repair of the file as a whole
	Under       []string       `json:"under,omitempty"` // the keys that lead to Root
	RenamedRoot string         `json:"renamed_root,omitempty"`
	TOML        bool           `json:"toml,omitempty"`
	Mode        os.FileMode    `json:"mode"`
	MadePrivate bool           `json:"made_private,omitempty"` // Mode is what it had before
	LockFolder  bool           `json:"lock_folder,omitempty"`
	Backup      string         `json:"backup,omitempty"` // empty if there was no file
	NewFolders  []string       `json:"new_folders,omitempty"`
	Added       bool           `json:"added,omitempty"`
	AfterEntry  jsonc.Verbatim `json:"after_entry,omitempty"`
	AfterHash   string         `json:"after_sha256"`
	Made        made           `json:"made,omitzero"`
}

func (s step) entryPath() []string { return at(s.Under, s.Root, s.Name) }

// numbers lists the edits, newest first.
func (h History) numbers() []int {
	folders, _ := os.ReadDir(h.Dir) // no folder, no edits
	var numbers []int
	for _, folder := range folders {
		if number, err := strconv.Atoi(folder.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.SortFunc(numbers, func(a, b int) int { return cmp.Compare(b, a) })
	return numbers
}

func (h History) folder(number int) string { return filepath.Join(h.Dir, fmt.Sprintf("%06d", number)) }

// records yields the edits, newest first, each with the reason why it cannot be read, if there is one.
func (h History) records(yield func(*record, error) bool) {
	for _, number := range h.numbers() {
		edit := &record{dir: h.folder(number)}
		path := filepath.Join(edit.dir, recordName)
		data, err := os.ReadFile(path)
		if errors.Is(err, os.ErrNotExist) {
			continue // interrupted before it touched a file
		}
		if err == nil {
			err = json.Unmarshal(data, edit)
		}
		if err == nil && edit.Format != recordFormat {
			err = errors.New("another version of MCP Desk wrote it")
		}
		if err != nil {
			err = &FileError{Path: path, Err: err, Next: "Move its folder aside to undo the edits before it."}
		}
		if !yield(edit, err) {
			return
		}
	}
}

// Last names the edit that Undo would take back, or is empty.
func (h History) Last() string {
	for edit := range h.records { //nolint:errcheck // Undo reports a record that cannot be read
		return edit.Label
	}
	return ""
}

// LastWritten is when an edit last touched an entry, or the zero time if none is on record.
func (h History) LastWritten(file File, name string) time.Time {
	if edit, _ := h.newest(func(s step) bool { return s.Path == file.Path && s.Name == name }); edit != nil {
		return edit.At
	}
	return time.Time{}
}

// newest finds the last step that is wanted. With none, its edit is nil.
func (h History) newest(wanted func(step) bool) (*record, step) {
	for edit, err := range h.records {
		for _, s := range slices.Backward(edit.Files) {
			if err == nil && wanted(s) {
				return edit, s
			}
		}
	}
	return nil, step{}
}

// save writes the record, or removes its folder if no step is left.
func (r *record) save() error {
	if len(r.Files) == 0 {
		return os.RemoveAll(r.dir)
	}
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(filepath.Join(r.dir, recordName), data, privateFile)
}

// keepOnly drops the other steps with their backups.
func (r *record) keepOnly(kept []step) error {
	if len(kept) == len(r.Files) && len(kept) > 0 {
		return nil
	}
	all := r.Files
	r.Files = kept
	if err := r.save(); err != nil {
		return err
	}
	for _, s := range all {
		if s.Backup != "" && !slices.ContainsFunc(kept, func(k step) bool { return k.Backup == s.Backup }) {
			_ = os.Remove(filepath.Join(r.dir, s.Backup)) // gone already if the whole folder went
		}
	}
	return nil
}

func (r *record) backupOf(s step) (content, error) {
	if s.Backup == "" {
		return content{}, nil
	}
	data, err := os.ReadFile(filepath.Join(r.dir, s.Backup))
	if err != nil {
		return content{}, fmt.Errorf("its backup cannot be read: %w", err)
	}
	return content{data: data, exists: true}, nil
}

// prune keeps the newest edits of each file, each with all of its steps.
func (h History) prune() {
	if len(h.numbers()) <= backupsPerFile {
		return
	}
	seen := map[string]int{}
	for edit, err := range h.records {
		if err != nil {
			continue
		}
		var kept []step
		for i, s := range edit.Files {
			if !slices.ContainsFunc(edit.Files[:i], func(earlier step) bool { return earlier.Path == s.Path }) {
				seen[s.Path]++
			}
			if seen[s.Path] <= backupsPerFile {
				kept = append(kept, s)
			}
		}
		_ = edit.keepOnly(kept) // the next edit tries again
	}
}
