package form

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"mcpdesk/ideconfig/jsonc"
)

// Values is the reverse of Arguments: what to type into each field. Its error says what of the JSON no field can hold.
func (f Form) Values(arguments []byte) (map[string]string, error) {
	document, err := jsonc.Parse(arguments)
	if err != nil {
		return nil, fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	if !document.Get().IsObject() {
		return nil, errors.New(`the arguments must be a JSON object, such as {"name": "value"}`)
	}
	values := map[string]string{}
	for _, field := range f {
		value := document.Get(field.path...)
		if text := textOf(value); text != "" {
			values[field.Name] = text
		} else if string(value.Text()) == `""` {
			values[field.Name] = `""`
		}
	}
	again, err := f.Arguments(values)
	if err != nil {
		return values, err
	}
	var given, held any
	if document.Get().Decode(&given) != nil || json.Unmarshal(again, &held) != nil || !reflect.DeepEqual(given, held) {
		return values, errors.New("the form has no place for all of these arguments")
	}
	return values, nil
}

// textOf is a string as it is, nothing for null, and any other value as JSON.
func textOf(value jsonc.Value) string {
	var text string
	if value.Decode(&text) == nil {
		return text
	}
	return string(value.Text())
}

// Missing names the required fields that are empty.
func (f Form) Missing(values map[string]string) (names []string) {
	for _, field := range f {
		if field.Required && values[field.Name] == "" {
			names = append(names, field.Name)
		}
	}
	return names
}

// Text is a field that takes any text, as a prompt's argument and a template's variable do.
func Text(name, help string, required bool) Field {
	return Field{Name: name, Help: help, Required: required, path: []string{name}, schema: textSchema.Get()}
}

var textSchema, _ = jsonc.Parse([]byte(`{"type": "string"}`)) // it is valid
