package servers

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/app/catalog/paste"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

const mostPasted = 50

func readPasted(text string) ([]ideconfig.Entry, error) {
	entries, err := paste.Read(text)
	for i := range entries {
		entries[i].Command = lastingCommand(entries[i].Command)
	}
	return entries, err
}

func pastedEntries(read func(string) ([]ideconfig.Entry, error), snippet, name string, mostServers int) ([]ideconfig.Entry, error) {
	if len(snippet) > MaxSnippetBytes {
		return nil, usage.Errorf("the snippet is larger than the limit of %d MiB: give only the server's entry", MaxSnippetBytes>>20)
	}
	entries, err := read(snippet)
	picked := slices.IndexFunc(entries, func(entry ideconfig.Entry) bool { return entry.Name == name })
	switch {
	case err != nil:
		return nil, usage.Wrap(err)
	case name == "" && len(entries) > mostServers:
		return nil, usage.Errorf("the snippet has more than %d servers: name the one that you want", mostServers)
	case name == "":
		return entries, nil
	case picked >= 0:
		return entries[picked : picked+1], nil
	case len(entries) > 1:
		return nil, usage.Errorf("the snippet has %d servers, and none is named %q: give one of their names, or none to take all",
			len(entries), name)
	}
	entries[0].Name = name
	return entries, nil
}

// completing gives an entry the values, and the variables and headers that were typed.
// A typed variable that has the name of a blank, and of none of the entry's variables, is that blank's value.
func (a Addition) completing(entry *ideconfig.Entry) error {
	values, spec := a.valuesFor(*entry)
	if err := spec.AddTo(entry); err != nil { // first, as what was typed may have blanks too
		return err
	}
	if len(values) > 0 {
		*entry = entry.WithValues(values)
	}
	return nil
}

func (a Addition) valuesFor(entry ideconfig.Entry) (values map[string]string, rest Spec) {
	values, rest = map[string]string{}, a.Spec
	maps.Copy(values, a.Values)
	if a.Snippet == "" {
		return values, rest
	}
	blanks := entry.Blanks()
	rest.Env = slices.DeleteFunc(slices.Clone(rest.Env), func(assignment string) bool {
		name, value, _ := strings.Cut(assignment, "=")
		name = strings.TrimSpace(name)
		_, isVariable := entry.Env[name]
		isBlank := !isVariable && slices.ContainsFunc(blanks, func(blank ideconfig.Blank) bool { return blank.Name == name })
		if isBlank {
			values[name] = value
		}
		return isBlank
	})
	return values, rest
}

// secretsFor lists what was given for the entry's secret blanks. Once it is filled in, such a value may look like any other argument.
func (a Addition) secretsFor(entry ideconfig.Entry) (secrets redact.Secrets) {
	values, _ := a.valuesFor(entry)
	for _, blank := range entry.Blanks() {
		if value := values[blank.Name]; blank.Secret && value != "" && !redact.IsOnlyVariables(value) {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// checkFilledIn keeps a README's example out of editors' files. A value that the user gave is theirs, however it looks.
func (a Addition) checkFilledIn(entry ideconfig.Entry) error {
	typed := strings.Join(slices.Concat(a.Spec.Env, a.Spec.Headers, slices.Collect(maps.Values(a.Values))), "\n")
	var missing []string
	for _, blank := range entry.Blanks() {
		if a.Snippet != "" && !blank.IsVariable && !strings.Contains(typed, blank.Example) {
			missing = append(missing, fmt.Sprintf("  %s: %s", blank.Name, blank.Describe()))
		}
	}
	if len(missing) > 0 {
		return usage.Errorf("%s needs your own values, each as --env NAME=VALUE, where a VALUE of - is read from stdin:\n%s",
			entry.Name, strings.Join(missing, "\n"))
	}
	return nil
}

// Pasted is a server from a form with one field for whatever a README prints. Each line of extras is a variable or a header.
func Pasted(name, text, extras string) Addition {
	return Addition{Name: name, Snippet: text, Spec: SpecOf("", extras)}
}
