package edits

import (
	"cmp"
	"context"
	"slices"

	"mcpdesk/app/keyring"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// Edit is a planned change to editors' files. Nothing is written until it is applied.
type Edit struct {
	// Remark goes into the report.
	Remark string
	// Question, if set, must be agreed to before any of the edit is made.
	Question string
	// Secrets are masked in the report, along with whatever looks like one.
	Secrets redact.Secrets
	// NeedsProgram says that an entry runs MCP Desk, which must then be in a lasting place.
	NeedsProgram bool
	// Continues joins it to the edit before it, so that one undo takes both back.
	Continues bool
	// SlowStep, if set, makes what the entries will run. SaveSetting, if set, saves what they were planned with, once the edit is agreed to.
	SlowStep    func(ctx context.Context, progress func(doing string)) error
	SaveSetting func() error

	label    string
	history  ideconfig.History
	parking  ideconfig.Parking
	forecast *ideconfig.Forecast
	changes  []*ideconfig.Change
	anothers []*ideconfig.Change            // those of changes that would cost another server its entry
	loosened map[*ideconfig.Change][]string // how a copy would allow more than its original
	notes    map[*ideconfig.Change][]string
	newKeys  map[string]keyring.Keys // by their id
}

// IsAnother tells whether the entry that a file has under a name is some other server's.
type IsAnother func(present *ideconfig.Entry) bool

// Plan plans one way to write an entry.
type Plan func() *ideconfig.Change

// Add takes changes that need no consent.
func (e *Edit) Add(changes ...*ideconfig.Change) { e.changes = append(e.changes, changes...) }

// AddSwitching takes the changes of a Switcher. To park an entry in the place of another needs consent.
func (e *Edit) AddSwitching(changes ...*ideconfig.Change) {
	for _, change := range changes {
		e.addAsking(change, func(*ideconfig.Entry) bool { return change.File.IsParked() && change.Action() == "update" })
	}
}

// addAsking takes a change that needs consent if it is to another server's entry. isAnother may be nil.
func (e *Edit) addAsking(change *ideconfig.Change, isAnother IsAnother) {
	e.Add(change)
	if change.Previous != nil && isAnother != nil && isAnother(change.Previous) {
		e.anothers = append(e.anothers, change)
	}
}

// Place adds a server, once for each editor. write plans it for a file.
func (e *Edit) Place(targets Targets, name string, write func(ideconfig.File) *ideconfig.Change, isAnother IsAnother) {
	files, doubles := e.forecast.Host.Place(targets.Files, name, targets.Project)
	written := map[string]*ideconfig.Change{} // the first for each path
	for _, file := range files {
		change := write(e.parking.WhereNow(file, name))
		e.addAsking(change, isAnother)
		written[file.Path] = cmp.Or(written[file.Path], change)
	}
	for _, double := range doubles {
		removal := e.history.PlanRemove(double.Own, name)
		removal.Needs = written[double.Kept.Path]
		e.addAsking(removal, func(present *ideconfig.Entry) bool { return isAnother(present) || removal.Loses() })
		e.Note(removal, double.Own.Editor.Name+" also reads "+double.Kept.Path+", and would have had the server twice.")
	}
}

// Remove takes an entry out of a file. With a nil isAnother it asks for no consent.
func (e *Edit) Remove(file ideconfig.File, name string, isAnother IsAnother) {
	if parked := e.parking.FileFor(file); e.parking.Holds(file, name) {
		e.addAsking(e.history.PlanRemove(parked, name), isAnother)
		if e.parking.WhereNow(file, name) == parked {
			return
		}
	}
	change := e.history.PlanRemove(file, name)
	e.addAsking(change, isAnother)
	if change.Previous == nil {
		return
	}
	if change.Previous.Fault != nil {
		e.Note(change, "It was not understood, and held: "+change.Previous.Outline())
	}
	if other := e.forecast.Host.AlsoReading(file); other != "" {
		e.Note(change, other+" reads this file too.")
	}
}

// FirstHarmless picks the first plan that the editor will take. If there is none, it is the first of all, which will be refused.
func (e *Edit) FirstHarmless(plans ...Plan) *ideconfig.Change {
	first := plans[0]()
	if e.forecast.Harm(first, e.changes) == nil {
		return first
	}
	for _, plan := range plans[1:] {
		if other := plan(); other.Err == nil && e.forecast.Harm(other, e.changes) == nil {
			e.Note(other, first.File.Editor.Name+" merges this entry with another of its name, so it is written in the form that fits that one.")
			return other
		}
	}
	return first
}

// Result is the entry that the editor would go by after a change.
func (e *Edit) Result(change *ideconfig.Change) (ideconfig.Entry, bool) {
	return e.forecast.Result(change)
}

// Note adds lines to what the report says of a change.
func (e *Edit) Note(change *ideconfig.Change, notes ...string) {
	e.notes[change] = append(e.notes[change], notes...)
}

// NoteLoosened says in which ways a copy would allow more than its original. The change then needs consent.
func (e *Edit) NoteLoosened(change *ideconfig.Change, ways []string) { e.loosened[change] = ways }

// Changes lists what has been planned.
func (e *Edit) Changes() []*ideconfig.Change { return e.changes }

// Names lists the servers that the edit is about.
func (e *Edit) Names() (names []string) {
	for _, change := range e.changes {
		names = append(names, change.Name)
	}
	return slices.Compact(names)
}

// Prepare does the edit's slow step, if it has one. progress may be nil.
func (e *Edit) Prepare(ctx context.Context, progress func(doing string)) error {
	if e.SlowStep == nil {
		return nil
	}
	return e.SlowStep(ctx, progress)
}

// refuseHarm leaves out each change after which the editor would not start, or would send headers to another URL.
func (e *Edit) refuseHarm() {
	for refusedAny := true; refusedAny; { // one change may have been safe only along with another
		refusedAny = false
		for _, change := range e.changes {
			if err := e.forecast.Harm(change, e.changes); err != nil {
				change.Err, refusedAny = err, true
			}
		}
	}
}
