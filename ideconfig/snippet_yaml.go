package ideconfig

import (
	"regexp"

	"mcpdesk/ideconfig/editors"
)

// yamlStart is a key and a colon, with or without a dash before it, on the first line that is no comment.
var yamlStart = regexp.MustCompile(`^(?:\s*(?:#.*|---)\r?\n)*\s*(- +)?[\w.-]+:\s`)

// parseYAMLSnippet reads servers in a mapping or in a list, with or without the key above them, or one entry alone.
func parseYAMLSnippet(text string) (document, error) {
	if startsWithDash := yamlStart.FindStringSubmatch(text)[1] != ""; startsWithDash {
		text = portable.Dialect.Root + ":\n" + text
	}
	parsed, err := parse([]byte(text), editors.YAML)
	if err != nil || isEntry(parsed.Get()) {
		return parsed, err
	}
	return parse([]byte(text), editors.YAMLList)
}
