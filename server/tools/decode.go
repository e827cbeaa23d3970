package tools

import (
	"bytes"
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
