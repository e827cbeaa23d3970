package suite

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mcpdesk/runtime/client"
)

// path leads into a result, as in json.rows[0].id.
type path struct {
	text  string
	parts []string
}

var (
	pathPart = regexp.MustCompile(`^(?:\.([^.\[\]\s]+)|\[(-?\d+)\]|\["([^"]*)"\])`)
	// pathRoots are our two shorthands, and then the members that a result of the protocol has.
	pathRoots = []string{"text", "json", "content", "structuredContent", "isError", "contents", "messages", "description", "_meta", "code"}
)

func parsePath(text string) (path, error) {
	p := path{text: strings.TrimSpace(text)}
	for rest := "." + strings.TrimPrefix(p.text, "$."); rest != ""; {
		found := pathPart.FindStringSubmatch(rest)
		if found == nil {
			return p, fmt.Errorf(`%q is no path: write one such as json.rows[0].id, or json["a.b"]`, text)
		}
		p.parts, rest = append(p.parts, found[1]+found[2]+found[3]), rest[len(found[0]):]
	}
	if !slices.Contains(pathRoots, p.parts[0]) {
		return p, fmt.Errorf("a path starts with text, json, or a member of the result such as content: did you mean json.%s?", p.text)
	}
	return p, nil
}

func mustPath(text string) path {
	parsed, err := parsePath(text)
	if err != nil {
		panic(err)
	}
	return parsed
}

// in finds the value in a result.
func (p path) in(result client.Result) (value any, found bool) {
	parts := p.parts[1:]
	switch p.parts[0] {
	case "text":
		value = result.Text()
	case "json":
		if result.JSON() == nil {
			return nil, false
		}
		value = decode(result.JSON())
	default:
		value, parts = decode(result.Raw), p.parts
	}
	for _, part := range parts {
		if value, found = member(value, part); !found {
			return nil, false
		}
	}
	return value, true
}

func member(value any, name string) (_ any, found bool) {
	length := func(n int) (any, bool) { return json.Number(strconv.Itoa(n)), name == "length" }
	switch value := value.(type) {
	case map[string]any:
		inner, found := value[name]
		return inner, found
	case string:
		return length(utf8.RuneCountInString(value))
	case []any:
		index, notIndex := strconv.Atoi(name)
		if notIndex != nil {
			return length(len(value))
		}
		if index < 0 {
			index += len(value)
		}
		if index >= 0 && index < len(value) {
			return value[index], true
		}
	}
	return nil, false
}
