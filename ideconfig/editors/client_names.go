package editors

import (
	"slices"
	"strings"
	"unicode"
)

// IDOfClient tells an editor by the name that it gives a server, or is empty. With candidates, it is one of those ids.
// The last row that fits wins, as forks name VS Code too.
func IDOfClient(clientName string, candidates ...string) (id string) {
	startsAWord := func(part string) bool { // which keeps "customized" from being taken for Zed
		before, _, found := strings.Cut(strings.ToLower(clientName), part)
		return found && strings.TrimRightFunc(before, unicode.IsLetter) == before
	}
	for _, editor := range All {
		isCandidate := len(candidates) == 0 || slices.Contains(candidates, editor.ID)
		if isCandidate && slices.ContainsFunc(editor.ClientNames, startsAWord) {
			id = editor.ID
		}
	}
	return id
}
