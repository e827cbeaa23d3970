package suite

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/runtime/redact"
)

// Field is a piece of a result that a saved test compares, unless it is dropped.
type Field struct {
	// Path leads to it, as in json.note.id. A text has the fields "line 1" and so on, and perhaps "numbers".
	Path string
	// Preview is the start of its value, with secrets masked.
	Preview string
	// IsSecret says that its value is never saved.
	IsSecret bool

	value any
	name  string // of the member that holds it
}

const (
	// numbersField stands for every number and UUID in a text.
	numbersField = "numbers"
	// mostFields bounds a saved step. A result with more is compared in larger pieces.
	mostFields = 60
)

// Fields lists what a test of the call would compare.
func (c Call) Fields() (fields []Field) {
	if structured := c.Result.JSON(); structured != nil && !c.Result.IsError {
		fields = splitJSON(decode(structured))
	} else {
		fields = splitText(c.Result.Text(), c.Hide)
	}
	for i, part := range c.Result.Parts[:min(len(c.Result.Parts), mostFields)] {
		at := fmt.Sprintf("content[%d]", i)
		switch {
		case c.Resource != "" && part.Text == "" && part.MIMEType != "":
			fields = append(fields, Field{Path: fmt.Sprintf("contents[%d].mimeType", i), value: part.MIMEType})
		case c.Tool.Name != "" && part.Type == "resource_link":
			fields = append(fields, Field{Path: at + ".uri", value: part.URI})
		case c.Tool.Name != "" && (part.Type == "image" || part.Type == "audio"):
			fields = append(fields, Field{Path: at + ".mimeType", value: part.MIMEType})
		}
	}
	for i := range fields {
		c.describe(&fields[i])
	}
	return fields
}

// describe looks only at as much of a value as can be saved.
func (c Call) describe(field *Field) {
	const previewLength = 80
	text := fmt.Sprintf("%.*s", 2*longestValue, asText(field.value))
	masked := c.Hide(text)
	_, isText := field.value.(string)
	switch {
	case field.IsSecret && masked == text, isText && text != "" && redact.IsSecretName(field.name):
		masked = redact.Mask
	case isCompound(field.value) && json.Valid([]byte(text)):
		masked = string(redact.JSON(json.RawMessage(text), c.Hide))
	}
	field.IsSecret = field.IsSecret || strings.Count(masked, redact.Mask) > strings.Count(text, redact.Mask)
	field.Preview = fmt.Sprintf("%.*s", previewLength, masked)
}

func isCompound(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return true
	}
	return false
}

// splitJSON opens one object or list after another, the outer ones first, for as long as the fields stay few.
func splitJSON(whole any) []Field {
	fields := []Field{{Path: "json", value: whole}}
	for wasOpened := true; wasOpened; {
		wasOpened = false
		var opened []Field
		for i, field := range fields {
			inner := innerFields(field)
			if len(inner) == 0 || len(opened)+len(inner)+len(fields[i+1:]) > mostFields {
				opened = append(opened, field)
				continue
			}
			opened = append(opened, inner...)
			wasOpened = true
		}
		fields = opened
	}
	return fields
}

var plainMember = regexp.MustCompile(`^[\p{L}\d_-]+$`)

// innerFields is empty for a value that has no parts, too many, or one that no path can name.
func innerFields(outer Field) (inner []Field) {
	switch value := outer.value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			switch {
			case plainMember.MatchString(name):
				inner = append(inner, Field{Path: outer.Path + "." + name, value: value[name], name: name})
			case name != "" && !strings.ContainsAny(name, `"$`):
				inner = append(inner, Field{Path: outer.Path + `["` + name + `"]`, value: value[name], name: name})
			default:
				return nil
			}
		}
	case []any:
		if len(value) == 0 || len(value) > mostFields {
			return nil
		}
		inner = append(inner, Field{Path: outer.Path + ".length", value: jsonNumber(len(value))})
		for i, item := range value {
			inner = append(inner, Field{Path: fmt.Sprintf("%s[%d]", outer.Path, i), value: item, name: outer.name})
		}
	}
	return inner
}

var numberOrUUID = regexp.MustCompile(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d+(?:\.\d+)?`)

func splitText(text string, hide func(string) string) (fields []Field) {
	if text == "" {
		return nil
	}
	lines := strings.SplitN(text, "\n", mostFields+1)
	lines = lines[:min(len(lines), mostFields)]
	starts := make([]string, len(lines))
	for i, line := range lines {
		starts[i] = fmt.Sprintf("%.*s", 2*longestValue, line)
	}
	// They are masked together, since a secret such as a private key has several lines.
	masked := hide(strings.Join(starts, "\n"))
	maskedLines := strings.Split(masked, "\n")
	for i, line := range lines {
		fields = append(fields, Field{Path: fmt.Sprint("line ", i+1), value: line, IsSecret: !slices.Contains(maskedLines, starts[i])})
	}
	if numbers := numberOrUUID.FindAllString(masked, mostFields); numbers != nil {
		fields = append(fields, Field{Path: numbersField, value: strings.Join(numbers, ", ")})
	}
	return fields
}

// FieldsThatDiffer gives the paths at which two calls had other results. Of a text it prefers the numbers to whole lines.
func FieldsThatDiffer(a, b Call) (paths []string) {
	others := map[string]any{}
	for _, field := range b.Fields() {
		others[field.Path] = field.value
	}
	for _, field := range a.Fields() {
		other, isThere := others[field.Path]
		if field.isLine() && isThere {
			field.value, other = withoutNumbers(field.value), withoutNumbers(other)
		}
		if !isThere || !isEqual(field.value, other) {
			paths = append(paths, field.Path)
		}
	}
	return paths
}

func withoutNumbers(line any) string { return numberOrUUID.ReplaceAllString(asText(line), "0") }

func (f Field) isLine() bool { return strings.HasPrefix(f.Path, "line ") }
