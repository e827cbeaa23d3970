package ideconfig

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/redact"
)

// WithoutKeys is the entry's server with a stand-in for each literal key. Of the keys that are held, those stay that it has stand-ins for.
func (e Entry) WithoutKeys(held map[string]string) (_ Server, keys map[string]string) {
	taker := keyTaker{dialect: e.File.Dialect(), keys: map[string]string{}}
	for _, name := range e.KeyNames() {
		taker.keys[name] = held[name]
	}
	return taker.fromServer(e.Server), taker.keys
}

// WithoutKeys is the alteration with a stand-in for each key that is typed in it. None takes the name of a key that the entry keeps.
func (a Alteration) WithoutKeys(entry Entry) (_ Alteration, keys map[string]string) {
	typed := Server{Name: entry.Name, URL: a.URL, Env: a.Env, Headers: a.Headers}
	if len(a.Command) > 0 {
		typed.Command, typed.Args = a.Command[0], a.Command[1:]
	}
	keptKeys := slices.Concat(a.leftAloneIn(entry.Server).KeyNames(), typed.KeyNames())
	taker := keyTaker{keys: map[string]string{}}
	for _, name := range keptKeys {
		taker.keys[name] = ""
	}
	bare := taker.fromServer(typed)
	a.URL, a.Env, a.Headers = bare.URL, bare.Env, bare.Headers
	if len(a.Command) > 0 {
		a.Command = bare.words()
	}
	maps.DeleteFunc(taker.keys, func(name, _ string) bool { return slices.Contains(keptKeys, name) })
	return a, taker.keys
}

// leftAloneIn is the server without the parts that the alteration sets.
func (a Alteration) leftAloneIn(server Server) Server {
	server.Env, server.Headers = cloned(server.Env), lowerKeys(server.Headers)
	maps.DeleteFunc(server.Env, func(name, _ string) bool { return hasKey(a.Env, name) })
	maps.DeleteFunc(server.Headers, func(name, _ string) bool { return hasKey(lowerKeys(a.Headers), name) })
	if len(a.Command) > 0 || a.URL != "" {
		server.Command, server.Args, server.URL = "", nil, ""
	}
	return server
}

// keyTaker takes the literal keys out of one entry.
type keyTaker struct {
	dialect editors.Dialect
	keys    map[string]string
}

func (t keyTaker) fromServer(server Server) Server {
	server.Env, server.Headers, server.Args = cloned(server.Env), cloned(server.Headers), slices.Clone(server.Args)
	for _, name := range slices.Sorted(maps.Keys(server.Env)) {
		server.Env[name] = t.fromValue(name, server.Env[name], variableName(name))
	}
	for _, name := range slices.Sorted(maps.Keys(server.Headers)) {
		server.Headers[name] = t.fromValue(name, server.Headers[name], variableForHeader(server.Name, name))
	}
	words := t.fromWords(server.words(), server.Name)
	if server.Command == "" {
		server.URL = words[0]
	} else {
		server.Args = words[1:]
	}
	return server
}

func (t keyTaker) take(key, wantedName string) (standIn string) {
	name := unusedName(wantedName, t.keys)
	t.keys[name] = key
	return standInFor(name)
}

// isLiteral reports whether the editor hands a text on as it is.
func (t keyTaker) isLiteral(text string) bool {
	isFilledIn := func(v variable) bool { return v.form != "$X" || fillsIn(t.dialect, v.form) }
	return !strings.Contains(text, standInPrefix) && !slices.ContainsFunc(variablesIn(text), isFilledIn)
}

func (t keyTaker) fromValue(name, value, wantedName string) string {
	scheme := authorizationScheme.FindString(value)
	key := value[len(scheme):]
	unescaped, withoutEscapes := key, key
	if t.dialect.Variables.SecondPass {
		unescaped, withoutEscapes = strings.ReplaceAll(key, `\$`, "$"), strings.ReplaceAll(key, `\$`, "")
	}
	if !redact.HoldsKey(name, value) || !t.isLiteral(withoutEscapes) {
		return value
	}
	return scheme + t.take(unescaped, wantedName)
}

func (t keyTaker) fromWords(words []string, server string) []string {
	for i, masked := range redact.Args(words) {
		start := strings.Index(masked, redact.Mask)
		end := len(words[i]) - (len(masked) - strings.LastIndex(masked, redact.Mask) - len(redact.Mask))
		before := words[max(0, i-1):i]
		if masked == words[i] || start < 0 || start >= end || !redact.ArgsHoldKey(slices.Concat([]string{"-"}, before, words[i:i+1])) {
			continue
		}
		if key := words[i][start:end]; t.isLiteral(key) {
			words[i] = words[i][:start] + t.take(key, variableName(server, "key")) + words[i][end:]
		}
	}
	return words
}

// unusedName is the wanted one, with a number after it if that is taken.
func unusedName(wanted string, taken map[string]string) string {
	name := wanted
	for number := 2; hasKey(taken, name); number++ {
		name = fmt.Sprint(wanted, "_", number)
	}
	return name
}
