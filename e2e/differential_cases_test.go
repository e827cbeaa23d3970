//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// object is a part of a config file. It has no type, since its shape is what the cases vary.
type object = map[string]any

// configFiles are a user's files, by their paths in the home folder.
type configFiles map[string]object

// at returns the object that the keys lead to, and makes whatever is missing on the way.
func (f configFiles) at(path string, keys ...string) object {
	if f[path] == nil {
		f[path] = object{}
	}
	found := f[path]
	for _, key := range keys {
		if found[key] == nil {
			found[key] = object{}
		}
		found = found[key].(object)
	}
	return found
}

func appendTo(parent object, key string, item any) {
	items, _ := parent[key].([]any)
	parent[key] = append(items, item)
}

func formatConfig(path string, content object) ([]byte, error) {
	if strings.HasSuffix(path, ".toml") {
		return toml.Marshal(content)
	}
	return json.MarshalIndent(content, "", "  ")
}

// terminalVariables are set for every client. The cases also name CASE_UNSET, and CASE_FROM_FILE, which only a file sets.
var terminalVariables = []string{"CASE_SET=set-value", "CASE_EMPTY=", "CASE_API_KEY=key-value", "DATABASE_URL=postgres://db/notes"}

// variableTexts have every editor's syntax, so that each editor meets its own and the others'.
var variableTexts = []string{
	"plain", "~/notes", "pa$word", "a b", "5$",
	"${CASE_SET}", "${env:CASE_SET}", "{env:CASE_SET}", "$CASE_SET", "a-${CASE_SET}-b",
	"${CASE_UNSET}", "${env:CASE_UNSET}", "{env:CASE_UNSET}", "$CASE_UNSET",
	"${CASE_UNSET:-default}", "${CASE_EMPTY:-default}", "${CASE_SET:-default}",
	"${CASE_API_KEY}", "${CASE_FROM_FILE}", "${workspaceFolder}", "${userHome}",
}

// serverCase is one server's name, with an entry in some of the client's scopes.
type serverCase struct {
	name    string
	entries map[string]object // by the scope's name
	// switchOff is a setting outside the entries, or nil.
	switchOff offSwitch
	// risky says that the case may cost the client more than this one server.
	risky bool
}

func (c serverCase) String() string {
	text, _ := json.Marshal(c.entries) // the generator makes only JSON's values
	if c.switchOff != nil {
		files := configFiles{}
		c.switchOff(files, "PROJECT", c.name)
		return fmt.Sprintf("%s with %v", text, files)
	}
	return string(text)
}

// caseGenerator makes the same cases for the same seed.
type caseGenerator struct {
	*rand.Rand
	client   realClient
	recorder *recorder
}

func pick[T any](g caseGenerator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g caseGenerator) oneIn(chances int) bool { return g.IntN(chances) == 0 }

func (g caseGenerator) serverCase(name string) serverCase {
	made := serverCase{name: name, entries: map[string]object{}}
	scopeCount := min(pick(g, 1, 1, 2, 2, 3), len(g.client.scopes))
	isURL := g.oneIn(3)
	for i, index := range g.Perm(len(g.client.scopes))[:scopeCount] {
		scope := g.client.scopes[index].name
		if i > 0 && g.oneIn(8) {
			isURL, made.risky = !isURL, true
		}
		entry := g.entry(name+"/"+scope, isURL)
		switch {
		case i > 0 && g.oneIn(6):
			entry, made.risky = g.partialEntry(), true
		case g.oneIn(8):
			g.misshape(entry, isURL)
			made.risky = true
		}
		made.entries[scope] = entry
	}
	if len(g.client.offSwitches) > 0 && g.oneIn(8) {
		made.switchOff = pick(g, g.client.offSwitches...)
	}
	return made
}

// entry is one that the client's own documentation would allow, but for its variables and its extra keys.
func (g caseGenerator) entry(label string, isURL bool) object {
	var entry object
	if isURL {
		entry = g.urlEntry(label)
	} else {
		entry = g.commandEntry(label)
	}
	if g.oneIn(4) {
		maps.Copy(entry, pick(g, object{"disabled": true}, object{"disabled": false}, object{"enabled": false}, object{"enabled": true}))
	}
	if g.oneIn(3) {
		maps.Copy(entry, pick(g, object{"description": "Notes"}, object{"alwaysAllow": []string{"t0"}}, object{"x-team": object{"size": 3}}))
	}
	return entry
}

