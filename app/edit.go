package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"mcpdesk/ideconfig"
)

// Edit is a planned change to editors' files. Nothing is written until Apply.
type Edit struct {
	label        string
	remark       string
	changes      []*ideconfig.Change
	anothers     []*ideconfig.Change            // those of changes that would cost another server its entry
	loosened     map[*ideconfig.Change][]string // how a copy would allow more than its original
	forecast     *ideconfig.Forecast
	notes        map[*ideconfig.Change][]string
	needsProgram bool
	needsImage   bool
	continues    bool         // the edit before it, so that one undo takes both back
	saveSetting  func() error // one that the entries were planned with
}

func (a *App) newEdit(label string) *Edit {
	projects := sync.OnceValue(func() []string {
		chosen, _ := a.projectOrChosen("") // nothing typed, nothing wrong
		here, _ := os.Getwd()              // without one, there is one project fewer
		return append(a.history.Projects(a.host), chosen, here)
	})
	return &Edit{
		label: label, forecast: &ideconfig.Forecast{Host: a.host, Projects: projects},
		notes: map[*ideconfig.Change][]string{}, loosened: map[*ideconfig.Change][]string{},
	}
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

// firstHarmless picks the first plan that the editor will take. If there is none, it is the first of all, which will be refused.
func (e *Edit) firstHarmless(plans ...func() *ideconfig.Change) *ideconfig.Change {
	first := plans[0]()
	harm := e.forecast.Harm(first, e.changes)
	if harm == nil {
		return first
	}
	for _, plan := range plans[1:] {
		if other := plan(); other.Err == nil && e.forecast.Harm(other, e.changes) == nil {
			e.note(other, first.File.Editor.Name+" merges this entry with another of its name, so it is written in the form that fits that one.")
			return other
		}
	}
	return first
}

func (e *Edit) add(change *ideconfig.Change, isAnother func(*ideconfig.Entry) bool) {
	if e.changes = append(e.changes, change); change.Previous != nil && isAnother(change.Previous) {
		e.anothers = append(e.anothers, change)
	}
}

func (e *Edit) note(change *ideconfig.Change, notes ...string) {
	e.notes[change] = append(e.notes[change], notes...)
}

// Names lists the servers that the edit is about.
func (e *Edit) Names() (names []string) {
	for _, change := range e.changes {
		names = append(names, change.Name)
	}
	return slices.Compact(names)
}

// ConsentQuestion asks leave to touch another server's entries, or to write a copy that allows more than its
// original. It is empty if the edit does neither.
func (e *Edit) ConsentQuestion() string {
	var question strings.Builder
	for _, change := range e.changes {
		if ways := e.loosened[change]; len(ways) > 0 {
			fmt.Fprintf(&question, "  %s (%s): %s\n", change.File.Editor.Name, change.Name, strings.Join(ways, "; "))
		}
	}
	if question.Len() == 0 {
		return e.replacementQuestion()
	}
	return strings.TrimSpace("A copy would allow more than the original:\n" + question.String() + "Copy it all the same?\n" + e.replacementQuestion())
}

func (e *Edit) replacementQuestion() string {
	if len(e.anothers) == 0 {
		return ""
	}
	var question strings.Builder
	for i, change := range e.anothers {
		if change.Needs != nil {
			fmt.Fprintf(&question, "%s:\n", displacement(change))
		} else if i == 0 || change.Name != e.anothers[i-1].Name || e.anothers[i-1].Needs != nil {
			fmt.Fprintf(&question, "Another server is registered as %s:\n", change.Name)
		}
		fmt.Fprintf(&question, "  %s: %s\n", change.File.Editor.Name, describe(*change.Previous))
	}
	if e.anothers[0].Action() == "remove" && e.anothers[0].Needs == nil {
		return question.String() + "Remove it?"
	}
	return question.String() + "Replace it?"
}

// describe shows even an entry that we do not understand, as nothing may be replaced unseen.
func describe(entry ideconfig.Entry) string { return cmp.Or(entry.Summary(), entry.Outline()) }

func displacement(change *ideconfig.Change) string {
	return fmt.Sprintf("%s also reads %s, so the %s there would take the place of its own, which is not the same", change.File.Editor.Name, change.Needs.File.Path, change.Name)
}

// Prepare builds the container's image, if the edit's entries will run it.
func (a *App) Prepare(ctx context.Context, edit *Edit, progress func(doing string)) error {
	if !edit.needsImage {
		return nil
	}
	return a.buildImage(ctx, progress)
}

// Apply makes the edit. Without consent, the files in its ConsentQuestion are left alone.
func (a *App) Apply(edit *Edit, consent bool) (EditReport, error) {
	defer a.changed()
	if edit.needsProgram && len(edit.changes) > 0 {
		if _, err := a.installProgram(); err != nil {
			return EditReport{}, err
		}
	}
	if edit.saveSetting != nil {
		if err := edit.saveSetting(); err != nil {
			return EditReport{}, err
		}
	}
	for _, change := range edit.anothers {
		if !consent {
			change.Err = withoutConsent(change)
			for _, other := range edit.changes { // or the editor would have both
				if change.Needs != nil && other.Name == change.Name && other.File.Path == change.Needs.File.Path {
					other.Err = change.Err
				}
			}
		}
	}
	for change, ways := range edit.loosened {
		if !consent {
			reason := fmt.Errorf("a copy of %s would allow more than the original: %s", change.Name, strings.Join(ways, "; "))
			change.Err = &ideconfig.FileError{Path: change.File.Path, Err: reason, Next: "To copy it all the same, agree when asked (--yes)."}
		}
	}
	edit.refuseHarm()
	if edit.continues {
		a.history.Continue(edit.label, edit.changes)
	} else {
		a.history.Apply(edit.label, edit.changes)
	}
	return edit.report(), nil
}

// withoutConsent says why a change to another server's entry was not made.
func withoutConsent(change *ideconfig.Change) error {
	reason, next := "another server has the name "+change.Name, "Rename that entry, or agree when asked (--yes)."
	switch {
	case change.Needs != nil:
		reason, next = displacement(change), "See the difference with --dry-run, and agree when asked (--yes)."
	case change.Action() == "remove":
		reason, next = change.Name+" is another server's entry: "+describe(*change.Previous), "To remove it too, agree when asked (--yes)."
	}
	return &ideconfig.FileError{Path: change.File.Path, Err: errors.New(reason), Next: next}
}
