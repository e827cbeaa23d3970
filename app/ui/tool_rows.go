//go:build cgo

package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/cost"
)

// toolRow is a tool in the table on its server's page.
type toolRow struct{ cost.ServerTool }

// toolRowsOf keeps the tools with the query in their name, and puts the changed ones first.
func toolRowsOf(tools []cost.ServerTool, query string) []toolRow {
	var changed, others []toolRow
	for _, tool := range tools {
		switch {
		case !strings.Contains(strings.ToLower(tool.Name), strings.ToLower(query)):
		case len(tool.Changes) > 0:
			changed = append(changed, toolRow{tool})
		default:
			others = append(others, toolRow{tool})
		}
	}
	return slices.Concat(changed, others)
}

func (r toolRow) key() string { return r.Name }

func (r toolRow) isOn() bool { return !r.HiddenEverywhere }

func (r toolRow) cells() []*widget.TextSegment {
	const longestDescription = 100
	tokens := ""
	if r.Tokens > 0 {
		tokens = "~" + withCommas(r.Tokens)
	}
	description := singleSpaced(firstRunes(r.Description, longestDescription))
	return []*widget.TextSegment{plain(flat(r.Name)), plain(tokens), r.state(), muted(description)}
}

func (r toolRow) state() *widget.TextSegment {
	switch {
	case len(r.Changes) > 0:
		return tinted(theme.ColorNameWarning, strong(capitalised(r.Changes[0].Kind)))
	case r.HiddenEverywhere:
		return muted("Off")
	case len(r.HiddenIn) > 0:
		return muted("Off in " + editorNames(r.HiddenIn))
	}
	return muted("On")
}

// pane has the tool's diff if it has changed, and otherwise its description.
func (r toolRow) pane() pane {
	shown := pane{title: shortTitle(r.Name)}
	if len(r.Changes) == 0 {
		shown.text = r.Description
		if shown.text == "" {
			shown.note = "It has no description."
		}
		return shown
	}
	shown.isDiff = true
	shown.note = r.Changes[0].Kind + " since you last accepted the tools"
	for _, change := range r.Changes {
		if len(r.Changes) > 1 {
			shown.text += "In " + editorNames(change.Editors) + ":\n"
		}
		shown.text += strings.TrimPrefix(change.Diff, "--- accepted\n+++ now\n")
	}
	return shown
}

func editorNames(ids []string) string {
	var names []string
	for _, id := range ids {
		names = append(names, editorName(id))
	}
	return strings.Join(names, ", ")
}
