package ideconfig

import (
	"maps"
	"net/textproto"
	"slices"
	"strings"
)

// Meaning is what an entry starts or calls, however its editor spells that: `connect` stands for its upstream,
// each variable is ${NAME}, and the home folder is written out. It can hold secrets.
type Meaning struct {
	Server
	Cwd string
}

// MeaningOf is for comparing entries of different editors. A key that the Keyring holds counts as if it were in the file.
func (h Host) MeaningOf(entry Entry) Meaning {
	meaning := h.meaningAsWritten(entry)
	if entry.Wrapper.Keys != "" && h.Keyring != nil {
		meaning.Server = meaning.WithKeys(h.Keyring.Held(entry.Wrapper.Keys))
	}
	return meaning
}

func (h Host) meaningAsWritten(entry Entry) Meaning {
	if upstream, isConnect := entry.Upstream(); isConnect {
		entry.Server, entry.named = upstream, namedVariables{}
	}
	entry = entry.WithHome(h.Home).withNamedAsVariables()
	if slices.ContainsFunc(append(entry.Texts(), entry.Cwd), func(text string) bool { return strings.ContainsAny(text, "${") }) {
		entry = entry.mapVariables(h.plainSpelling)
	}
	// Some editors pass such a variable on without being told.
	maps.DeleteFunc(entry.Env, func(name, value string) bool { return value == "${"+name+"}" })
	return Meaning{Server: entry.Server, Cwd: entry.Cwd}
}

func (h Host) plainSpelling(v variable) string {
	switch {
	case v.escaped:
		return v.text[1:]
	case v.form == "${userHome}", v.isEnv() && v.name == "HOME":
		return h.Home
	case v.isEnv() && v.fallback == "" && !v.isPlainDollar():
		return "${" + v.name + "}"
	}
	return v.text
}

// Differences names the parts in which two meanings differ, such as "the arguments" or "GITHUB_TOKEN". It gives no values.
func (m Meaning) Differences(other Meaning) (parts []string) {
	if (m.Command == "") != (other.Command == "") {
		return []string{"the kind of connection"}
	}
	add := func(part string, differs bool) {
		if differs {
			parts = append(parts, part)
		}
	}
	add("the command", m.Command != other.Command)
	add("the arguments", !slices.Equal(m.Args, other.Args))
	add("the URL", m.URL != other.URL)
	add("the working folder", m.Cwd != other.Cwd)
	parts = append(parts, differingNames(m.Env, other.Env)...)
	if !maps.Equal(m.Headers, other.Headers) {
		for _, name := range differingNames(lowerKeys(m.Headers), lowerKeys(other.Headers)) {
			parts = append(parts, "the header "+textproto.CanonicalMIMEHeaderKey(name))
		}
	}
	return parts
}

func differingNames(first, second map[string]string) (names []string) {
	for name, value := range first {
		if other, has := second[name]; !has || other != value {
			names = append(names, name)
		}
	}
	for name := range second {
		if !hasKey(first, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// AsShown is the entry's server with the variables that Codex names in keys of their own, as the other editors would have them.
func (e Entry) AsShown() Server { return e.withNamedAsVariables().Server }
