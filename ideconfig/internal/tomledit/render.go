package tomledit

import (
	"regexp"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// parsed turns whatever jsonc can write into a Value, so that one renderer serves every Go type.
func parsed(value any) jsonc.Value {
	document, err := jsonc.Parse([]byte(jsonc.Format(jsonc.Object{{Value: value}})))
	if err != nil {
		return jsonc.Value{} // it renders as nothing, which the parse after every edit reports
	}
	return document.Get("")
}

// Table is an object as a table with a header.
func Table(object any, path ...string) string { return table(parsed(object), path, "\n") }

func table(object jsonc.Value, path []string, newline string) string {
	text := "[" + key(path) + "]" + newline
	for name, value := range object.Members() {
		text += key([]string{name}) + " = " + inline(value) + newline
	}
	return text
}

func key(path []string) string {
	parts := make([]string, len(path))
	for i, name := range path {
		if bareKey.MatchString(name) {
			parts[i] = name
		} else {
			parts[i] = quoted(name)
		}
	}
	return strings.Join(parts, ".")
}

// quoted writes a TOML string. JSON's escapes are valid in TOML, which also needs one for DEL.
func quoted(text string) string { return strings.ReplaceAll(jsonc.Format(text), "\x7f", `\u007f`) }

func inline(value jsonc.Value) string {
	var parts []string
	var text string
	switch {
	case value.IsObject():
		for name, member := range value.Members() {
			parts = append(parts, " "+key([]string{name})+" = "+inline(member))
		}
		if parts == nil {
			return "{}"
		}
		return "{" + strings.Join(parts, ",") + " }"
	case value.IsArray():
		for _, item := range value.Items() {
			parts = append(parts, inline(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case value.Decode(&text) == nil:
		return quoted(text)
	}
	return string(value.Text())
}
