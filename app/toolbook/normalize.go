package toolbook

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// object has no fixed shape, as a key that we do not know must be compared too.
type object = map[string]any

const defaultDialect = "https://json-schema.org/draft/2020-12/schema"

// normalized spells a tool so that two definitions that mean the same are equal.
func normalized(raw json.RawMessage) object {
	tool := decodeObject(raw)
	respellNumbers(tool)
	delete(tool, "_meta")
	if hints, has := tool["annotations"].(object); has {
		dropDefaultHints(hints)
	}
	if execution, has := tool["execution"].(object); has {
		dropDefault(execution, "taskSupport", "forbidden")
	}
	for _, key := range []string{"inputSchema", "outputSchema"} {
		if schema, has := tool[key].(object); has {
			dropDefault(schema, "$schema", defaultDialect)
			normalizeSchema(schema)
		}
	}
	dropEmpty(tool)
	return tool
}

func dropDefaultHints(hints object) {
	if hints["readOnlyHint"] == true { // the specification gives these two no meaning then
		delete(hints, "destructiveHint")
		delete(hints, "idempotentHint")
	}
	dropDefault(hints, "readOnlyHint", false)
	dropDefault(hints, "destructiveHint", true)
	dropDefault(hints, "idempotentHint", false)
	dropDefault(hints, "openWorldHint", true)
	dropEmpty(hints)
}

func dropDefault(members object, key string, value any) {
	if members[key] == value {
		delete(members, key)
	}
}

func dropEmpty(members object) {
	maps.DeleteFunc(members, func(_ string, value any) bool { return isEmpty(value) })
}

func isEmpty(value any) bool {
	switch typed := value.(type) {
	case object:
		return len(typed) == 0
	case []any:
		return len(typed) == 0
	}
	return value == nil || value == ""
}

// normalizeSchema takes a schema, or a list of them.
func normalizeSchema(value any) {
	list, _ := value.([]any)
	for _, each := range list {
		normalizeSchema(each)
	}
	schema, _ := value.(object)
	for keyword, member := range schema {
		switch keyword {
		case "default", "const", "enum", "examples":
			// These hold data, in which an empty value and an order have a meaning.
		case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
			named, _ := member.(object)
			for _, each := range named {
				normalizeSchema(each)
			}
		case "required":
			names, _ := member.([]any)
			slices.SortFunc(names, func(a, b any) int { return bytes.Compare(encode(a), encode(b)) })
		default:
			normalizeSchema(member)
		}
	}
	for _, keyword := range []string{"required", "properties", "$defs", "definitions", "description", "title"} {
		if isEmpty(schema[keyword]) {
			delete(schema, keyword)
		}
	}
}

// respellNumbers makes 10, 10.0 and 1e1 the same. It changes objects and lists in place.
func respellNumbers(value any) any {
	switch typed := value.(type) {
	case object:
		for key, member := range typed {
			typed[key] = respellNumbers(member)
		}
	case []any:
		for i, item := range typed {
			typed[i] = respellNumbers(item)
		}
	case json.Number:
		number, err := typed.Float64()
		if err == nil && strings.ContainsAny(typed.String(), ".eE") { // a whole number stays exact, however long
			return json.Number(strconv.FormatFloat(number, 'f', -1, 64))
		}
	}
	return value
}
