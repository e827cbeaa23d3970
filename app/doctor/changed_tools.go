package doctor

import (
	"fmt"
	"regexp"
	"strings"

	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// compareTools remembers the tools that a diagnosis has listed, and warns of any change that is not yet accepted.
func (s Service) compareTools(listed diagnose.ListedTools) *diagnose.Check {
	listing := toolbook.ListingFor(listed.Filled)
	listing.Tools, listing.Hide, listing.Trusted = listed.Definitions, listed.Hide, listed.IsBuiltIn
	if _, err := s.Toolbook.See(listing); err != nil {
		return new(diagnose.Skipped("They could not be compared with the accepted ones: " + err.Error()))
	}
	return changedToolsWarning(s.Toolbook.Recall(listing.Server), listed.Filled.Entry)
}

// changedToolsWarning is nil if the entry's tools were last seen as they were accepted.
func changedToolsWarning(remembered toolbook.Record, entry ideconfig.Entry) *diagnose.Check {
	const mostNamed = 5
	changes := remembered.ChangesFor(entry)
	if len(changes) == 0 {
		return nil
	}
	var named []string
	for _, change := range changes[:min(len(changes), mostNamed)] {
		named = append(named, fmt.Sprintf("%.80q was %s", change.Tool, change.Kind))
	}
	if len(changes) > mostNamed {
		named = append(named, fmt.Sprintf("and %d more", len(changes)-mostNamed))
	}
	detail := "Its tools are not as they were accepted: " + strings.Join(named, ", ") + "."
	command := "mcpdesk tools " + asShellWord(entry.Name)
	next := fmt.Sprintf("Read the changes with `%s`. If you trust them, run `%s --accept`.", command, command)
	return new(diagnose.Warned(diagnose.ToolsChanged, detail, next))
}

// withChangedTools puts a change of the tools above all but a failure. It is never kept, so that it ends once it is accepted.
func withChangedTools(health Health, remembered toolbook.Record, entry ideconfig.Entry) Health {
	if health.Status == diagnose.Fail || entry.File.Editor == nil {
		return health
	}
	warning := changedToolsWarning(remembered, entry)
	if warning == nil {
		return health
	}
	return Health{
		Status: warning.Status, Cause: warning.Cause, Title: diagnose.TitleOf(warning.Cause), Detail: warning.Detail, Next: warning.Next,
	}
}

var plainWord = regexp.MustCompile(`^[\w@][\w@./:-]*$`)

// asShellWord keeps a name from a file out of a command that people paste, unless it is harmless in every shell.
func asShellWord(name string) string {
	if plainWord.MatchString(name) {
		return name
	}
	return "NAME"
}
