package yamledit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"mcpdesk/ideconfig/jsonc"
	"mcpdesk/ideconfig/yamltext"
)

// converter writes the parser's tree as JSON, with each alias and merge filled in.
type converter struct {
	anchors map[string]ast.Node
	values  int
	bytes   int
}

func asJSON(body ast.Node) (string, error) {
	return (&converter{anchors: map[string]ast.Node{}}).convert(body, 0)
}

func (c *converter) convert(value ast.Node, depth int) (string, error) {
	c.values++
	switch {
	case value == nil:
		return "null", nil
	case depth > yamltext.MaxDepth:
		return "", tooDeep(value.GetToken())
	case c.values > maxValues || c.bytes > 4*maxBytes:
		return "", faultAt(value.GetToken(), fmt.Sprintf("the file holds too much: the limit is %d values, with those of its aliases", maxValues))
	}
	switch value := value.(type) {
	case *ast.MappingNode:
		return c.convertMapping(value.Values, depth)
	case *ast.MappingValueNode:
		return c.convertMapping([]*ast.MappingValueNode{value}, depth)
	case *ast.SequenceNode:
		return c.convertList(value.Values, depth)
	case *ast.MappingKeyNode:
		return c.convert(value.Value, depth+1)
	case *ast.TagNode:
		return c.convertTagged(value, depth)
	case *ast.AnchorNode:
		c.anchors[value.Name.GetToken().Value] = value.Value
		return c.convert(value.Value, depth)
	case *ast.AliasNode:
		anchored, isKnown := c.anchors[value.Value.GetToken().Value]
		if !isKnown {
			return "", faultAt(value.GetToken(), "this alias has no anchor: put the value in quotes if its * is plain text")
		}
		return c.convert(anchored, depth+1)
	}
	text := scalarAsJSON(value)
	c.bytes += len(text)
	return text, nil
}

func (c *converter) convertTagged(tagged *ast.TagNode, depth int) (string, error) {
	text, err := c.convert(tagged.Value, depth+1)
	if tagged.Start.Value == "!!str" {
		text = asString(text)
	}
	return text, err
}

// scalarAsJSON keeps a number's spelling, and gives one that JSON lacks, such as 0x1F, as text.
func scalarAsJSON(value ast.Node) string {
	switch value := value.(type) {
	case *ast.NullNode:
		return "null"
	case *ast.BoolNode:
		return strconv.FormatBool(value.Value)
	case *ast.StringNode:
		return jsonc.Format(value.Value)
	case *ast.LiteralNode:
		return jsonc.Format(value.Value.Value)
	}
	text := value.GetToken().Value
	if json.Valid([]byte(text)) {
		return text
	}
	return jsonc.Format(text)
}

func asString(text string) string {
	if strings.HasPrefix(text, `"`) {
		return text
	}
	return jsonc.Format(text)
}

func (c *converter) convertList(values []ast.Node, depth int) (_ string, err error) {
	items := make([]string, len(values))
	for i, value := range values {
		if items[i], err = c.convert(value, depth+1); err != nil {
			return "", err
		}
	}
	return "[" + strings.Join(items, ", ") + "]", nil
}

// convertMapping puts merged members first, because the last of a repeated name counts.
func (c *converter) convertMapping(pairs []*ast.MappingValueNode, depth int) (string, error) {
	var merged, own []string
	for _, pair := range pairs {
		value, err := c.convert(pair.Value, depth+1)
		if err != nil {
			return "", err
		}
		if pair.Key.IsMergeKey() {
			merged = append(merged, membersToMerge(value)...)
			continue
		}
		key, err := c.convert(pair.Key, depth+1)
		if err != nil {
			return "", err
		}
		own = append(own, asString(key)+": "+value)
	}
	return "{" + strings.Join(slices.Concat(merged, own), ", ") + "}", nil
}

// membersToMerge takes one mapping, or a list of them in which an earlier one wins.
func membersToMerge(text string) (members []string) {
	value := valueOf(jsonc.Verbatim(text))
	for _, mapping := range slices.Backward(append(value.Items(), value)) {
		for name, member := range mapping.Members() {
			members = append(members, jsonc.Format(name)+": "+string(member.Text()))
		}
	}
	return members
}

// valueOf reads anything that jsonc can write. It is the missing Value if that is not JSON.
func valueOf(value any) jsonc.Value {
	parsed, err := jsonc.Parse([]byte(`{"": ` + jsonc.Format(value) + "\n}"))
	if err != nil {
		return jsonc.Value{}
	}
	return parsed.Get("")
}
