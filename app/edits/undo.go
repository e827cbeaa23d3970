package edits

import (
	"fmt"
	"slices"
	"time"

	"mcpdesk/ideconfig"
)

// Undo takes back the last edit, in every file that it touched.
func (s Service) Undo() (Report, error) {
	defer s.home.Changed.Send()
	undone, err := s.History.Undo()
	report, edit := reportOf(undone), describeEdit(undone)
	switch {
	case !report.OK:
		report.Remark = "Undo again once that is fixed, to take back the rest of " + edit + "."
	case report.Changed():
		report.Remark = "Took back " + edit + "."
	default:
		report.Remark = "Nothing was left to take back of " + edit + ". The next undo takes the edit before it."
	}
	return report, err
}

// Redo makes the last edit that was undone again.
func (s Service) Redo() (Report, error) {
	defer s.home.Changed.Send()
	redone, err := s.History.Redo()
	report, edit := reportOf(redone), describeEdit(redone)
	switch {
	case !report.OK:
		report.Remark = "Redo again once that is fixed, to make the rest of " + edit + "."
	case report.Changed():
		report.Remark = "Redid " + edit + "."
	default:
		report.Remark = "Nothing was left to redo of " + edit + "."
	}
	return report, err
}

func reportOf(undone ideconfig.UndoneEdit) Report {
	report := Report{OK: true}
	for _, each := range undone.Files {
		file := undoneFile(each)
		report.OK = report.OK && file.Error == ""
		isSameEditor := func(other ideconfig.Undone) bool { return !other.IsParked && other.Editor == each.Editor }
		isBookkeeping := each.IsParked && file.Error == "" && slices.ContainsFunc(undone.Files, isSameEditor)
		if !isBookkeeping && !slices.Contains(report.Files, file) { // a file may have had several steps
			report.Files = append(report.Files, file)
		}
	}
	return report
}

func undoneFile(undone ideconfig.Undone) FileResult {
	file := FileResult{Editor: undone.Editor, EditorName: undone.Editor, Path: undone.Path, Action: "restore"}
	if editor, err := ideconfig.EditorByID(undone.Editor); err == nil {
		file.EditorName = editor.Name
	}
	switch {
	case undone.Err != nil:
		file.Action, file.Error = "failed", undone.Err.Error()
	case undone.Outcome == ideconfig.EntryTakenBack:
		file.Warning = "It was edited since, so only our entry was taken back. The file as it was just now is kept in " + undone.Copy + "."
	case undone.Outcome == ideconfig.NothingLeft:
		file.Action, file.Warning = "none", "It was edited since, and is left as it is."
	case undone.Outcome == ideconfig.FileGone:
		file.Action, file.Warning = "none", "It was deleted since, and is not brought back."
	}
	return file
}

// describeEdit gives, for example, "the last register of notes, made at 2026-12-29 14:02:11".
func describeEdit(undone ideconfig.UndoneEdit) string {
	var servers []string
	for _, file := range undone.Files {
		servers = append(servers, file.Server)
	}
	return fmt.Sprintf("the last %s, made at %s", nameOfEdit(undone.Label, servers), undone.At.Local().Format(time.DateTime))
}
