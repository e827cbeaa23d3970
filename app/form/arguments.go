package form

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// Arguments reads what was typed, by field name. A field that is empty is left out; "" is an empty text.
// A name may also reach into a table, as toolGates.close_ticket does.
func (f Form) Arguments(values map[string]string) (json.RawMessage, error) {
	document, err := jsonc.Parse([]byte("{}"))
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) { // the same values must give the same JSON
		field, err := f.find(name)
		if err != nil {
			return nil, err
		}
		value, err := field.parse(values[name])
		if err != nil {
			return nil, err
		}
		if value == nil {
			continue
		}
		document, err = document.Set(value, field.path...)
		if err != nil {
			return nil, err
		}
	}
	return document.Bytes(), nil
}

func (f Form) find(name string) (Field, error) {
	if len(f) == 0 { // a schema that names nothing may take anything
		return Field{Name: name, path: []string{name}}, nil
	}
	table, key, _ := strings.Cut(strings.TrimSpace(name), ".")
	var names []string
	for _, field := range f {
		if isSameName(name, field.Name) {
			return field, nil
		}
		entrySchema := field.schema.Get("additionalProperties")
		if entrySchema.IsObject() && key != "" && isSameName(table, field.Name) {
			return newField(slices.Concat(field.path, []string{key}), entrySchema), nil
		}
		names = append(names, field.Name)
	}
	return Field{}, fmt.Errorf("there is no %q: choose from %s", name, strings.Join(names, ", "))
}

var separatorRemover = strings.NewReplacer("-", "", "_", "", " ", "")

// isSameName lets auth-mode stand for authMode.
func isSameName(a, b string) bool {
	return strings.EqualFold(separatorRemover.Replace(a), separatorRemover.Replace(b))
}

// parse returns nil for a field that is to be left out.
func (f Field) parse(text string) (any, error) {
	kind := f.kind()
	trimmed := strings.TrimSpace(text)
	switch {
	case text == "":
		return nil, nil
	case kind == "string" && text == `""`:
		return "", nil
	case kind == "string":
		return text, nil
	case trimmed == "":
		return nil, nil
	case kind == "boolean":
		return f.parseBoolean(trimmed)
	case kind == "integer":
		return f.parseInteger(trimmed)
	case kind == "number":
		return f.parseNumber(trimmed)
	case kind == "array":
		return f.parseList(trimmed)
	case kind == "" && !json.Valid([]byte(trimmed)):
		return text, nil
	}
	return f.parseJSON(trimmed)
}

func (f Field) parseBoolean(text string) (any, error) {
	switch strings.ToLower(text) {
	case "true", "on", "yes", "1":
		return true, nil
	case "false", "off", "no", "0":
		return false, nil
	}
	return nil, f.mustBe("true or false", text)
}

func (f Field) parseInteger(text string) (any, error) {
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return nil, f.mustBe(f.Hint, text)
	}
	return number, nil
}

func (f Field) parseNumber(text string) (any, error) {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
		return nil, f.mustBe(f.Hint, text)
	}
	return number, nil
}

// parseList takes JSON, or items with commas between.
func (f Field) parseList(text string) (any, error) {
	if strings.HasPrefix(text, "[") {
		return f.parseJSON(text)
	}
	if itemKind := kindOf(f.schema.Get("items")); itemKind == "integer" || itemKind == "number" {
		return f.parseJSON("[" + text + "]")
	}
	return Words(strings.Trim(text, `"`)), nil
}

func (f Field) parseJSON(text string) (any, error) {
	var value json.RawMessage
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return nil, fmt.Errorf("%s is not valid JSON: %w", f.Name, err)
	}
	return value, nil
}

func (f Field) mustBe(wanted, given string) error {
	return fmt.Errorf("%s must be %s, not %q", f.Name, wanted, given)
}

// Words splits a list that has commas between its items.
func Words(list string) []string {
	words := []string{}
	for word := range strings.SplitSeq(list, ",") {
		word = strings.TrimSpace(word)
		if word != "" {
			words = append(words, word)
		}
	}
	return words
}
