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
	// Name is the variable's, or is made of the place or the words of the README's Example.
	Name    string `json:"name"`
	Example string `json:"-"`
	Secret  bool   `json:"secret"`
	// IsVariable says that the blank may stay, and be set where the editor is started.
	IsVariable bool `json:"is_variable"`
}

// Describe says what the value is for.
func (b Blank) Describe() string {
	if b.IsVariable {
		return "which you may leave empty, and set as a variable where your editors start"
	}
	return "in place of the example " + redact.Text(b.Example)
}

// Blanks lists each of the entry's once, whether or not a variable is set.
func (e Entry) Blanks() (blanks []Blank) {
	e.mapBlanks(func(blank Blank, text string) string {
		blanks = withBlank(blanks, blank)
		return text
	})
	return blanks
}

func withBlank(blanks []Blank, blank Blank) []Blank {
	if slices.ContainsFunc(blanks, func(known Blank) bool { return known.Name == blank.Name }) {
		return blanks
	}
	return append(blanks, blank)
}

// Blanks lists each once, apart from the variables that are set.
func (h Host) Blanks(entries []Entry) (blanks []Blank) {
	for _, entry := range entries {
		for _, blank := range entry.Blanks() {
			if !blank.IsVariable || h.Getenv(blank.Name) == "" {
				blanks = withBlank(blanks, blank)
			}
		}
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
		return replace(Blank{Name: name, Example: text, Secret: redact.IsSecretName(name) || redact.MentionsSecret(text)}, text)
	}
	// In a URL or an argument, the example is often only a part.
	examplesIn := func(place, text string) string {
		if !exampleWord.MatchString(text) {
			return example(variableName(place), text)
		}
		return exampleWord.ReplaceAllStringFunc(text, func(word string) string {
			return example(variableName(cmp.Or(fillerWords.ReplaceAllString(word, ""), place)), word)
		})
	}
	e.Args, e.Env, e.Headers = slices.Clone(e.Args), cloned(e.Env), cloned(e.Headers)
	e.Command = example(variableName(e.Name, "command"), e.Command)
	e.URL = examplesIn(e.Name+" url", e.URL)
	for i, arg := range e.Args {
		flag := flagWithValue.FindString(arg)
		e.Args[i] = flag + examplesIn(fmt.Sprint(e.Name, " argument ", i+1), arg[len(flag):])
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

var (
	flagWithValue = regexp.MustCompile(`^--?[\w-]+=`)
	exampleWord   = regexp.MustCompile(`(?i)<[a-z][\w -]+>|\byour[_-][\w-]+|\b[a-z][\w-]*[_-]here\b`)
	fillerWords   = regexp.MustCompile(`(?i)^<?(?:your[_ -])?|(?:[_ -]here)?>?$`)
)
