//go:build cgo

package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// mostListed keeps a long list quick to lay out.
const mostListed = 200

// capped draws the first of the items, and says how many it leaves out.
func capped[T any](items []T, draw func(T) fyne.CanvasObject) (drawn []fyne.CanvasObject) {
	for _, item := range items[:min(len(items), mostListed)] {
		drawn = append(drawn, draw(item))
	}
	if more := len(items) - mostListed; more > 0 {
		drawn = append(drawn, text(caption(fmt.Sprintf("There are %d more.", more))))
	}
	return drawn
}

// editPreview is what an edit would do.
type editPreview struct {
	edits.Report
	// commands says what each new server would run or call.
	commands string
}

func previewOf(edit *edits.Edit) editPreview {
	preview := editPreview{Report: edit.Preview(), commands: edit.Question}
	if preview.commands != "" {
		return preview
	}
	var added []ideconfig.Entry
	isListed := map[string]bool{}
	for _, change := range edit.Changes() {
		if change.Err != nil || change.Action() != "add" || isListed[change.Name] {
			continue
		}
		if entry, found := edit.Result(change); found {
			isListed[change.Name] = true
			added = append(added, entry)
		}
	}
	if len(added) > 0 {
		preview.commands = edit.Secrets.HideKnown(servers.ShowLaunches(added))
	}
	return preview
}

func (p editPreview) view(shortPath func(string) string) fyne.CanvasObject {
	report := editReportView(p.Report, shortPath)
	if p.commands == "" {
		return report
	}
	var lines []*widget.TextSegment
	for line := range strings.SplitSeq(shortPath(p.commands), "\n") {
		if command, isIndented := strings.CutPrefix(line, "  "); isIndented {
			lines = append(lines, code(command))
		} else {
			lines = append(lines, plain(line))
		}
	}
	return rows([]fyne.CanvasObject{text(lines...), report})
}

// editReportView says each change, fault and note once, with the editors that it is about.
func editReportView(report edits.Report, shortPath func(string) string) fyne.CanvasObject {
	var items []fyne.CanvasObject
	if len(report.Changes) > 0 {
		items = append(items, changesView(report.Changes))
	} else {
		items = append(items, text(strong(report.Summary())))
	}
	if report.Remark != "" {
		items = append(items, text(plain(shortPath(report.Remark))))
	}
	drawNote := func(note *editNote) fyne.CanvasObject {
		return finding(note.status, text(plain(shortPath(note.text)), caption(flat(strings.Join(note.places, ", ")))))
	}
	return rows(slices.Concat(items, capped(notesOf(report), drawNote)))
}

func changesView(changes []edits.Change) fyne.CanvasObject {
	return rows(capped(changes, func(change edits.Change) fyne.CanvasObject {
		return text(strong(changeTitle(change)), caption("In "+strings.Join(change.Editors, ", ")))
	}))
}

func changeTitle(change edits.Change) string {
	if change.Server == "" {
		return sentence(change.Title())
	}
	change.Server = flat(change.Server)
	return change.Title()
}

// editNote is something that an edit's report says of one or more editors.
type editNote struct {
	status diagnose.Status
	text   string
	// places are editors, each with its server if the edit is about several.
	places []string
}

// notesOf lists the faults, then the warnings, then what to do in each editor.
func notesOf(report edits.Report) (notes []*editNote) {
	hasSeveralServers := slices.ContainsFunc(report.Files, func(file edits.FileResult) bool { return file.Server != report.Files[0].Server })
	byText := map[string]*editNote{}
	collect := func(status diagnose.Status, textOf func(edits.FileResult) string) {
		for _, file := range report.Files {
			place := file.EditorName
			if hasSeveralServers && file.Server != "" && status != diagnose.Pass {
				place = flat(file.Server) + " in " + file.EditorName
			}
			for line := range strings.Lines(textOf(file)) {
				line = strings.TrimSpace(line)
				if byText[line] == nil {
					byText[line] = &editNote{status: status, text: line}
					notes = append(notes, byText[line])
				}
				if note := byText[line]; !slices.Contains(note.places, place) {
					note.places = append(note.places, place)
				}
			}
		}
	}
	collect(diagnose.Fail, func(file edits.FileResult) string { return file.Error })
	collect(diagnose.Warn, func(file edits.FileResult) string { return file.Warning })
	collect(diagnose.Warn, func(file edits.FileResult) string { return file.Notes })
	if !report.DryRun {
		collect(diagnose.Pass, func(file edits.FileResult) string { return file.Next })
	}
	return notes
}

func diffsView(files []edits.FileResult, shortPath func(string) string) fyne.CanvasObject {
	changed := slices.DeleteFunc(slices.Clone(files), func(file edits.FileResult) bool { return file.Diff == "" })
	if len(changed) == 0 {
		return text(plain("Only values that are masked change, so there is no diff to show."))
	}
	return rows(capped(changed, func(file edits.FileResult) fyne.CanvasObject {
		lines := []*widget.TextSegment{strong(file.EditorName), caption(shortPath(file.Path))}
		for line := range strings.Lines(shortPath(file.Diff)) {
			if isHeader := strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ "); !isHeader {
				lines = append(lines, diffLine(strings.TrimRight(line, "\r\n")))
			}
		}
		return text(lines...)
	}))
}

func diffLine(line string) *widget.TextSegment {
	switch {
	case strings.HasPrefix(line, "+"):
		return tinted(theme.ColorNameSuccess, code(line))
	case strings.HasPrefix(line, "-"):
		return tinted(theme.ColorNameError, code(line))
	}
	return tinted(colorMuted, code(line))
}
