package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// longestValue is how many characters of one field a saved step spells out.
const longestValue = 2000

// expectLines are the lines of a step that assert the call's result.
func (c Call) expectLines() (lines []string, _ error) {
	fields := c.Fields()
	for _, dropped := range c.Dropped {
		if !slices.ContainsFunc(fields, func(field Field) bool { return isWithin(field.Path, dropped) }) {
			return nil, fmt.Errorf("the result has no field %q to drop: it has %.500s", dropped, pathsOf(fields))
		}
	}
	var checks []savedCheck
	var linesOfText []Field
	for _, field := range fields {
		switch {
		case field.isLine():
			linesOfText = append(linesOfText, field)
		case field.Path != numbersField:
			checks = append(checks, c.checksOf(field)...)
		}
	}
	if c.isWholeJSONComparable(fields) {
		checks = slices.DeleteFunc(checks, func(check savedCheck) bool { return isWithin(check.path, "json") })
		checks = append(checks, savedCheck{"json", equals, literal(decode(c.Result.JSON()))})
	}
	if len(linesOfText) > 0 {
		checks = append(checks, c.checkOfText(linesOfText))
	}
	if len(fields) == 0 {
		checks = append(checks, savedCheck{"text", equals, ""})
	}

	if c.Result.IsError {
		lines = append(lines, "  error: true")
	}
	lines = append(lines, "  expect:")
	for _, each := range checks {
		lines = append(lines, each.lines()...)
	}
	return lines, nil
}

// savedCheck is one item of a step's expect.
type savedCheck struct {
	path, operator string
	value          any
}

func (c savedCheck) lines() []string {
	path := c.path
	if strings.Contains(path, `"`) { // a member's name may have any character, such as YAML's own
		path = encode(path)
	}
	return []string{"    - path: " + path, "      " + c.operator + ": " + encode(c.value)}
}

func literal(value any) any {
	return mapStrings(value, func(text string) any { return asLiteral(text) })
}

func pathsOf(fields []Field) string {
	var paths []string
	for _, field := range fields {
		paths = append(paths, field.Path)
	}
	return strings.Join(paths, ", ")
}

// isWithin reports whether a path is the outer one, or leads into it. "text" has all of a text's lines.
func isWithin(path, outer string) bool {
	if outer == "text" {
		return Field{Path: path}.isLine()
	}
	rest, isInside := strings.CutPrefix(path, outer)
	return isInside && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func (c Call) isDropped(field Field) bool {
	return field.IsSecret || slices.ContainsFunc(c.Dropped, func(dropped string) bool { return isWithin(field.Path, dropped) })
}

// isWholeJSONComparable reports whether one check will do, which also notices a member that is added.
func (c Call) isWholeJSONComparable(fields []Field) bool {
	structured := c.Result.JSON()
	return structured != nil && !c.Result.IsError && len(structured) <= longestValue && !slices.ContainsFunc(fields, c.isDropped)
}

// checksOf still expects a dropped field to be there. Of a long one it expects the length, and how a text starts.
func (c Call) checksOf(field Field) []savedCheck {
	if c.isDropped(field) {
		if field.value == nil || strings.Contains(field.Path, "]") { // it may be absent, as a list may be shorter
			return nil
		}
		return []savedCheck{{field.Path, exists, true}}
	}
	if len(encode(field.value)) <= longestValue {
		return []savedCheck{{field.Path, equals, literal(field.value)}}
	}
	length, hasLength := member(field.value, "length")
	if _, isObject := field.value.(map[string]any); isObject || !hasLength {
		return []savedCheck{{field.Path, exists, true}}
	}
	checks := []savedCheck{{field.Path + ".length", equals, length}}
	if text, isText := field.value.(string); isText {
		checks = append(checks, savedCheck{field.Path, contains, asLiteral(fmt.Sprintf("%.*s", longestValue, text))})
	}
	return checks
}

// checkOfText compares the whole text if it can, or else has a pattern with gaps for what is dropped or too long.
func (c Call) checkOfText(lines []Field) savedCheck {
	text := c.Result.Text()
	dropsNumbers := slices.Contains(c.Dropped, numbersField)
	hasMoreLines := strings.Count(text, "\n") >= len(lines)
	if !dropsNumbers && !hasMoreLines && len(text) <= longestValue && !slices.ContainsFunc(lines, c.isDropped) {
		return savedCheck{"text", equals, asLiteral(text)}
	}
	var patterns []string
	for _, line := range lines {
		patterns = append(patterns, c.patternOf(line, dropsNumbers))
	}
	pattern := "^" + strings.Join(patterns, `\n`)
	switch {
	case !slices.ContainsFunc(lines, func(line Field) bool { return !c.isDropped(line) }):
		pattern = `\S` // nothing is left but that it says something
	case !hasMoreLines:
		pattern += "$"
	}
	return savedCheck{"text", matches, pattern}
}

func (c Call) patternOf(line Field, dropsNumbers bool) string {
	if c.isDropped(line) {
		return ".*"
	}
	text, rest := asText(line.value), ""
	if utf8.RuneCountInString(text) > longestValue {
		text, rest = fmt.Sprintf("%.*s", longestValue, text), ".*"
	}
	if !dropsNumbers {
		return regexp.QuoteMeta(text) + rest
	}
	between := numberOrUUID.Split(text, -1)
	for i := range between {
		between[i] = regexp.QuoteMeta(between[i])
	}
	return strings.Join(between, `[\da-fA-F.-]+`) + rest
}
