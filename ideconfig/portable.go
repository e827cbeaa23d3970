package ideconfig

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
	"mcpdesk/runtime/redact"
)

// portable is the format that most editors read, with the keys for options that ReadSnippet understands.
var portable = &editors.File{Dialect: editors.Dialect{
	Root: "mcpServers", URLKey: usualURLKey, HTTPType: "http", SSEType: "sse", WebSocketType: "ws",
	AllowKey: "includeTools", DenyKey: "excludeTools", SandboxKey: "sandboxEnabled", Timeouts: snippetTimeouts,
}}

// Export is one file for any machine.
type Export struct {
	Text string
	// Variables stand for the secrets that were taken out.
	Variables []string
}

// Export writes entries with a variable in place of each secret, and ${userHome} in place of the home folder.
func (h Host) Export(entries []Entry) Export {
	e := &exporter{Host: h, holders: map[string]string{}}
	servers := jsonc.Object{}
	for _, entry := range entries {
		servers = append(servers, jsonc.Member{Name: entry.Name, Value: newEntry(e.portableForm(entry), portable.Dialect)})
	}
	text := jsonc.Format(jsonc.Object{{Name: portable.Dialect.Root, Value: servers}})
	return Export{Text: text + "\n", Variables: slices.Sorted(maps.Keys(e.holders))}
}

type exporter struct {
	Host
	// holders maps a variable to the secret that it stands for, so that two secrets never share one.
	holders map[string]string
}

func (e *exporter) portableForm(entry Entry) Entry {
	if upstream, isConnect := entry.Upstream(); isConnect {
		entry.Server, entry.named = upstream, namedVariables{}
	}
	entry = entry.WithHome(e.Home).withNamedAsVariables().mapVariables(e.portableSpelling)
	if entry.Command == "" {
		entry.Env = nil
	}
	entry.Server = entry.replaceStandIns(func(key string) string { return e.holderOf(entry.Name+" "+key, entry.Name, key) })
	e.takeSecretsOut(&entry)
	result := Entry{
		Server: entry.Server, Options: entry.Options, Disabled: entry.Disabled, File: File{spec: portable},
		Cwd: e.withoutHome(entry.Cwd), EnvFile: e.withoutHome(entry.EnvFile),
	}
	result.Approved = nil // who may run a tool unasked is each person's own choice
	result.Command = e.withoutHome(entry.Command)
	for i, arg := range result.Args {
		result.Args[i] = e.withoutHome(arg)
	}
	for name, value := range result.Env {
		result.Env[name] = e.withoutHome(value)
	}
	return result
}

// portableSpelling drops a default that may be a key.
func (e *exporter) portableSpelling(v variable) string {
	switch {
	case v.form == "${input:X}":
		return "${" + variableName(v.name) + "}"
	case v.fallback != "" && redact.HoldsKey(v.name, v.fallback):
		return "${" + v.name + "}"
	}
	return e.plainSpelling(v)
}

func (e *exporter) takeSecretsOut(entry *Entry) {
	replacements := map[string]string{}
	take := func(secret, wantedName string) string {
		replacements[secret] = e.holderOf(secret, entry.Name, wantedName)
		return replacements[secret]
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		if value := entry.Env[name]; redact.HoldsKey(name, value) {
			entry.Env[name] = take(value, variableName(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Headers)) {
		if value := entry.Headers[name]; redact.HoldsKey(name, value) {
			scheme := authorizationScheme.FindString(value)
			entry.Headers[name] = scheme + take(value[len(scheme):], variableForHeader(entry.Name, name))
		}
	}
	for _, secret := range redact.HiddenInArgs(entry.words()) {
		if replacements[secret] == "" && !redact.IsOnlyVariables(secret) {
			take(secret, variableName(entry.Name, "secret"))
		}
	}
	entry.URL = withoutSecrets(entry.URL, redact.Text(entry.URL), replacements)
	masked := redact.Args(entry.words())
	for i, arg := range entry.Args {
		entry.Args[i] = withoutSecrets(arg, masked[i+1], replacements)
	}
	if entry.Command != "" {
		entry.Command = withoutSecrets(entry.Command, masked[0], replacements)
	}
}

var authorizationScheme = regexp.MustCompile(`(?i)^(?:Bearer|Basic|Token) +`)

// withoutSecrets replaces the longest first. A short one, which could be a part of any word, goes only where masking finds one.
func withoutSecrets(text, masked string, replacements map[string]string) string {
	const shortestSureSecret = 8
	var pairs []string
	for _, secret := range slices.SortedFunc(maps.Keys(replacements), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		if secret != "" && (text != masked || len(secret) >= shortestSureSecret) {
			pairs = append(pairs, secret, replacements[secret])
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// holderOf names a variable for a secret: as is wanted if that is free, and else after its server.
func (e *exporter) holderOf(secret, server, wanted string) string {
	name := wanted
	for attempt := 1; hasKey(e.holders, name) && e.holders[name] != secret; attempt++ {
		name = variableName(server, strings.TrimPrefix(wanted, variableName(server)+"_"))
		if attempt > 1 {
			name += fmt.Sprint("_", attempt)
		}
	}
	e.holders[name] = secret
	return "${" + name + "}"
}

// withoutHome also gives a path under the home folder forward slashes, which every system takes.
func (e *exporter) withoutHome(text string) string {
	if len(e.Home) <= 1 || !strings.Contains(text, e.Home) {
		return text
	}
	home := regexp.MustCompile(`(^|[^\w./\\-]|file://)` + regexp.QuoteMeta(e.Home) + `([/\\][^:;,]*|$|[:;, ])`)
	return home.ReplaceAllStringFunc(text, func(found string) string {
		before, after, _ := strings.Cut(found, e.Home)
		if e.OS == "windows" {
			after = strings.ReplaceAll(after, `\`, "/")
		}
		return before + "${userHome}" + e.withoutHome(after)
	})
}
