package ideconfig

import (
	"regexp"
	"slices"
)

// WithKeysOf gives an imported entry the keys that the present one has where the import has only variables.
// Otherwise an import would put a variable with no value in place of a working key. Another command or URL gets none.
func (h Host) WithKeysOf(imported, present Entry) Entry {
	exported, err := ReadSnippet(h.Export([]Entry{present}).Text)
	if err != nil {
		return imported
	}
	own := h.meaningAsWritten(present)
	isSameButForKeys := slices.Equal(h.wordsWithAnyVariable(imported), h.wordsWithAnyVariable(exported[0]))
	if isSameButForKeys {
		imported.Command, imported.Args, imported.URL = own.Command, own.Args, own.URL
	} else if !imported.SameServer(own.Server) {
		return imported
	}
	imported.Wrapper.Keys = present.Wrapper.Keys
	imported.Env = withValuesOf(imported.Env, own.Env)
	imported.Headers = withValuesOf(imported.Headers, own.Headers)
	return imported
}

// wordsWithAnyVariable is the command line or URL with one name for every variable, as two exports may name a secret differently.
func (h Host) wordsWithAnyVariable(entry Entry) (words []string) {
	for _, word := range h.meaningAsWritten(entry).words() {
		words = append(words, exportedVariable.ReplaceAllLiteralString(word, "${}"))
	}
	return words
}

var exportedVariable = regexp.MustCompile(`\$\{\w+\}`)

func withValuesOf(imported, present map[string]string) map[string]string {
	imported = cloned(imported)
	for name, value := range imported {
		if own, has := present[name]; has && exportedVariable.MatchString(value) {
			imported[name] = own
		}
	}
	return imported
}
