package diagnose

import (
	"fmt"
	"strings"

	"mcpdesk/ideconfig"
)

// Counted is a number with its noun, as in "1 tool" and "2 tools".
func Counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// SubjectOf names an entry at the start of a sentence.
func SubjectOf(entry ideconfig.Entry) string {
	if entry.File.Path == "" {
		return "It"
	}
	return "The entry in " + filesOf(entry)
}

func filesOf(entry ideconfig.Entry) string {
	var others []string
	for _, part := range entry.Parts {
		if part.File.Path != entry.File.Path {
			others = append(others, part.File.Path)
		}
	}
	if len(others) == 0 {
		return entry.File.Path
	}
	return entry.File.Path + " (merged with " + strings.Join(others, " and ") + ")"
}

func namesOf(entries []ideconfig.Entry) string {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return Listed(names)
}

// Listed quotes the first few names.
func Listed(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.80q", name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}
