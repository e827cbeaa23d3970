package ideconfig

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
)

// Alteration is what to change in a server's entries. Whatever is zero stays as it is. Variables may be in any editor's syntax.
type Alteration struct {
	Name string
	// Command, with its arguments, or else URL takes the place of the entry's.
	Command []string
	URL     string

	Env, Headers           map[string]string
	UnsetEnv, UnsetHeaders []string
}

func (a Alteration) touchesHeaders() bool { return len(a.Headers)+len(a.UnsetHeaders) > 0 }

// ForPart is the share of a merged entry's part that has no command or URL: it gets only the values that it overrides.
func (a Alteration) ForPart(part Entry) Alteration {
	own := part.withNamedAsVariables()
	share := Alteration{Name: a.Name, Env: cloned(a.Env), Headers: cloned(a.Headers), UnsetEnv: a.UnsetEnv, UnsetHeaders: a.UnsetHeaders}
	maps.DeleteFunc(share.Env, func(name, _ string) bool { return !hasKey(own.Env, name) })
	maps.DeleteFunc(share.Headers, func(name, _ string) bool { return !hasKey(lowerKeys(own.Headers), strings.ToLower(name)) })
	return share
}

func hasKey(values map[string]string, name string) bool {
	_, has := values[name]
	return has
}

func lowerKeys(values map[string]string) map[string]string {
	lower := make(map[string]string, len(values))
	for name, value := range values {
		lower[strings.ToLower(name)] = value
	}
	return lower
}

// PlanAlteration changes one entry, as it is Written, in its file's dialect. The entry's other keys keep their bytes.
// connect is this program, for an editor that cannot call the URL itself. The notes say what could not be written as given.
func (h Host) PlanAlteration(entry Entry, wanted Alteration, connect Server) (_ *Change, notes []string) {
	a := &alterer{Host: h, entry: entry, wanted: wanted, connect: connect}
	change := &Change{File: entry.File, Name: entry.Name}
	steps, err := a.plan()
	if err != nil {
		change.fail(err)
		return change, nil
	}
	alter := underWrapper(entry.File, cmp.Or(wanted.Name, entry.Name), inTurn(steps...), sameWrapper)
	if wanted.Name != "" && wanted.Name != entry.Name {
		change.Name, change.renamedFrom = wanted.Name, entry.Name
		alter = inTurn(alter, a.rename)
	}
	apply := func(from document, path []string) (document, error) {
		if !from.Get(path...).IsObject() {
			return nil, errChanged
		}
		return alter(from, path)
	}
	return change.planWith(func(before content) error { return change.planEdit(before, apply) }), a.notes
}

// alterer works out the steps of one Alteration.
type alterer struct {
	Host
	entry   Entry
	wanted  Alteration
	connect Server
	notes   []string
}

// spell translates only what is new, so that the entry's own values are never respelt.
func (a *alterer) spell(server Server) (Entry, error) {
	server.Name = cmp.Or(a.wanted.Name, a.entry.Name)
	spelt, err := a.Translate(Entry{Server: server, Type: "given"}, a.entry.File, a.connect)
	for _, note := range spelt.Notes {
		if !slices.Contains(a.notes, note) {
			a.notes = append(a.notes, note)
		}
	}
	return spelt.Entry, err
}

