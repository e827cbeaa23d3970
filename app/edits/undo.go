package edits

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig"
)

// Undo takes back the last edit, in every file that it touched.
func (s Service) Undo() (Report, error) {
	defer s.home.Changed.Send()
	undone, err := s.History.Undo()
	report := Report{OK: true}
	for _, each := range undone.Files {
		file := undoneFile(each)
		report.OK = report.OK && file.Error == ""
		if !slices.Contains(report.Files, file) { // a file may have had several steps
			report.Files = append(report.Files, file)
		}
	}
	edit := describeEdit(undone)
	switch {
	case !report.OK:
		report.Remark = "Undo again once that is mended, to take back the rest of " + edit + "."
	case report.Changed():
		report.Remark = "Took back " + edit + "."
	default:
		report.Remark = "Nothing was left to take back of " + edit + ". The next undo takes the edit before it."
	}
	return report, err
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
		if file.Server != "" && !slices.Contains(servers, file.Server) {
			servers = append(servers, file.Server)
		}
	}
	subject := undone.Label
	if len(servers) > 0 {
		subject += " of " + strings.Join(servers, ", ")
	}
	return fmt.Sprintf("the last %s, made at %s", subject, undone.At.Local().Format(time.DateTime))
}
