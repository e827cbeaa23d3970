package form

import (
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// rangeOf puts a schema's bounds into words.
func rangeOf(schema jsonc.Value) string {
	bound := func(name string) string { return textOf(schema.Get(name)) }
	var phrases []string
	add := func(phrase string) {
		if phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	add(between(bound("minimum"), bound("maximum"), ""))
	if lowest := bound("exclusiveMinimum"); lowest != "" {
		add("more than " + lowest)
	}
	if highest := bound("exclusiveMaximum"); highest != "" {
		add("less than " + highest)
	}
	add(between(bound("minLength"), bound("maxLength"), " characters"))
	add(between(bound("minItems"), bound("maxItems"), " items"))
	if format := bound("format"); format != "" {
		add("in the format " + format)
	} else if pattern := bound("pattern"); pattern != "" {
		add("matching " + pattern)
	}
	return strings.Join(phrases, ", ")
}

// largestSafeInteger is the bound that Zod writes for every whole number. It tells the reader nothing.
const largestSafeInteger = "9007199254740991"

func between(lowest, highest, unit string) string {
	hasLowest := lowest != "" && lowest != "-"+largestSafeInteger
	hasHighest := highest != "" && highest != largestSafeInteger
	switch {
	case hasLowest && hasHighest:
		return "from " + lowest + " to " + highest + unit
	case hasLowest:
		return "at least " + lowest + unit
	case hasHighest:
		return "at most " + highest + unit
	}
	return ""
}

// titledChoicesOf reads an enum whose values each have a title, as an elicitation writes it.
func titledChoicesOf(schema jsonc.Value) (choices []string) {
	for _, option := range schema.Get("oneOf").Items() {
		choice := keyword[string](option, "const")
		if choice == "" {
			return nil
		}
		choices = append(choices, choice)
	}
	return choices
}
