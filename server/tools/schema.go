package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

// object is a JSON object whose shape depends on the call, such as a filter or a row.
type object = json.RawMessage

// anyRow is a value that encodes as such an object.
type anyRow any

var schemaOptions = &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[anyRow]():           {Type: "object"},
	reflect.TypeFor[object]():           {Type: "object"},
	reflect.TypeFor[desk.Status]():      enumOf(desk.Statuses),
	reflect.TypeFor[desk.Attribution](): enumOf(desk.Attributions),
	reflect.TypeFor[auth.Scope]():       enumOf(auth.Scopes),
	reflect.TypeFor[auth.Mode]():        enumOf(auth.Modes),
	reflect.TypeFor[events.Kind]():      enumOf(events.Kinds),
	reflect.TypeFor[events.Level]():     enumOf(events.Levels),
}}

func enumOf[T ~string](values []T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}

// deriveSchema gives the schema of a struct, with adjust applied to every part of it.
func deriveSchema(of reflect.Type, adjust func(*jsonschema.Schema)) *jsonschema.Schema {
	schema, err := jsonschema.ForType(of, schemaOptions)
	if err != nil {
		panic(err) // the types are our own, and every test derives them
	}
	var walk func(*jsonschema.Schema)
	walk = func(part *jsonschema.Schema) {
		if part == nil {
			return
		}
		adjust(part)
		for _, property := range part.Properties {
			walk(property)
		}
		walk(part.Items)
		walk(part.AdditionalProperties)
	}
	walk(schema)
	return schema
}

func dropNull(schema *jsonschema.Schema) {
	if len(schema.Types) == 2 {
		schema.Type, schema.Types = schema.Types[1], nil
	}
}

// inputSchema has single types only: some editors drop a tool whose argument has a list of them.
func inputSchema(of reflect.Type) *jsonschema.Schema {
	schema := deriveSchema(of, dropNull)
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	return schema
}

// dataSchema allows unknown fields, so that a client which cached it accepts a later release's.
func dataSchema(of reflect.Type) *jsonschema.Schema {
	return deriveSchema(of, func(part *jsonschema.Schema) {
		if part.Properties != nil {
			part.AdditionalProperties = nil
		}
		if part.Items != nil {
			dropNull(part)
		}
	})
}

// outputSchema covers failures too, because clients check those against it as well.
func outputSchema(of reflect.Type) *jsonschema.Schema {
	schema, failed := dataSchema(of), dataSchema(reflect.TypeFor[Failure]())
	for _, name := range failed.PropertyOrder {
		if schema.Properties[name] == nil {
			schema.Properties[name] = failed.Properties[name]
			schema.PropertyOrder = append(schema.PropertyOrder, name)
		}
	}
	schema.Required = []string{"ok", "next"}
	return schema
}

// fieldNames lists the JSON names of a struct's fields, in order.
func fieldNames(of reflect.Type) []string {
	names := []string{}
	for _, field := range reflect.VisibleFields(of) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// fieldPaths is fieldNames with each nested struct spelt out, as in rateLimit.limit.
func fieldPaths(of reflect.Type) (paths []string) {
	for _, field := range reflect.VisibleFields(of) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "":
		case field.Type.Kind() == reflect.Struct:
			for _, inner := range fieldPaths(field.Type) {
				paths = append(paths, name+"."+inner)
			}
		default:
			paths = append(paths, name)
		}
	}
	return paths
}

// decodeStrictly fills target, and refuses an unknown name or a wrong type in words a model can act on.
func decodeStrictly(noun string, encoded json.RawMessage, target any) error {
	if len(encoded) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(target)
	if err == nil {
		return nil
	}
	const next = "Correct it and call again; get_schema shows the exact shape."
	shape := reflect.TypeOf(target).Elem()
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return desk.Refuse(next, "The %ss must be a JSON object.", noun)
		}
		// The decoder names embedded structs too, by their Go names.
		path := slices.DeleteFunc(strings.Split(wrong.Field, "."), func(part string) bool {
			field, _ := shape.FieldByName(part)
			return field.Anonymous
		})
		given, _, _ := strings.Cut(wrong.Value, " ")
		return desk.Refuse(next, "The %s %s must be %s, not this %s.", noun, strings.Join(path, "."), typeInWords(wrong.Type), given)
	}
	// encoding/json has no error type for an unknown field.
	if name, unquoteErr := strconv.Unquote(strings.TrimPrefix(err.Error(), "json: unknown field ")); unquoteErr == nil {
		valid := strings.Join(fieldPaths(shape), ", ")
		if valid == "" {
			valid = "none"
		}
		return desk.Refuse(next, "Unknown %s %s. Valid: %s.", noun, desk.Quote(name), valid)
	}
	return desk.Refuse(next, "The %ss cannot be read: %v.", noun, err)
}

func typeInWords(of reflect.Type) string {
	switch of.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}

// mustJSON encodes one of our own types. People read the result, so markup stays unescaped.
func mustJSON(value any) json.RawMessage {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(encoded.Bytes(), []byte("\n"))
}
