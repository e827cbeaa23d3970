package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/launch"
)

// doubtPath finds the command that works in a terminal and not in the editor.
func (i inspector) doubtPath(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
	if entry.Command == "" || entry.File.Editor == nil {
		return nil
	}
	paths := launch.SearchPathsOf(i.host, filled)
	found := paths.Resolve(filled.Command)
	if found.Missed == "" {
		return nil
	}
	var why string
	switch editor, launcher := entry.File.Editor.Name, entry.File.Launcher(); {
	case entry.Env["PATH"] != "" && !launcher.AppendsPath:
		why = "The entry's own PATH lacks that folder"
	case launcher.Source == editors.Desktop:
		why = editor + ", started from the desktop, may not have that folder on its PATH"
	case launcher.Source == editors.LoginShell && len(i.host.LoginEnvironment()) > 0:
		why = editor + " takes its PATH from your login shell, which lacks that folder"
	default:
		return nil // the editor has a shell's PATH, and so most likely that folder
	}
	check := Warned(causeNotOnGUIPath, fmt.Sprintf("It needs %s, which only a shell finds. %s.", found.Missed, why), nextForCommittedPath)
	if !i.host.IsCommitted(entry.File) {
		mended := entry.Patch()
		if found.Missed == found.Program {
			mended.Command = found.Program
		}
		if !slices.Equal(found.Path, paths.Editor) {
			mended.Env["PATH"] = launch.JoinPath(found.Path[0], cmp.Or(entry.Env["PATH"], i.host.DesktopPath()))
		}
		check.Next = "Give the command's full path, and a PATH if it is a script."
		check = check.MendedBy(patching("Use the full path", mended))
	}
	return doubted("path", "Command is on the editor's PATH", check, nil)
}
