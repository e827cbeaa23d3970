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

	"mcpdesk/ideconfig/editors"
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
	// Continues makes Undo take back the edit before this one too.
	Continues bool `json:"continues,omitempty"`
	// MetOtherWriter says that another program saved a file during the edit, so an earlier step's backup lacks what that wrote.
	MetOtherWriter bool `json:"met_other_writer,omitempty"`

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
	Format      editors.Format `json:"file_format,omitempty"`
	TOML        bool           `json:"toml,omitempty"` // earlier releases wrote this in place of Format
	Mode        os.FileMode    `json:"mode"`
	MadePrivate bool           `json:"made_private,omitempty"` // Mode is what it had before
	LockFolder  bool           `json:"lock_folder,omitempty"`
	Backup      string         `json:"backup,omitempty"` // empty if there was no file
	NewFolders  []string       `json:"new_folders,omitempty"`
	Added       bool           `json:"added,omitempty"`
	AfterEntry  jsonc.Verbatim `json:"after_entry,omitempty"`
	AfterHash   string         `json:"after_sha256"`
	Created     created        `json:"made,omitzero"`

	RenamedFrom string `json:"renamed_from,omitempty"`
	Turns       Turn   `json:"turns,omitempty"`
	ParkedFrom  string `json:"parked_from,omitempty"`
	// SettingFor is the server's name, where the step is to a setting outside the entries. Name is then the setting's key.
	SettingFor string `json:"setting_for,omitempty"`
	// KeysOf is the server's name, where the step is to a file of the Keyring.
	KeysOf string `json:"keys_of,omitempty"`
	Wraps  bool   `json:"wraps,omitempty"`
}

func (s step) format() editors.Format {
	if s.TOML {
		return editors.TOML
	}
	return s.Format
}

func (s step) entryPath() []string {
	if s.Root == "" {
		return []string{s.Name}
	}
	return subPath(s.Under, s.Root, s.Name)
}

func (s *step) setEntryPath(path []string) {
	last := len(path) - 1
	s.Name = path[last]
	if last > 0 {
		s.Under, s.Root = path[:last-1], path[last-1]
	}
}

// pathBefore is entryPath as it was before a renaming.
func (s step) pathBefore() []string {
	s.Name = cmp.Or(s.RenamedFrom, s.Name)
	return s.entryPath()
}

func (s step) server() string { return cmp.Or(s.SettingFor, s.KeysOf, s.Name) }

// numbers lists the edits, newest first.
func (h History) numbers() []int {
	folders, _ := os.ReadDir(h.Dir) // without the folder there are no edits
	var numbers []int
	for _, folder := range folders {
		if number, err := strconv.Atoi(folder.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.SortFunc(numbers, func(a, b int) int { return cmp.Compare(b, a) })
	return numbers
}

func (h History) nextNumber() int {
	numbers := h.numbers()
	if len(numbers) == 0 {
		return 1
	}
	return numbers[0] + 1
}

func (h History) folder(number int) string { return filepath.Join(h.Dir, fmt.Sprintf("%06d", number)) }

// records yields the edits, newest first, each with the reason why it cannot be read, if there is one.
func (h History) records(yield func(*record, error) bool) {
	for _, number := range h.numbers() {
		edit := &record{dir: h.folder(number)}
		err := edit.load()
		if errors.Is(err, os.ErrNotExist) {
			continue // the edit was interrupted before it touched a file
		}
		if err != nil {
			err = &FileError{Path: edit.path(), Err: err, Next: "Move its folder aside to undo the edits before it."}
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
	edit, _ := h.newest(func(s step) bool { return s.Path == file.Path && s.Name == name })
	if edit == nil {
		return time.Time{}
	}
	return edit.At
}

// newest finds the most recent step that matches, with its edit. The edit is nil if there is none.
func (h History) newest(matches func(step) bool) (*record, step) {
	for edit, err := range h.records {
		if err != nil {
			continue
		}
		for _, s := range slices.Backward(edit.Files) {
			if matches(s) {
				return edit, s
			}
		}
	}
	return nil, step{}
}

func (r *record) path() string { return filepath.Join(r.dir, recordName) }

// loadedRecords spares an edit of many entries from reading the whole history again for each.
var loadedRecords fileCache[string, loadedRecord]

type loadedRecord struct {
	record
	err error
}

func (r *record) load() error {
	loaded := loadedRecords.get(r.path(), r.path(), func() loadedRecord {
		fresh := record{dir: r.dir}
		err := fresh.read()
		return loadedRecord{fresh, err}
	})
	*r = loaded.record
	return loaded.err
}

func (r *record) read() error {
	data, err := os.ReadFile(r.path())
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, r); err != nil {
		return err
	}
	if r.Format != recordFormat {
		return errors.New("another version of MCP Desk wrote it")
	}
	return nil
}

// save writes the record, or removes its folder if no step is left.
func (r *record) save() error {
	loadedRecords.entries.Delete(r.path())
	if len(r.Files) == 0 {
		return os.RemoveAll(r.dir)
	}
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(r.path(), data, privateFile)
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
	editsOf := map[string]int{}
	for edit, err := range h.records {
		if err != nil {
			continue
		}
		var kept []step
		for i, s := range edit.Files {
			isCounted := slices.ContainsFunc(edit.Files[:i], func(earlier step) bool { return earlier.Path == s.Path })
			if !isCounted {
				editsOf[s.Path]++
			}
			if editsOf[s.Path] <= backupsPerFile {
				kept = append(kept, s)
			}
		}
		_ = edit.keepOnly(kept) // the next edit tries again
	}
}
