package ideconfig

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"mcpdesk/runtime/redact"
)

// Blank is a value that an entry from elsewhere leaves to its user: a variable that is not set, or a README's YOUR_API_KEY.
type Blank struct {
	// Name is the variable's, or says where the README's example stands.
	Name   string `json:"name"`
	Secret bool   `json:"secret"`
	// IsVariable says that the blank may stay, and be set where the editor is started.
	IsVariable bool `json:"is_variable"`
}

// Blanks lists each once.
func (h Host) Blanks(entries []Entry) (blanks []Blank) {
	for _, entry := range entries {
		entry.mapBlanks(func(blank Blank, text string) string {
			isSet := blank.IsVariable && h.Getenv(blank.Name) != ""
			if !isSet && !slices.Contains(blanks, blank) {
				blanks = append(blanks, blank)
			}
			return text
		})
	}
	return blanks
}

// WithValues fills in the blanks that have a value under their Name.
func (e Entry) WithValues(values map[string]string) Entry {
	return e.mapBlanks(func(blank Blank, text string) string { return cmp.Or(values[blank.Name], text) })
}

func (e Entry) mapBlanks(replace func(blank Blank, text string) string) Entry {
	example := func(name, text string) string {
		if !redact.IsPlaceholder(text) {
			return text
		}
		return replace(Blank{Name: name, Secret: redact.IsSecretName(name) || redact.MentionsSecret(text)}, text)
	}
	e.Args, e.Env, e.Headers = slices.Clone(e.Args), cloned(e.Env), cloned(e.Headers)
	e.Command = example("the command of "+e.Name, e.Command)
	e.URL = example("the URL of "+e.Name, e.URL)
	for i, arg := range e.Args {
		flag := flagWithValue.FindString(arg)
		e.Args[i] = flag + example(fmt.Sprintf("argument %d of %s", i+1, e.Name), arg[len(flag):])
	}
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		e.Env[name] = example(name, e.Env[name])
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		scheme := authorizationScheme.FindString(e.Headers[name])
		e.Headers[name] = scheme + example(variableForHeader(e.Name, name), e.Headers[name][len(scheme):])
	}
	return e.mapVariables(func(v variable) string {
		name := v.name
		if v.form == "${input:X}" {
			name = variableName(name)
		} else if !v.isEnv() || v.form == "${X:-}" {
			return v.text
		}
		return replace(Blank{Name: name, Secret: redact.IsSecretName(name), IsVariable: true}, v.text)
	})
}

var flagWithValue = regexp.MustCompile(`^--?[\w-]+=`)
