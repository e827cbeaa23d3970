package ideconfig

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/redact"
)

// Keyring holds the keys that were moved out of editors' files. Each leaves a stand-in, which the wrapper replaces.
type Keyring interface {
	// Held gives the keys that have an id, by their names. It is nil if there are none.
	Held(id string) map[string]string
	// Withholds says why the entry does not get the keys that its wrapper names. It is nil if it does.
	Withholds(Entry) *Withheld
}

// Withheld is why an entry does not get its keys.
type Withheld struct{ Reason, Next string }

func (w *Withheld) Error() string { return w.Reason + ". " + w.Next }

// KeysFor gives an entry the keys that it has stand-ins for. Most entries have none.
func (h Host) KeysFor(entry Entry) (map[string]string, *Withheld) {
	switch {
	case len(entry.KeyNames()) == 0:
		return nil, nil
	case entry.Wrapper.Keys == "" || entry.File.Editor == nil || h.Keyring == nil:
		return nil, &Withheld{
			Reason: "it has a stand-in for a key that MCP Desk holds, and does not ask MCP Desk for that key",
			Next:   "Put the key in its place, or copy the whole entry with `mcpdesk sync`.",
		}
	}
	asRead := readEntry(entry.File, entry.Name, parseFragment(entry.text)) // without what the user has typed for one launch
	asRead.Resolution = entry.Resolution
	if withheld := h.Keyring.Withholds(asRead); withheld != nil {
		return nil, withheld
	}
	return h.Keyring.Held(entry.Wrapper.Keys), nil
}

// A stand-in is one word, so that no editor takes it for a variable, and a URL stays valid.
const standInPrefix = "__MCPDESK_KEY_"

var standInPattern = regexp.MustCompile(standInPrefix + `([A-Z0-9]+(?:_[A-Z0-9]+)*)__`)

func standInFor(key string) string { return standInPrefix + key + "__" }

func isOnlyStandIn(value string) bool {
	word := value[len(authorizationScheme.FindString(value)):]
	return word != "" && standInPattern.FindString(word) == word
}

// KeyNamesIn lists the keys that a text has stand-ins for.
func KeyNamesIn(text string) (names []string) {
	if !strings.Contains(text, standInPrefix) {
		return nil
	}
	for _, found := range standInPattern.FindAllStringSubmatch(text, -1) {
		names = append(names, found[1])
	}
	return names
}

// KeyNames lists the keys that the server has stand-ins for, sorted.
func (s Server) KeyNames() []string {
	names := KeyNamesIn(s.Command + " " + s.URL)
	for _, texts := range []iter.Seq[string]{slices.Values(s.Args), maps.Values(s.Env), maps.Values(s.Headers)} {
		for text := range texts {
			names = append(names, KeyNamesIn(text)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// WithKeys is the server with each of the keys in place of its stand-in.
func (s Server) WithKeys(keys map[string]string) Server {
	if len(keys) == 0 {
		return s
	}
	return s.replaceStandIns(func(name string) string {
		if key, isHeld := keys[name]; isHeld {
			return key
		}
		return standInFor(name)
	})
}

// withVariablesForKeys is for telling a literal key, which a stand-in is not.
func (s Server) withVariablesForKeys() Server {
	return s.replaceStandIns(func(name string) string { return "${" + name + "}" })
}

// replaceStandIns returns a copy, unless there is nothing to replace.
func (s Server) replaceStandIns(replace func(key string) string) Server {
	if len(s.KeyNames()) == 0 {
		return s
	}
	inText := func(text string) string {
		return standInPattern.ReplaceAllStringFunc(text, func(found string) string { return replace(KeyNamesIn(found)[0]) })
	}
	s.Command, s.URL, s.Args = inText(s.Command), inText(s.URL), slices.Clone(s.Args)
	for i, arg := range s.Args {
		s.Args[i] = inText(arg)
	}
	s.Env, s.Headers = cloned(s.Env), cloned(s.Headers)
	for _, values := range []map[string]string{s.Env, s.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			values[name] = inText(values[name])
		}
	}
	return s
}

// WithKeysWritten is the entry's server with its keys as its file must spell them.
func (e Entry) WithKeysWritten(keys map[string]string) Server {
	written := e.WithKeys(keys)
	if e.File.Dialect().Variables.SecondPass {
		escaped := cloned(keys)
		for name, key := range keys {
			escaped[name] = strings.ReplaceAll(key, "$", `\$`)
		}
		inValues := e.WithKeys(escaped)
		written.Env, written.Headers = inValues.Env, inValues.Headers
	}
	return written
}

// PlanKeyChange plans to rewrite a file of the Keyring, as a step that Undo takes back. names are the keys that change.
func PlanKeyChange(entry Entry, path string, names []string, rewrite func([]byte) ([]byte, error)) *Change {
	listed := strings.Join(names, ", ")
	shown := summary{before: listed + ": " + redact.Mask, after: listed + ": " + redact.Mask + " (the new one)"}
	change := planText(File{Editor: entry.File.Editor, Path: path, spec: &editors.File{}}, shown, rewrite)
	change.keysOf = entry.Name
	return change
}

// KeyMeant finds the held key that a person calls by the name of its variable, its header or its stand-in, in any letter case.
// The secret is their new value for it, without a scheme such as "Bearer" that the entry has already.
func (s Server) KeyMeant(called, value string) (name, secret string) {
	for _, values := range []map[string]string{s.Env, s.Headers} {
		for _, holder := range slices.Sorted(maps.Keys(values)) {
			names := KeyNamesIn(values[holder])
			if len(names) != 1 || !strings.EqualFold(holder, called) && !strings.EqualFold(names[0], called) {
				continue
			}
			if authorizationScheme.MatchString(values[holder]) {
				value = authorizationScheme.ReplaceAllString(value, "")
			}
			return names[0], value
		}
	}
	if slices.Contains(s.KeyNames(), strings.ToUpper(called)) {
		return strings.ToUpper(called), value
	}
	return "", ""
}
