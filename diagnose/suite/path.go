package suite

import (
	"cmp"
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
	pathRoots = []string{
		"text", "json",
		"content", "structuredContent", "isError", "contents", "messages", "description", "_meta", "code",
	}
)

func parsePath(text string) (path, error) {
	p := path{text: strings.TrimSpace(text)}
	rest := "." + strings.TrimPrefix(p.text, "$.")
	for rest != "" {
		found := pathPart.FindStringSubmatch(rest)
		if found == nil {
			return p, fmt.Errorf(`%q is no path: write one such as json.rows[0].id, or json["a.b"]`, text)
		}
		p.parts = append(p.parts, cmp.Or(found[1:]...)) // a name, an index or a quoted name
		rest = rest[len(found[0]):]
	}
	if !slices.Contains(pathRoots, p.parts[0]) {
		return p, fmt.Errorf("a path starts with text, json, or a member of the result such as content: "+
			"did you mean json.%s?", p.text)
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

func (p path) find(result client.Result) (value any, found bool) {
	switch p.parts[0] {
	case "text":
		return descend(result.Text(), p.parts[1:])
	case "json":
		if result.JSON() == nil {
			return nil, false
		}
		return descend(decode(result.JSON()), p.parts[1:])
	}
	return descend(decode(result.Raw), p.parts)
}

func descend(value any, parts []string) (_ any, found bool) {
	for _, part := range parts {
		value, found = member(value, part)
		if !found {
			return nil, false
		}
	}
	return value, true
}

// member is an object's member, a list's item, or the length of a list or a text.
func member(value any, name string) (_ any, found bool) {
	switch value := value.(type) {
	case map[string]any:
		inner, found := value[name]
		return inner, found
	case string:
		if name == "length" {
			return jsonNumber(utf8.RuneCountInString(value)), true
		}
	case []any:
		if name == "length" {
			return jsonNumber(len(value)), true
		}
		return item(value, name)
	}
	return nil, false
}

// item counts a negative index from the end.
func item(list []any, indexText string) (_ any, found bool) {
	index, err := strconv.Atoi(indexText)
	if err != nil {
		return nil, false
	}
	if index < 0 {
		index += len(list)
	}
	if index < 0 || index >= len(list) {
		return nil, false
	}
	return list[index], true
}

func jsonNumber(n int) json.Number { return json.Number(strconv.Itoa(n)) }
