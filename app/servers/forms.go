package servers

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
)

// What the window's forms need, beyond what a command line gives.

// summaryWord is a word as an entry's Summary writes it: a JSON string, if it is empty or has a space or a quote.
var summaryWord = regexp.MustCompile(`"(?:\\.|[^"\\])*"|\S+`)

// WordsAsLines puts each word of an entry's Summary on a line of its own.
func WordsAsLines(summary string) string {
	return strings.Join(summaryWord.FindAllString(summary, -1), "\n")
}

// WordsOfLines reads WordsAsLines back. A line is one word, spaces and all, and needs no quotes.
func WordsOfLines(lines string) (words []string) {
	for line := range strings.Lines(lines) {
		word := strings.TrimSpace(line)
		if word == "" {
			continue
		}
		var unquoted string
		if strings.HasPrefix(word, `"`) && json.Unmarshal([]byte(word), &unquoted) == nil {
			word = unquoted
		}
		words = append(words, word)
	}
	return words
}

// ReadImport reads a file for PlanImport. The path may start with ~.
func (s Service) ReadImport(path string) (Addition, error) {
	path = strings.TrimSpace(path)
	if path == "" {
		return Addition{}, usage.Errorf("choose the file to import")
	}
	text, err := plaintext.ReadFile(s.Home.TypedPath(path), MaxSnippetBytes)
	return Addition{Snippet: text}, err
}

// PlanRemoveAtEveryLevel plans to remove a server from the user's files and from the chosen project's, in the editors named or in all.
func (s Service) PlanRemoveAtEveryLevel(name string, editorIDs ...string) (*edits.Edit, error) {
	project, _ := s.Settings.ProjectOrChosen("") // nothing typed, nothing wrong
	edit := s.Edits.Begin("unregister")
	isPlanned := map[ideconfig.File]bool{}
	for _, folder := range slices.Compact([]string{"", project}) {
		files, err := edits.Scope{Editors: editorIDs, Project: folder}.Holders(s.Home, name)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if !isPlanned[file] {
				isPlanned[file] = true
				edit.Remove(file, name, nil)
			}
		}
	}
	return edit, nil
}
