package ideconfig

import "slices"

// planRestoring gives the file its very bytes again, once its servers are as they were before they were switched or wrapped.
// Without that, switching would leave a file under version control with its entries in another order.
func (h History) planRestoring(change *Change, apply edit) *Change {
	return change.planWith(func(before content) error {
		change.emptyFolders = nil
		if err := change.planEdit(before, apply); err != nil || change.Action() == "none" {
			return err
		}
		result, err := parse(change.after.data, change.File.Dialect().Format)
		if err != nil {
			return err
		}
		for _, earlier := range h.statesBetweenSwitches(change.File) {
			if earlier.means(result, change.setting) {
				change.after, change.emptyFolders = earlier.content, earlier.newFolders
				change.afterEntry = earlier.parsed.Get(change.path()...).Text()
				break
			}
		}
		return nil
	})
}

// earlierState is a file as it was before an edit.
type earlierState struct {
	content
	parsed     document
	newFolders []string // those that the edit made for the file
}

// means reports whether a document says the same. It passes over a setting that switching has added, and left empty.
func (e earlierState) means(now document, setting []string) bool {
	for path := setting; len(path) > 0 && !e.parsed.Get(path...).Exists(); path = path[:len(path)-1] {
		if text := now.Get(path...).Text(); sameJSON(text, "[]") || sameJSON(text, "{}") {
			var err error
			if now, err = now.remove(path...); err != nil {
				return false
			}
		}
	}
	if now.IsBlank() || e.parsed.IsBlank() {
		return !now.Get().HasMembers() && !e.parsed.Get().HasMembers()
	}
	return sameJSON(now.Get().Text(), e.parsed.Get().Text())
}

// statesBetweenSwitches lists what a file held before each of its last edits, oldest first.
// It goes back only as far as switches and wrappers alone have changed the file, so that no hand edit is ever lost.
func (h History) statesBetweenSwitches(file File) (states []earlierState) {
	later, err := readContent(file.Path)
	if err != nil {
		return nil
	}
	for edit, err := range h.records {
		if err != nil {
			break
		}
		steps := edit.stepsIn(file.Path)
		if len(steps) == 0 {
			continue
		}
		isOtherChange := func(s step) bool { return s.Turns == "" && !s.Wraps }
		if slices.ContainsFunc(steps, isOtherChange) || edit.MetOtherWriter || steps[len(steps)-1].AfterHash != later.hash() {
			break
		}
		state, err := edit.stateBefore(steps[0])
		if err != nil {
			break
		}
		states, later = append(states, state), state.content
	}
	slices.Reverse(states)
	return states
}

// beforeTurningOff is the file as it was before the edit that last switched off the entry at path, or nil.
func (h History) beforeTurningOff(file File, path []string) document {
	edit, _ := h.newest(func(s step) bool { return s.Turns == Off && s.Path == file.Path && slices.Equal(s.entryPath(), path) })
	if edit == nil {
		return nil
	}
	state, err := edit.stateBefore(edit.stepsIn(file.Path)[0])
	if err != nil {
		return nil
	}
	return state.parsed
}

func (r *record) stepsIn(path string) (steps []step) {
	for _, s := range r.Files {
		if s.Path == path {
			steps = append(steps, s)
		}
	}
	return steps
}

func (r *record) stateBefore(s step) (earlierState, error) {
	backup, err := r.backupOf(s)
	if err != nil {
		return earlierState{}, err
	}
	parsed, err := parse(backup.data, s.format())
	return earlierState{content: backup, parsed: parsed, newFolders: s.NewFolders}, err
}
