package edits

import (
	"fmt"
	"slices"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/ideconfig"
)

// Report says what an edit did, or would do, to each file.
type Report struct {
	OK     bool         `json:"ok"`
	DryRun bool         `json:"dry_run,omitempty"`
	Files  []FileResult `json:"files"`
	Remark string       `json:"remark,omitempty"`
	// Changes says each thing that happens once, however many files it happens in.
	Changes []Change `json:"changes,omitempty"`
}

// FileResult is what became of one file.
type FileResult struct {
	Editor     string `json:"editor"`
	EditorName string `json:"editor_name"`
	Path       string `json:"path"`
	// Server is the entry's name.
	Server string `json:"server,omitempty"`
	// Action is add, update, remove, disable, enable, none, restore or failed.
	Action string `json:"action"`
	// What says more than "update" does, for a change to the recording, the hidden tools or the held keys.
	What    string `json:"what,omitempty"`
	Error   string `json:"error,omitempty"`
	Warning string `json:"warning,omitempty"`
	// Notes say, a line each, what could not be written as it was given.
	Notes string `json:"notes,omitempty"`
	Next  string `json:"next,omitempty"`
	Diff  string `json:"diff,omitempty"`
}

// Changed reports whether the file was, or would be, written.
func (f FileResult) Changed() bool { return f.Action != "none" && f.Error == "" }

// Changed reports whether any file was, or would be, written.
func (r Report) Changed() bool { return slices.ContainsFunc(r.Files, FileResult.Changed) }

var outcomes = map[string]string{
	"disable": "switched off", "enable": "switched on",
	"add": "added", "update": "updated", "remove": "removed", "restore": "restored",
	"none": "no change needed", "failed": "left alone",
}

// Outcome is a file's Action in words.
func (r Report) Outcome(file FileResult) string {
	outcome := outcomes[file.Action]
	if r.DryRun && file.Changed() {
		outcome = "would be " + outcome
	}
	switch {
	case file.What != "" && !r.DryRun:
		return Change{Server: file.Server, What: file.What}.Title()
	case file.Server == "" || file.Server == assets.ServerName:
		return outcome
	case file.Action == "none":
		return outcome + " for " + file.Server
	}
	return file.Server + " " + outcome
}

// Summary is the report in a line.
func (r Report) Summary() string {
	var changed, failed []string
	for _, file := range r.Files {
		if file.Error != "" && !slices.Contains(failed, file.EditorName) {
			failed = append(failed, file.EditorName)
		} else if file.Changed() && !slices.Contains(changed, file.EditorName) {
			changed = append(changed, file.EditorName)
		}
	}
	var sentences []string
	if len(changed) > 0 {
		verb := "Updated "
		if r.DryRun {
			verb = "Would update "
		}
		sentences = append(sentences, verb+strings.Join(changed, ", ")+".")
	}
	if len(failed) > 0 {
		sentences = append(sentences, "Could not update "+strings.Join(failed, ", ")+".")
	}
	if len(sentences) == 0 {
		return "Nothing needed to change."
	}
	return strings.Join(sentences, " ")
}

// Preview is the report that Apply would give, with nothing written.
func (e *Edit) Preview() Report {
	e.refuseHarm()
	report := e.report()
	report.DryRun = true
	return report
}

func (e *Edit) report() Report {
	report := Report{OK: true, Files: []FileResult{}, Remark: e.Remark}
	report.Changes = summarize(e.forecast.Host, e.changes)
	for _, change := range e.changes {
		if isBookkeeping(change) {
			continue
		}
		editor, file := change.File.Editor, resultOf(change)
		if change.Err == nil {
			file.Notes = strings.Join(e.notesOn(change), "\n")
		}
		if change.IsAboutWrapping() {
			file.What = strings.Join(e.forecast.Host.Describe(change), "; ")
		}
		switch {
		case change.Err != nil:
			report.OK = false
			file.Action, file.Error = "failed", change.Err.Error()
		case change.Rejected != nil:
			file.Warning = fmt.Sprintf("%s will ignore this file until you remove what it rejects: %v.", editor.Name, change.Rejected)
		case file.Action == "disable" || change.File.IsParked():
		case change.IsAboutWrapping() && file.Changed():
			file.Next = "Restart the server in " + editor.Name + ", so that this takes effect."
		case change.IsAboutWrapping():
		case file.Action != "remove" && (file.Changed() || change.Previous != nil):
			file.Next = editor.NextStep
		}
		file.Diff, file.Notes = e.Secrets.HideKnown(file.Diff), e.Secrets.HideKnown(file.Notes)
		report.Files = append(report.Files, file)
	}
	return report
}

// isBookkeeping is for our half of a move into the Parking or out of it. The editor's half tells of both.
func isBookkeeping(change *ideconfig.Change) bool {
	return change.File.IsParked() && change.Turns != "" && change.Err == nil
}

func resultOf(change *ideconfig.Change) FileResult {
	editor := change.File.Editor
	file := FileResult{
		Editor: editor.ID, EditorName: editor.Name, Path: change.File.Path,
		Server: change.Server(), Action: change.Action(), Diff: change.Diff(),
	}
	switch {
	case file.Action == "none":
	case change.Turns == ideconfig.Off:
		file.Action = "disable"
	case change.Turns == ideconfig.On:
		file.Action = "enable"
	}
	return file
}

func (e *Edit) notesOn(change *ideconfig.Change) []string {
	notes := slices.Clone(e.notes[change])
	for _, way := range e.loosened[change] {
		notes = append(notes, "It allows more than the original: "+way+".")
	}
	if obstacle := e.forecast.Obstacle(change); obstacle != "" {
		notes = append(notes, obstacle)
	}
	if change.Needs != nil && change.Needs.File.Path == change.File.Path {
		notes = append(notes, "Only its old place is removed: it has moved to the key that the editor reads.")
	}
	if change.Turns == ideconfig.Off && change.Needs != nil {
		notes = append(notes, change.File.Editor.Name+" has no switch in its file, so MCP Desk has taken the entry out, and keeps it until you switch it on.")
	}
	if change.File.IsParked() && change.Action() != "remove" {
		notes = append(notes, "It stays switched off.")
	}
	if change.ExposesKey() {
		notes = append(notes, "The file has a key again. To take it out, run `mcpdesk secrets move "+change.Name+"`.")
	}
	if change.MakesPrivate {
		notes = append(notes, "The file is made private to you: it holds a key, and other accounts could read it.")
	}
	return notes
}
