package ideconfig

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
)

// Parking is a folder of ours for the entries that are switched off in an editor which has no switch.
// It has a file for each of the editor's, in the same dialect, so an entry keeps its comments and can still be edited.
type Parking struct{ Dir string }

// FileFor is where a file's entries are parked. Editors that share a file share that too.
func (p Parking) FileFor(file File) File {
	digest := sha256.Sum256([]byte(realPath(file.Path) + "\x00" + file.section))
	name := fmt.Sprintf("%x-%s", digest[:6], strings.TrimPrefix(filepath.Base(file.Path), "."))
	return File{Editor: file.Editor, Path: filepath.Join(p.Dir, name), Project: file.Project, spec: file.spec, parkedFrom: file.Path}
}

// IsParked reports whether the file is one of the Parking's.
func (f File) IsParked() bool { return f.parkedFrom != "" }

// EditorsPath is the path of the editor's own file, also for one of the Parking's.
func (f File) EditorsPath() string { return cmp.Or(f.parkedFrom, f.Path) }

// Parked reads the entries that are parked from a file. It leaves out one that the file has again: that is what the editor sees.
func (r *Reader) Parked(parking Parking, origin Config) Config {
	if hasFlag(origin.File.Dialect()) {
		return Config{File: parking.FileFor(origin.File)}
	}
	parked := r.Read(parking.FileFor(origin.File))
	parked.Rejected = nil
	entries := parked.Entries
	parked.Entries = nil
	for _, entry := range entries {
		if !hasEntryNamed(origin.Entries, entry.Name) {
			entry.Disabled = true
			parked.Entries = append(parked.Entries, entry)
		}
	}
	return parked
}

// Holds reports whether an entry of that name is parked from the file.
func (p Parking) Holds(file File, name string) bool { return holds(p.FileFor(file), name) }

// Names lists every server that has a parked entry, in any project.
func (p Parking) Names() (names []string) {
	files, _ := os.ReadDir(p.Dir) // without the folder, nothing is parked
	for _, file := range files {
		document, err := readParked(filepath.Join(p.Dir, file.Name()))
		if err != nil {
			continue
		}
		for _, root := range document.Get().Members() {
			for name := range root.Members() {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// readParked reads a file of the Parking, without knowing its editor. A mapping reads the same in both kinds of YAML.
func readParked(path string) (document, error) {
	found, err := readContent(path)
	if err != nil {
		return nil, err
	}
	if parsed, err := parse(found.data, editors.JSON); err == nil {
		return parsed, nil
	}
	return parse(found.data, editors.YAMLList)
}

// copyRemoved sets path to the entry that a removal takes out of its file, with its comments.
func copyRemoved(removal *Change, into document, path []string) (document, error) {
	source, err := parse(removal.before.data, removal.File.Dialect().Format)
	if err != nil {
		return nil, err
	}
	return into.copyFrom(source, removal.path(), path)
}

// planPark copies the entry first and removes it second, so that a crash in between leaves it in both files.
func (s Switcher) planPark(entry Entry) []*Change {
	removal := plan(entry.File, entry.Name, removeEntry)
	text := removal.beforeEntry
	if removal.Err != nil || text == "" {
		return []*Change{removal}
	}
	removal.Needs = plan(s.Parking.FileFor(entry.File), entry.Name, func(from document, path []string) (document, error) {
		if from.Get(path...).Text() == text {
			return from, nil
		}
		return copyRemoved(removal, from, path)
	})
	return []*Change{removal.Needs, removal}
}

// planUnpark is planPark's reverse. If the file has an entry of that name again, that stays.
func (s Switcher) planUnpark(origin File, name string) []*Change {
	removal := s.History.PlanRemove(s.Parking.FileFor(origin), name)
	text := removal.beforeEntry
	if removal.Err != nil {
		return []*Change{removal}
	}
	if present, has := Read(origin).Entry(name); text == "" || has && !sameJSON(present.text, text) {
		return nil
	}
	removal.Needs = s.History.planRestoring(&Change{File: origin, Name: name}, func(from document, path []string) (document, error) {
		if present := from.Get(path...); present.Exists() && !sameJSON(present.Text(), text) {
			return nil, errChanged
		} else if present.Exists() {
			return from, nil
		}
		restored, err := s.putBack(origin, from, removal, path)
		if err != nil || !parseFragment(text).Get("disabled").Exists() {
			return restored, err
		}
		return s.withoutFlag(origin, restored, path)
	})
	return []*Change{removal.Needs, removal}
}

// putBack gives an entry the place that it had, if the history still knows it.
func (s Switcher) putBack(origin File, from document, removal *Change, path []string) (document, error) {
	earlier, wasJSON := s.History.beforeTurningOff(origin, path).(jsonDocument)
	if now, isJSON := from.(jsonDocument); isJSON && wasJSON {
		return asJSON(now.SetAsIn(earlier.Document, removal.beforeEntry, path...))
	}
	return copyRemoved(removal, from, path)
}

// WhereNow is the file in which to write an entry: the Parking's if it is parked, so that it stays switched off.
func (p Parking) WhereNow(file File, name string) File {
	if !hasFlag(file.Dialect()) && p.Holds(file, name) && !holds(file, name) {
		return p.FileFor(file)
	}
	return file
}
