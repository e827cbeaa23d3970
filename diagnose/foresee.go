package diagnose

import (
	"fmt"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/launch"
	"mcpdesk/runtime/redact"
)

// Foresee says what a diagnosis would find in an entry without launching it, so that a command which writes
// the entry can say so at once. It leaves out blanks and unset variables, which are the user's next step anyway.
func Foresee(host ideconfig.Host, entry ideconfig.Entry) (warnings []string) {
	if entry.Disabled {
		return nil
	}
	inspector := newInspector(Request{Host: host, Project: entry.Project()}, &files{})
	filled := inspector.fill(entry)
	filled.Gap = nil
	if read := inspector.readEntry(entry, filled); read.Status == Fail {
		if read.Cause == causeKeysWithheld && entry.Wrapper.Keys != "" {
			return nil // its keys are saved only as it is written
		}
		return []string{read.Detail + " " + read.Next}
	}
	for _, each := range inspector.doubtsAbout(entry, filled) {
		if each.Cause != causePlaceholder && (!each.onlyAsCause || each.Cause == causeTilde) {
			warnings = append(warnings, each.Detail+" "+each.Next)
		}
	}
	isPlainText := filled.Command == entry.Command
	if len(warnings) == 0 && entry.Command != "" && isPlainText && launch.SearchPathsOf(host, filled).Anywhere(filled.Command) == "" {
		warnings = append(warnings, fmt.Sprintf("The command %s was not found, and %s will not find it either. Install it, or give its full path.",
			redact.Text(entry.Command), entry.File.Editor.Name))
	}
	return warnings
}
