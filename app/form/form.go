// Package form turns a tool's input schema into fields, and what was typed into them into arguments.
package form

import (
	"cmp"
	"slices"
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
	// Default is what the server takes if the field is left out, as it would be typed.
	Default string
	// Range says in a few words what bounds the value, such as "from 1 to 10".
	Range string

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
	var required, optional Form
	for _, field := range Of(string(schema)) {
		if field.Required {
			required = append(required, field)
		} else {
			optional = append(optional, field)
		}
	}
	return append(required, optional...)
}

// keyword reads one of a schema's keywords. One of another shape is as good as absent.
func keyword[T any](schema jsonc.Value, path ...string) (value T) {
	_ = schema.Get(path...).Decode(&value)
	return value
}

// resolve sees through the ways in which SDKs write an optional or a named type.
func resolve(schema, root jsonc.Value) jsonc.Value {
	isNull := func(option jsonc.Value) bool { return keyword[string](option, "type") == "null" }
	options := slices.DeleteFunc(schema.Get("anyOf").Items(), isNull)
	if len(options) == 1 {
		schema = options[0]
	}
	if pointer, isLocal := strings.CutPrefix(keyword[string](schema, "$ref"), "#/"); isLocal {
		return root.Get(strings.Split(pointer, "/")...)
	}
	return schema
}

// Past these limits an object is one field that takes JSON, as a type may hold itself.
const (
	maxDepth  = 3
	maxFields = 200
)

func fieldsOf(object, root jsonc.Value, parentPath []string) (fields Form) {
	required := keyword[[]string](object, "required")
	for name, property := range object.Get("properties").Members() {
		path := slices.Concat(parentPath, []string{name})
		schema := resolve(property, root)
		if len(path) < maxDepth && len(fields) < maxFields {
			if inner := fieldsOf(schema, root, path); len(inner) > 0 {
				fields = append(fields, inner...)
				continue
			}
		}
		field := newField(path, schema)
		field.Help = cmp.Or(keyword[string](property, "description"), field.Help)
		field.Default = cmp.Or(textOf(property.Get("default")), field.Default)
		field.Required = parentPath == nil && slices.Contains(required, name)
		fields = append(fields, field)
	}
	return fields
}

func newField(path []string, schema jsonc.Value) Field {
	field := Field{
		Name:    strings.Join(path, "."),
		Help:    keyword[string](schema, "description"),
		Secret:  strings.EqualFold(path[len(path)-1], "password"),
		Default: textOf(schema.Get("default")),
		Range:   rangeOf(schema),
		path:    path,
		schema:  schema,
	}
	if field.kind() == "boolean" {
		field.Choices = []string{"true", "false"}
		return field
	}
	if titled := titledChoicesOf(schema); titled != nil {
		field.Choices = titled
		return field
	}
	choices := keyword[[]string](schema, "enum")
	areAllWords := len(choices) == len(schema.Get("enum").Items()) && !slices.Contains(choices, "")
	if !areAllWords {
		field.Hint = "one of " + string(schema.Get("enum").Text())
		return field
	}
	field.Choices = choices
	field.Hint = hintOf(schema)
	return field
}

func hintOf(schema jsonc.Value) string {
	switch kindOf(schema) {
	case "integer":
		return "a whole number"
	case "number":
		return "a number"
	case "array":
		itemChoices := keyword[[]string](schema, "items", "enum")
		return cmp.Or(strings.Join(itemChoices, ", "), "a list, with commas between")
	case "object":
		return "a JSON object"
	}
	return ""
}

// kindOf is a schema's one type apart from null, or is empty.
func kindOf(schema jsonc.Value) string {
	kinds := keyword[[]string](schema, "type")
	kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind == "null" })
	if len(kinds) == 1 {
		return kinds[0]
	}
	return keyword[string](schema, "type")
}

func (f Field) kind() string { return kindOf(f.schema) }

// TakesLines reports whether the value may well have several lines: a free text, or JSON.
func (f Field) TakesLines() bool {
	isFreeText := f.kind() == "string" && keyword[string](f.schema, "format") == ""
	isListOfObjects := f.kind() == "array" && !slices.Contains([]string{"string", "number", "integer"}, kindOf(f.schema.Get("items")))
	return f.Choices == nil && !f.Secret && (isFreeText || isListOfObjects || f.kind() == "object" || f.kind() == "")
}
