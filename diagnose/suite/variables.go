package suite

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

var variablePattern = regexp.MustCompile(`\$(\$?)\{([A-Za-z_][\w-]*)(:-[^{}]*)?\}`)

// reference is ${NAME} or ${NAME:-DEFAULT} in a text.
type reference struct {
	name         string
	defaultValue string
	hasDefault   bool
	isEscaped    bool // $${NAME} is the text ${NAME}
}

// parseReference is not ok unless the reference is all of the text.
func parseReference(text string) (_ reference, ok bool) {
	match := variablePattern.FindStringSubmatch(text)
	if match == nil || match[0] != text {
		return reference{}, false
	}
	ref := reference{name: match[2], isEscaped: match[1] != ""}
	ref.defaultValue, ref.hasDefault = strings.CutPrefix(match[3], ":-")
	return ref, true
}

// resolver gives a variable's value.
type resolver func(reference) any

// expand returns a JSON value with its variables filled in. One that is all of a text keeps its type.
func expand(value any, resolve resolver) any {
	return mapStrings(value, func(text string) any {
		if ref, isWhole := parseReference(text); isWhole && !ref.isEscaped {
			return resolve(ref)
		}
		return replaceReferences(text, func(ref reference) string { return asText(resolve(ref)) })
	})
}

func expandText(text string, resolve resolver) string { return asText(expand(text, resolve)) }

// expandPattern is for a regular expression, in which a variable matches only its own text.
func expandPattern(value any, resolve resolver) any {
	quote := func(ref reference) string { return regexp.QuoteMeta(asText(resolve(ref))) }
	return mapStrings(value, func(text string) any { return replaceReferences(text, quote) })
}

func replaceReferences(text string, replace func(reference) string) string {
	return variablePattern.ReplaceAllStringFunc(text, func(match string) string {
		ref, _ := parseReference(match)
		if ref.isEscaped {
			return strings.TrimPrefix(match, "$")
		}
		return replace(ref)
	})
}

// mapStrings copies a JSON value, with each string replaced. It goes in a fixed order, so that faults come in one.
func mapStrings(value any, replace func(string) any) any {
	switch value := value.(type) {
	case string:
		return replace(value)
	case map[string]any:
		object := make(map[string]any, len(value))
		for _, name := range slices.Sorted(maps.Keys(value)) {
			object[name] = mapStrings(value[name], replace)
		}
		return object
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = mapStrings(item, replace)
		}
		return list
	}
	return value
}

// scope resolves variables from a table.
type scope struct {
	values map[string]any
	// firstMissing names a variable that had neither a value nor a default.
	firstMissing string
}

func (s *scope) resolve(ref reference) any {
	if value, has := s.values[ref.name]; has {
		return value
	}
	if !ref.hasDefault && s.firstMissing == "" {
		s.firstMissing = ref.name
	}
	return ref.defaultValue
}

// expanded leaves says for later, as that may use what the step itself captures.
func (s step) expanded(resolve resolver) step {
	s.subject = expandText(s.subject, resolve)
	s.errorText = expandText(s.errorText, resolve)
	s.arguments = expand(s.arguments, resolve).(map[string]any)
	if s.answer != nil {
		s.answer = expand(s.answer, resolve).(map[string]any)
	}
	s.expect = slices.Clone(s.expect)
	for i, e := range s.expect {
		if e.operator == matches {
			s.expect[i].value = expandPattern(e.value, resolve)
		} else {
			s.expect[i].value = expand(e.value, resolve)
		}
	}
	return s
}
