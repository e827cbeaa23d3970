package ideconfig

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
	text = strings.TrimPrefix(text, string(bom))
	if fenced := codeFence.FindStringSubmatch(text); fenced != nil {
		text = fenced[1]
	}
	data := bytes.ReplaceAll([]byte(text), []byte("\u00a0"), []byte(" ")) // as a web page indents
	if bareMember.Match(data) {
		data = slices.Concat([]byte("{"), data, []byte("\n}"))
	}
	isTOML := tomlHeader.Match(data)
	data, err := asPlainText(data, isTOML)
	var parsed document
	if err == nil {
		parsed, err = parse(data, isTOML)
	}
	if err != nil {
		return nil, fmt.Errorf("the snippet cannot be read: %w", err)
	}
	entries := entriesIn(parsed.Get())
	if len(entries) == 0 {
		return nil, errors.New(`the snippet has no server: it needs a "command" or a "url"`)
	}
	for i, entry := range entries {
		entries[i].Name = jsonc.PlainWord(entry.Name)
		entries[i].Command, entries[i].URL = jsonc.PlainWord(entry.Command), jsonc.PlainWord(entry.URL)
		entries[i].SSE = entry.SSE || entry.Command == "" && strings.EqualFold(strings.TrimSpace(entry.Type), "sse")
		if entry.Fault != nil {
			return nil, fmt.Errorf("the snippet's server %q is malformed: %w", entry.Name, entry.Fault)
		}
	}
	return entries, nil
}

func entriesIn(object jsonc.Value) []Entry {
	for key, inner := range object.Members() {
		if isRoot(key) && inner.IsObject() && !isEntry(inner) {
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

func isEntry(object jsonc.Value) bool {
	return slices.ContainsFunc(append([]string{"command"}, urlKeys...), func(key string) bool {
		value := object.Get(at(connectionPath(object), key)...)
		return value.Exists() && (!value.IsObject() || value.Get("path").Exists())
	})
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