func (a *alterer) plan() (steps []edit, _ error) {
	entry, wanted := a.entry, a.wanted
	_, isConnect := entry.Upstream()
	willCall := wanted.URL != "" || len(wanted.Command) == 0 && (entry.URL != "" || isConnect)
	willRun := len(wanted.Command) > 0 || wanted.URL == "" && entry.Command != ""
	switch {
	case len(wanted.Headers) > 0 && willRun && !willCall:
		return nil, refusal(entry, "it runs a command there, which takes no headers", "Give it a variable, with --env.").Err
	case len(wanted.Env) > 0 && willCall && !willRun:
		return nil, refusal(entry, "it has a URL there, which takes no variables", "Give it a header, with --header.").Err
	}
	for _, planStep := range []func() (edit, error){a.planCommand, a.planURL, a.planEnv} {
		step, err := planStep()
		if err != nil {
			return nil, err
		}
		if step != nil {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

func (a *alterer) planCommand() (edit, error) {
	if len(a.wanted.Command) == 0 {
		return nil, nil
	}
	spelt, err := a.spell(Server{Command: a.wanted.Command[0], Args: a.wanted.Command[1:]})
	if _, isConnect := a.entry.Upstream(); isConnect || a.entry.Command == "" || a.entry.misspelt != "" {
		return a.reconnecting(spelt), err
	}
	return settingCommand(spelt), err
}

func (a *alterer) planURL() (edit, error) {
	entry, wanted := a.entry, a.wanted
	_, isConnect := entry.Upstream()
	isCommand := len(wanted.Command) > 0 || wanted.URL == "" && entry.Command != "" && !isConnect
	if isCommand || wanted.URL == "" && !wanted.touchesHeaders() {
		return nil, nil
	}
	if entry.Command == "" {
		notes := a.notes
		spelt, err := a.spell(Server{URL: cmp.Or(wanted.URL, "https://unchanged.invalid"), Headers: cloned(wanted.Headers)})
		if err != nil || spelt.Command == "" {
			return a.settingURL(spelt), err
		}
		a.notes = notes
	}
	if isConnect {
		line, _ := readConnectLine(entry.Args)
		a.connect = Server{Command: entry.Command, Args: line.withoutHeaders}
	}
	spelt, err := a.spell(a.wholeRemote())
	return a.reconnecting(spelt), err
}

// wholeRemote is the server as it is to be, for where `connect` makes one value depend on the others.
func (a *alterer) wholeRemote() Server {
	present, isConnect := a.entry.Upstream()
	if !isConnect {
		present = a.entry.withNamedAsVariables().Server
	}
	remote := Server{URL: cmp.Or(a.wanted.URL, present.URL), SSE: present.SSE, Headers: cloned(present.Headers)}
	for _, name := range slices.AppendSeq(slices.Clone(a.wanted.UnsetHeaders), maps.Keys(a.wanted.Headers)) {
		maps.DeleteFunc(remote.Headers, func(spelt, _ string) bool { return strings.EqualFold(spelt, name) })
	}
	maps.Copy(remote.Headers, a.wanted.Headers)
	return remote
}

// settingURL writes a URL and headers into an entry that calls its server by itself.
func (a *alterer) settingURL(spelt Entry) edit {
	dialect := a.entry.File.Dialect()
	headers, named := map[string]string{}, map[string]string{}
	for _, name := range slices.AppendSeq(slices.Clone(a.wanted.UnsetHeaders), maps.Keys(a.wanted.Headers)) {
		headers[name], named[name] = spelt.Headers[name], spelt.named.headers[name] // an empty one is removed
	}
	return atConnection(func(d document, path []string) []field {
		fields := ownHeaderFields(d, path, dialect, headers)
		if a.wanted.URL != "" {
			fields = append(fields, field{subPath(path, a.entry.urlKey), spelt.URL})
		}
		if !dialect.Variables.Named {
			return fields
		}
		fields = append(fields, headerFields(d, subPath(path, envHeadersKey), named)...)
		if spelt.named.bearer != "" {
			return append(fields, field{subPath(path, bearerKey), spelt.named.bearer})
		}
		if hasKey(lowerKeys(headers), "authorization") {
			return append(fields, field{subPath(path, bearerKey), nil})
		}
		return fields
	})
}

// reconnecting writes a connection of another kind, and removes what only the old one had a use for.
func (a *alterer) reconnecting(spelt Entry) edit {
	dialect := a.entry.File.Dialect()
	_, wasConnect := a.entry.Upstream()
	_, isConnect := spelt.Upstream()
	var stale []string
	for name := range a.entry.Env {
		isKept := hasKey(spelt.Env, name) || wasConnect == isConnect && !strings.HasPrefix(name, headerHolderPrefix)
		if !isKept {
			stale = append(stale, name)
		}
	}
	removeUseless := removingHeaders(dialect)
	if spelt.Command == "" {
		removeUseless = removingKeys(envKey(dialect), cwdKey(dialect), "envFile")
	}
	return func(from document, path []string) (document, error) {
		updated, err := update(from, path, spelt, stale)
		if err != nil {
			return nil, err
		}
		return removeUseless(updated, path)
	}
}

func (a *alterer) planEnv() (edit, error) {
	if len(a.wanted.Env)+len(a.wanted.UnsetEnv) == 0 {
		return nil, nil
	}
	dialect := a.entry.File.Dialect()
	namesKey := dialect.Variables.StoredKey
	if dialect.Variables.Named {
		namesKey = envVarsKey
	}
	spelt, err := a.spell(Server{Command: "unchanged", Env: cloned(a.wanted.Env)})
	return atConnection(func(d document, path []string) []field {
		fields := envFields(subPath(path, envKey(dialect)), spelt, a.wanted.UnsetEnv)
		present := namesIn(d.Get(subPath(path, namesKey)...))
		passed := slices.DeleteFunc(slices.Clone(present), func(name string) bool {
			return slices.Contains(a.wanted.UnsetEnv, name) || hasKey(spelt.Env, name)
		})
		for _, name := range spelt.named.env {
			if !slices.Contains(passed, name) {
				passed = append(passed, name)
			}
		}
		if namesKey != "" && !slices.Equal(passed, present) {
			fields = append(fields, field{subPath(path, namesKey), append([]string{}, passed...)})
		}
		return fields
	}), err
}

// atConnection is the edit that sets fields in the object which holds an entry's command or URL.
func atConnection(fieldsAt func(d document, path []string) []field) edit {
	return func(from document, path []string) (document, error) {
		return setFields(from, fieldsAt(from, subPath(path, connectionPath(from.Get(path...))...)))
	}
}

func (a *alterer) rename(from document, path []string) (document, error) {
	root := from.Get(path[:len(path)-1]...)
	switch {
	case root.Get(a.wanted.Name).Exists():
		return nil, refusal(a.entry, fmt.Sprintf("it has a server named %q already", a.wanted.Name), "Choose another name.").Err
	case a.entry.Repeated:
		return nil, refusal(a.entry, fmt.Sprintf("it has %q twice", a.entry.Name), "Delete one of them first.").Err
	}
	return renameEntry(from, path, a.wanted.Name, a.entry.File.Dialect())
}

// renameEntry also changes the name that the entry holds, where the editor goes by that.
func renameEntry(d document, path []string, to string, dialect editors.Dialect) (document, error) {
	renamed, err := d.rename(to, path...)
	if err != nil || !dialect.NeedsName {
		return renamed, err
	}
	return setFields(renamed, []field{{subPath(path[:len(path)-1], to, nameKey), to}})
}
