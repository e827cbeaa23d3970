package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/server/desk"
)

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
	if err := decoder.Decode(target); err != nil {
		return explainDecoding(err, noun, reflect.TypeOf(target).Elem())
	}
	return nil
}

func explainDecoding(err error, noun string, shape reflect.Type) error {
	const next = "Correct it and call again; get_schema shows the exact shape."
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return desk.Refuse(next, "The %ss must be a JSON object.", noun)
		}
		given, _, _ := strings.Cut(wrong.Value, " ")
		return desk.Refuse(next, "The %s %s must be %s, not this %s.", noun, jsonPath(shape, wrong.Field), typeInWords(wrong.Type), given)
	}
	if name, ok := unknownField(err); ok {
		valid := cmp.Or(strings.Join(fieldPaths(shape), ", "), "none")
		return desk.Refuse(next, "Unknown %s %s. Valid: %s.", noun, desk.Quote(name), valid)
	}
	return desk.Refuse(next, "The %ss cannot be read: %v.", noun, err)
}

// jsonPath drops the Go names of embedded structs, which the decoder puts in a field's path.
func jsonPath(shape reflect.Type, path string) string {
	parts := slices.DeleteFunc(strings.Split(path, "."), func(part string) bool {
		field, _ := shape.FieldByName(part)
		return field.Anonymous
	})
	return strings.Join(parts, ".")
}

// unknownField reads the error's text, since encoding/json has no error type for an unknown field.
func unknownField(err error) (name string, ok bool) {
	name, unquoteErr := strconv.Unquote(strings.TrimPrefix(err.Error(), "json: unknown field "))
	return name, unquoteErr == nil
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

// valueOr gives an optional argument its default.
func valueOr[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}
