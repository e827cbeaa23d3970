package tools

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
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

// dropNull turns the types ["null", T] of a pointer or a slice into T.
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
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" && name != "-" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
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