func (g caseGenerator) commandEntry(label string) object {
	words := g.recorder.commandFor(label)
	for range g.IntN(3) {
		words = append(words, pick(g, append(variableTexts, `é "quoted" \ `, "")...))
	}
	entry := g.client.commandEntry(words)
	if !g.oneIn(4) {
		variables := object{}
		for range 1 + g.IntN(2) {
			variables[pick(g, "CASE_ONE", "CASE_TWO", "CASE_SET", "CASE_TOKEN", "PYTHONPATH")] = pick(g, variableTexts...)
		}
		entry[pick(g, g.client.envKey, g.client.envKey, g.client.envKey, "env", "environment")] = variables
	}
	if g.oneIn(3) {
		entry["cwd"] = pick(g, g.recorder.path("elsewhere"), "inside", "missing")
	}
	if g.oneIn(4) {
		entry["env_vars"] = []string{pick(g, "CASE_SET", "CASE_UNSET", "CASE_API_KEY", "CASE_FROM_FILE")}
	}
	return entry
}

// originHeader starts the name of a header that says which scope's entry has it.
const originHeader = "X-Case-From-"

func (g caseGenerator) urlEntry(label string) object {
	address := g.recorder.urlFor(label)
	if g.oneIn(3) {
		address += "?q=" + pick(g, "plain", "${CASE_SET}", "${env:CASE_SET}", "{env:CASE_SET}", "${CASE_UNSET:-default}")
	}
	entry := g.client.urlEntry(address)
	_, scope, _ := strings.Cut(label, "/")
	if !g.oneIn(3) {
		entry[g.client.headersKey] = object{"X-Case-One": pick(g, variableTexts...), originHeader + scope: "yes"}
	}
	if g.oneIn(4) {
		name := pick(g, "CASE_SET", "CASE_UNSET")
		maps.Copy(entry, pick(g, object{"bearer_token_env_var": name}, object{"env_http_headers": object{"X-Case-One": name}}))
	}
	return entry
}

// partialEntry has neither a command nor a URL, as if to change another scope's entry.
func (g caseGenerator) partialEntry() object {
	return pick(g, object{"enabled": false}, object{"enabled": true}, object{"disabled": true},
		object{g.client.timeoutKey: 50_000}, object{g.client.envKey: object{"CASE_TWO": "from-a-part"}})
}

// misshape gives one key a value of another type, or adds one of another transport or editor.
func (g caseGenerator) misshape(entry object, isURL bool) {
	client := g.client
	faults := []object{{client.timeoutKey: "60"}, {"type": "carrier-pigeon"}, {"enabled": "no"}, {"disabled": "yes"}}
	if isURL {
		faults = append(faults,
			object{client.headersKey: object{"X-Case-One": 7}}, object{client.headersKey: []string{"X-Case-One: a"}},
			object{client.envKey: object{"CASE_ONE": "a"}}, object{"args": []string{"a"}}, object{"cwd": "inside"},
			object{"type": "http"}, object{"type": "streamable-http"}, object{"type": "sse"}, object{"type": "stdio"})
	} else {
		faults = append(faults,
			object{client.envKey: object{"CASE_ONE": 3000}}, object{client.envKey: object{"CASE_ONE": true}},
			object{client.envKey: []string{"CASE_ONE=a"}}, object{client.headersKey: object{"X-Case-One": "a"}},
			object{"cwd": 7}, object{"type": "stdio"}, object{"type": "http"}, withNumberAsArgument(entry))
	}
	maps.Copy(entry, pick(g, faults...))
}

func withNumberAsArgument(entry object) object {
	key := "args"
	if entry[key] == nil {
		key = "command"
	}
	var words []any
	for _, word := range entry[key].([]string) {
		words = append(words, word)
	}
	return object{key: append(words, 8080)}
}

// fileHabit is a way in which people save a file, or spoil it.
type fileHabit struct {
	name   string
	change func(text string) string
}

func fileHabits(path string) []fileHabit {
	habits := []fileHabit{
		{"a BOM", func(text string) string { return "\ufeff" + text }},
		{"CRLF", func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }},
		{"nothing in it", func(string) string { return "" }},
		{"its end cut off", func(text string) string { return text[:len(text)-3] }},
	}
	if strings.HasSuffix(path, ".toml") {
		return append(habits, fileHabit{"a comment", func(text string) string { return "# mine\n" + text }})
	}
	return slices.Concat(habits, []fileHabit{
		{"a comment", func(text string) string { return "// mine\n" + text }},
		{"a trailing comma", func(text string) string { return strings.TrimSuffix(text, "\n}") + ",\n}" }},
	})
}
