// Package form turns a tool's input schema into fields, and what was typed into them into arguments.
package form

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// Field is one argument. An object with known members has a field for each, named as in rateLimit.limit.
type Field struct {
	Name, Help string
	Required   bool
	// Choices is all that may be typed, if that is a short list.
	Choices []string
	// Hint says in a few words what may be typed.
	Hint   string
	Secret bool

	path   []string
	schema jsonc.Value
}

// Form is a tool's fields, in the order of its schema.
type Form []Field

// Of reads a JSON Schema. One that cannot be read has no fields.
func Of(schema string) Form {
	document, err := jsonc.Parse([]byte(schema))
	if err != nil {
		return nil
	}
	return fieldsOf(document.Get(), document.Get(), nil)
}

// OfQuestion is Of for an elicitation. The order of its schema is lost on the way, so the required fields come first.
func OfQuestion(schema []byte) Form {
	fields := Of(string(schema))
	rank := map[bool]int{false: 1}
	slices.SortStableFunc(fields, func(a, b Field) int { return rank[a.Required] - rank[b.Required] })
	return fields
}

func read[T any](value jsonc.Value) (result T) {
	_ = value.Decode(&result) // a keyword of another shape is as good as absent
	return result
}

// resolved sees through the ways in which SDKs write an optional or a named type.
func resolved(schema, root jsonc.Value) jsonc.Value {
	options := slices.DeleteFunc(schema.Get("anyOf").Items(), func(option jsonc.Value) bool { return read[string](option.Get("type")) == "null" })
	if len(options) == 1 {
		schema = options[0]
	}
	if pointer, isLocal := strings.CutPrefix(read[string](schema.Get("$ref")), "#/"); isLocal {
		return root.Get(strings.Split(pointer, "/")...)
	}
	return schema
}

func fieldsOf(object, root jsonc.Value, above []string) (fields Form) {
	const deepest, most = 3, 200 // past these an object is typed as JSON, as a type may hold itself
	required := read[[]string](object.Get("required"))
	for name, written := range object.Get("properties").Members() {
		path, schema := slices.Concat(above, []string{name}), resolved(written, root)
		if len(path) < deepest && len(fields) < most {
			if inner := fieldsOf(schema, root, path); len(inner) > 0 {
				fields = append(fields, inner...)
				continue
			}
		}
		field := newField(path, schema)
		field.Help = cmp.Or(read[string](written.Get("description")), field.Help)
		field.Required = above == nil && slices.Contains(required, name)
		fields = append(fields, field)
	}
	return fields
}

func newField(path []string, schema jsonc.Value) Field {
	field := Field{
		Name: strings.Join(path, "."), Help: read[string](schema.Get("description")), Choices: read[[]string](schema.Get("enum")),
		Secret: strings.EqualFold(path[len(path)-1], "password"), path: path, schema: schema,
	}
	switch field.kind() {
	case "boolean":
		field.Choices = []string{"true", "false"}
	case "integer":
		field.Hint = "a whole number"
	case "number":
		field.Hint = "a number"
	case "array":
		field.Hint = cmp.Or(strings.Join(read[[]string](schema.Get("items", "enum")), ", "), "a list, with commas between")
	case "object":
		field.Hint = "a JSON object"
	}
	if slices.Contains(field.Choices, "") || len(field.Choices) != len(schema.Get("enum").Items()) && field.kind() != "boolean" { // they are not all words
		field.Choices, field.Hint = nil, "one of "+string(schema.Get("enum").Text())
	}
	return field
}

func (f Field) kind() string { return kindOf(f.schema) }

// kindOf is a schema's one type apart from null, or is empty.
func kindOf(schema jsonc.Value) string {
	if kinds := slices.DeleteFunc(read[[]string](schema.Get("type")), func(kind string) bool { return kind == "null" }); len(kinds) == 1 {
		return kinds[0]
	}
	return read[string](schema.Get("type"))
}

// Arguments reads what was typed, by field name. A field that is empty is left out; "" is an empty text.
// A name may also reach into a table, as toolGates.close_ticket does.
func (f Form) Arguments(typed map[string]string) (json.RawMessage, error) {
	document, err := jsonc.Parse([]byte("{}"))
	for name, text := range typed {
		field, fault := f.find(name)
		var value any
		if fault == nil && text != "" {
			value, fault = field.parse(text)
		}
		if fault == nil && value != nil {
			document, fault = document.Set(value, field.path...)
		}
		if err = cmp.Or(err, fault); err != nil {
			return nil, err
		}
	}
	return document.Bytes(), err
}

func (f Form) find(name string) (Field, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	table, key, _ := strings.Cut(strings.TrimSpace(name), ".")
	names := make([]string, len(f))
	for i, field := range f {
		if names[i] = field.Name; strings.EqualFold(plain(name), plain(field.Name)) {
			return field, nil
		}
		if cells := field.schema.Get("additionalProperties"); cells.IsObject() && key != "" && strings.EqualFold(plain(table), plain(field.Name)) {
			return newField(slices.Concat(field.path, []string{key}), cells), nil
		}
	}
	if len(f) == 0 { // a schema that names nothing may take anything
		return Field{Name: name, path: []string{name}}, nil
	}
	return Field{}, fmt.Errorf("there is no %q: choose from %s", name, strings.Join(names, ", "))
}

var switches = map[string]bool{"true": true, "on": true, "yes": true, "1": true, "false": false, "off": false, "no": false, "0": false}

func (f Field) parse(text string) (any, error) {
	trimmed := strings.TrimSpace(text)
	switch kind := f.kind(); {
	case kind == "string" && text == `""`:
		return "", nil
	case kind == "string":
		return text, nil
	case trimmed == "":
		return nil, nil
	case kind == "boolean":
		if on, known := switches[strings.ToLower(trimmed)]; known {
			return on, nil
		}
		return nil, fmt.Errorf("%s must be true or false, not %q", f.Name, trimmed)
	case kind == "integer":
		if number, err := strconv.ParseInt(trimmed, 10, 64); err == nil {
			return number, nil
		}
	case kind == "number":
		if number, err := strconv.ParseFloat(trimmed, 64); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number, nil
		}
	case kind == "" && !json.Valid([]byte(trimmed)):
		return text, nil
	case kind == "array" && !strings.HasPrefix(trimmed, "[") && slices.Contains([]string{"integer", "number"}, kindOf(f.schema.Get("items"))):
		return f.parse("[" + trimmed + "]")
	case kind == "array" && !strings.HasPrefix(trimmed, "["):
		return Words(strings.Trim(trimmed, `"`)), nil
	default:
		var value json.RawMessage
		if err := json.Unmarshal([]byte(trimmed), &value); err != nil {
			return nil, fmt.Errorf("%s is not valid JSON: %w", f.Name, err)
		}
		return value, nil
	}
	return nil, fmt.Errorf("%s must be %s, not %q", f.Name, f.Hint, trimmed)
}

// Words splits a list that has commas between its items.
func Words(list string) []string {
	words := []string{}
	for word := range strings.SplitSeq(list, ",") {
		if word = strings.TrimSpace(word); word != "" {
			words = append(words, word)
		}
	}
	return words
}
