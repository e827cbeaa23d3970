package ideconfig

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

var (
	codeFence  = regexp.MustCompile("(?s)```[^\n]*\n(.*?)```")
	tomlHeader = regexp.MustCompile(`(?m)^\s*\[\s*mcp_servers\b`)
	bareMember = regexp.MustCompile(`^(?s:\s|//[^\n]*\n|/\*.*?\*/)*["“]`)
)

// ReadSnippet reads the servers in what a README gives to paste: a whole file in any editor's dialect, its
// inner part, or one entry, which then has no name unless it holds one.
func ReadSnippet(text string) ([]Entry, error) {
	parsed, err := parseSnippet(text)
	if err != nil {
		return nil, fmt.Errorf("the snippet cannot be read: %w", err)
	}
	entries := entriesIn(parsed.Get())
	if len(entries) == 0 {
		return nil, errors.New(`the snippet has no server: it needs a "command" or a "url"`)
	}
	for i, entry := range entries {
		if entry.Fault != nil {
			return nil, fmt.Errorf("the snippet's server %q is malformed: %w", entry.Name, entry.Fault)
		}
		entries[i].Name = jsonc.PlainWord(entry.Name)
		entries[i].Command = jsonc.PlainWord(entry.Command)
		entries[i].URL = jsonc.PlainWord(entry.URL)
		if entry.Command == "" && strings.EqualFold(strings.TrimSpace(entry.Type), "sse") {
			entries[i].SSE = true
		}
	}
	return entries, nil
}

// parseSnippet forgives what copying brings along: a code fence, a web page's quotes and spaces, missing outer braces.
func parseSnippet(text string) (document, error) {
	text = strings.TrimPrefix(text, string(bom))
	if fenced := codeFence.FindStringSubmatch(text); fenced != nil {
		text = fenced[1]
	}
	text = strings.ReplaceAll(text, "\u00a0", " ") // web pages indent with no-break spaces
	if bareMember.MatchString(text) {
		text = "{" + text + "\n}"
	}
	if yamlStart.MatchString(text) && !tomlHeader.MatchString(text) {
		return parseYAMLSnippet(text)
	}
	format := editors.JSON
	if tomlHeader.MatchString(text) {
		format = editors.TOML
	}
	data, err := asPlainText([]byte(text), format)
	if err != nil {
		return nil, err
	}
	return parse(data, format)
}

func entriesIn(object jsonc.Value) []Entry {
	for key, inner := range object.Members() {
		if isRootKey(key) && inner.IsObject() && !isEntry(inner) {
			return entriesIn(inner)
		}
	}
	if isEntry(object) {
		entry := readEntry(File{}, "", object)
		entry.read(object, "name", "a string", &entry.Name)
		return []Entry{entry}
	}
	return slices.DeleteFunc(readEntries(File{}, object), func(entry Entry) bool { return !isEntry(parseFragment(entry.text)) })
}

// isEntry reports whether the object has a command or a URL. An object under one of those keys is
// a server of that name instead, unless it is Zed's former shape of a command.
func isEntry(object jsonc.Value) bool {
	connection := object.Get(connectionPath(object)...)
	for _, key := range slices.Concat(commandKeys, urlKeys) {
		value := connection.Get(key)
		if value.Exists() && (!value.IsObject() || value.Get("path").Exists()) {
			return true
		}
	}
	return false
}

var (
	commandWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)
	quotedPart  = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
)

// SplitCommand splits a command line at spaces outside quotes. A backslash is itself, as Windows paths need.
func SplitCommand(line string) []string {
	words := commandWord.FindAllString(line, -1)
	for i, word := range words {
		words[i] = quotedPart.ReplaceAllString(word, "$1$2")
	}
	return words
}
