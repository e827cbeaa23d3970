package toolbook

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"mcpdesk/app/internal/plaintext"
)

// The kinds of Change.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
)

// Change is how one tool differs from what was accepted.
type Change struct {
	Tool string `json:"tool"`
	Kind string `json:"kind"`
	// Editors are the ids of those whose entry gave it.
	Editors []string `json:"editors"`
	// Diff is a unified diff, with secrets masked and invisible characters spelt out.
	Diff string `json:"diff"`
}

// changesIn gives one Change for a difference that several views share.
func (p *page) changesIn(views []*view) (changes []Change) {
	type step struct{ from, to string }
	positions := map[step]int{}
	for _, each := range views {
		for _, name := range each.changedTools() {
			key := step{each.Accepted[name], each.Current[name]}
			if _, isListed := positions[key]; !isListed {
				positions[key] = len(changes)
				changes = append(changes, p.changeBetween(key.from, key.to))
			}
			change := &changes[positions[key]]
			if !slices.Contains(change.Editors, each.Editor) {
				change.Editors = append(change.Editors, each.Editor)
				slices.Sort(change.Editors)
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Tool, b.Tool) })
	return changes
}

func (p *page) changeBetween(from, to string) Change {
	return describeChange("accepted", p.Definitions[from], p.Definitions[to])
}

// Compare tells how two lists of tools differ, whatever has been accepted. hide masks the server's secrets.
func Compare(earlier, later []json.RawMessage, hide func(string) string) (changes []Change) {
	before, after := readTools(earlier), readTools(later)
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if before[name].digest == after[name].digest {
			continue
		}
		var was, is definition
		if tool, isListed := before[name]; isListed {
			was = tool.masked(hide)
		}
		if tool, isListed := after[name]; isListed {
			is = tool.masked(hide)
		}
		changes = append(changes, describeChange("before", was, is))
	}
	return changes
}

// describeChange takes a zero definition for a tool that is absent.
func describeChange(labelOfBefore string, before, after definition) Change {
	change := Change{Tool: after.Name, Kind: Changed, Diff: udiff.Unified(labelOfBefore, "now", before.text(), after.text())}
	switch {
	case before == definition{}:
		change.Kind = Added
	case after == definition{}:
		change.Tool, change.Kind = before.Name, Removed
	case change.Diff == "":
		change.Diff = "The change is in a part that looks like a secret, and so is not shown.\n"
	}
	return change
}

// text has the description as it reads, and then the rest as JSON. It is empty for a tool that is absent.
func (d definition) text() string {
	var text string
	if d.Description != "" {
		text = d.Description + "\n"
	}
	if d.Rest != "" {
		text += plaintext.IndentJSON([]byte(d.Rest)) + "\n"
	}
	return spellOutInvisible(text)
}

// spellOutInvisible shows the characters that a model reads and a person does not see.
func spellOutInvisible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) && !unicode.Is(unicode.Variation_Selector, r) {
			shown.WriteRune(r)
		} else {
			fmt.Fprintf(&shown, "<%U>", r)
		}
	}
	return shown.String()
}
