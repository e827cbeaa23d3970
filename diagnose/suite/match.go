package suite

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/runtime/client"
)

// The operators of an expectation.
const (
	equals   = "equals"
	contains = "contains"
	matches  = "matches"
	exists   = "exists"
)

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
		return isNumber && isSameNumber(number, wanted)
	}
	return actual == wanted
}

// isSameNumber compares two whole numbers by their digits, since a float would round a long id.
func isSameNumber(a, b json.Number) bool {
	areWhole := !strings.ContainsAny(string(a+b), ".eE")
	if areWhole {
		return a == b
	}
	x, _ := a.Float64() // one that is too large is infinite
	y, _ := b.Float64()
	return x == y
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

// covers reports whether actual has all that wanted has, at any depth. It may have more.
func covers(actual, wanted any) bool {
	switch wanted := wanted.(type) {
	case map[string]any:
		object, isObject := actual.(map[string]any)
		return isObject && coversMembers(object, wanted)
	case []any:
		list, isList := actual.([]any)
		return isList && coversItems(list, wanted)
	}
	return isEqual(actual, wanted)
}

func coversMembers(actual, wanted map[string]any) bool {
	for name, value := range wanted {
		if present, has := actual[name]; !has || !covers(present, value) {
			return false
		}
	}
	return true
}

func coversItems(actual, wanted []any) bool {
	for _, item := range wanted {
		if !slices.ContainsFunc(actual, func(present any) bool { return covers(present, item) }) {
			return false
		}
	}
	return true
}

// isMetBy is for an expectation whose variables have been expanded.
func (e expectation) isMetBy(actual any, found bool) (bool, error) {
	switch {
	case e.operator == exists:
		isThere := found && actual != nil
		return e.value == isThere, nil
	case !found:
		return false, nil
	case e.predicate != nil:
		return e.predicate(actual), nil
	case e.operator == contains:
		return doesContain(actual, e.value), nil
	case e.operator == matches:
		return regexp.MatchString(asText(e.value), asText(actual))
	}
	return isEqual(actual, e.value), nil
}

// failureWords follow the path of an expectation that is not met, by operator.
var failureWords = map[string]string{
	equals:   "is not equal to what was expected",
	contains: "does not contain what was expected",
	matches:  "does not match the pattern",
	exists:   "is there or missing against what was expected",
}

// check returns nil if the result meets the expectation.
func (e expectation) check(result client.Result) *mismatch {
	actual, found := e.path.find(result)
	isMet, err := e.isMetBy(actual, found)
	if isMet {
		return nil
	}
	m := &mismatch{detail: e.path.text + " " + failureWords[e.operator] + ".", expected: encode(e.value), actual: "nothing"}
	if err != nil {
		m.detail = err.Error() + "."
	}
	if found {
		m.actual = encode(actual)
	}
	return m
}
