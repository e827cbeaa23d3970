package suite

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The operators of an expectation.
const (
	equals   = "equals"
	contains = "contains"
	matches  = "matches"
	exists   = "exists"
)

// decode keeps numbers as they are written, so that a long id stays exact.
func decode(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it has been parsed before
	return value
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSuffix(text.String(), "\n")
}

// asText is a string as it is, and anything else as JSON.
func asText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return encode(value)
}

func isEqual(actual, wanted any) bool {
	switch wanted := wanted.(type) {
	case map[string]any:
		object, isObject := actual.(map[string]any)
		return isObject && maps.EqualFunc(object, wanted, isEqual)
	case []any:
		list, isList := actual.([]any)
		return isList && slices.EqualFunc(list, wanted, isEqual)
	case json.Number:
		number, isNumber := actual.(json.Number)
		a, _ := number.Float64() // one that is too large is infinite
		b, _ := wanted.Float64()
		return isNumber && (number == wanted || a == b && strings.ContainsAny(string(number+wanted), ".eE"))
	}
	return actual == wanted
}

// doesContain looks for a piece of a text, some of an object's members, or an item of a list.
func doesContain(actual, wanted any) bool {
	switch actual := actual.(type) {
	case string:
		return strings.Contains(actual, asText(wanted))
	case []any:
		if _, isList := wanted.([]any); !isList {
			wanted = []any{wanted}
		}
	}
	return covers(actual, wanted)
}

func covers(actual, wanted any) bool {
	switch wanted := wanted.(type) {
	case map[string]any:
		object, isObject := actual.(map[string]any)
		for name, value := range wanted {
			if present, has := object[name]; !has || !covers(present, value) {
				return false
			}
		}
		return isObject
	case []any:
		list, isList := actual.([]any)
		return isList && !slices.ContainsFunc(wanted, func(item any) bool {
			return !slices.ContainsFunc(list, func(present any) bool { return covers(present, item) })
		})
	}
	return isEqual(actual, wanted)
}

// met judges a value whose variables have been filled in.
func (e expectation) met(actual any, found bool, wanted any) (bool, error) {
	switch {
	case e.operator == exists:
		return (found && actual != nil) == wanted, nil
	case !found:
		return false, nil
	case e.holds != nil:
		return e.holds(actual), nil
	case e.operator == contains:
		return doesContain(actual, wanted), nil
	case e.operator == matches:
		return regexp.MatchString(asText(wanted), asText(actual))
	}
	return isEqual(actual, wanted), nil
}

func (e expectation) demand() string {
	return fmt.Sprintf("%s %s", e.path.text, map[string]string{
		equals: "is not equal to what was expected", contains: "does not contain what was expected", matches: "does not match the pattern", exists: "is there or missing against what was expected",
	}[e.operator])
}

// fill returns value with its variables filled in. One that is all of a text keeps its type, unless quote is given.
func fill(value any, lookUp func(name, fallback string) any, quote func(string) string) any {
	switch value := value.(type) {
	case string:
		if found := variablePattern.FindStringSubmatch(value); found != nil && found[0] == value && found[1] == "" && quote == nil {
			return lookUp(found[2], found[3])
		}
		return variablePattern.ReplaceAllStringFunc(value, func(mention string) string {
			found := variablePattern.FindStringSubmatch(mention)
			if found[1] != "" {
				return mention[1:]
			} else if quote != nil {
				return quote(asText(lookUp(found[2], found[3])))
			}
			return asText(lookUp(found[2], found[3]))
		})
	case map[string]any:
		filled := make(map[string]any, len(value))
		for _, name := range slices.Sorted(maps.Keys(value)) {
			filled[name] = fill(value[name], lookUp, quote)
		}
		return filled
	case []any:
		filled := make([]any, len(value))
		for i, item := range value {
			filled[i] = fill(item, lookUp, quote)
		}
		return filled
	}
	return value
}
