package edits

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
)

// ConsentQuestion asks leave to touch another server's entries, or to write a copy that allows more than its
// original. It is empty if the edit does neither, and has no Question.
func (e *Edit) ConsentQuestion() string {
	return strings.TrimSpace(e.Question + "\n" + e.riskQuestion())
}

func (e *Edit) riskQuestion() string {
	var question strings.Builder
	for _, change := range e.changes {
		if ways := e.loosened[change]; len(ways) > 0 {
			fmt.Fprintf(&question, "  %s (%s): %s\n", change.File.Editor.Name, change.Name, strings.Join(ways, "; "))
		}
	}
	if question.Len() == 0 {
		return e.replacementQuestion()
	}
	loosening := "A copy would allow more than the original:\n" + question.String() + "Copy it all the same?\n"
	return strings.TrimSpace(loosening + e.replacementQuestion())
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
	return fmt.Sprintf("%s also reads %s, so the %s there would take the place of its own, which is not the same",
		change.File.Editor.Name, change.Needs.File.Path, change.Name)
}

// withholdConsent leaves out the changes that ConsentQuestion asks about.
func (e *Edit) withholdConsent() {
	for _, change := range e.anothers {
		change.Err = withoutConsent(change)
		for _, other := range e.changes { // or the editor would have both
			if change.Needs != nil && other.Name == change.Name && other.File.Path == change.Needs.File.Path {
				other.Err = change.Err
			}
		}
	}
	for change, ways := range e.loosened {
		reason := fmt.Errorf("a copy of %s would allow more than the original: %s", change.Name, strings.Join(ways, "; "))
		change.Err = &ideconfig.FileError{Path: change.File.Path, Err: reason, Next: "To copy it all the same, agree when asked (--yes)."}
	}
}

// withoutConsent says why a change to another server's entry was not made.
func withoutConsent(change *ideconfig.Change) error {
	reason := "another server has the name " + change.Name
	next := "Choose another name with --name, or add --yes to replace that server."
	switch {
	case change.Needs != nil:
		reason = displacement(change)
		next = "See the difference with --dry-run, and agree when asked (--yes)."
	case change.Action() == "remove":
		reason = change.Name + " is another server's entry: " + describe(*change.Previous)
		next = "To remove it too, agree when asked (--yes)."
	}
	return &ideconfig.FileError{Path: change.File.Path, Err: errors.New(reason), Next: next}
}

// Excuse takes changes out of the ConsentQuestion.
func (e *Edit) Excuse(needsNoConsent func(*ideconfig.Change) bool) {
	e.anothers = slices.DeleteFunc(e.anothers, needsNoConsent)
}
