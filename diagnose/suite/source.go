package suite

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"mcpdesk/ideconfig/jsonc"
	"mcpdesk/ideconfig/yamltext"
)

// source is a file's tree, which knows where each value stands.
type source struct {
	path string
	root ast.Node // nil for an empty file
}

func readSource(path, text string) (file, source, error) {
	src := source{path: path}
	tokens, err := src.tokenize(text)
	if err != nil {
		return file{}, src, err
	}
	src.root, err = src.parse(tokens)
	if err != nil || src.root == nil {
		return file{}, src, err
	}
	if countValues(src.root) > maxValues {
		return file{}, src, src.mistake(1, "with its aliases it has more than the limit of %d values", maxValues)
	}
	var written file
	if err := yaml.NodeToValue(src.root, &written, yaml.Strict()); err != nil {
		return file{}, src, src.restate(err)
	}
	return written, src, nil
}

// tokenize refuses what the recursive parser should never see.
func (s source) tokenize(text string) (token.Tokens, error) {
	if len(text) > MaxFileBytes {
		return nil, s.mistake(1, "the file is larger than the limit of %d MiB: split it", MaxFileBytes>>20)
	}
	if jsonc.IsUTF16([]byte(text)) {
		return nil, s.mistake(1, "the file is saved as UTF-16: save it as UTF-8")
	}
	text = strings.TrimPrefix(text, "\ufeff")
	tokens := lexer.Tokenize(strings.ReplaceAll(text, "\r\n", "\n"))
	if deep := yamltext.FirstTooDeep(tokens); deep != nil {
		return nil, s.mistake(deep.Position.Line, "nested deeper than the limit of %d", yamltext.MaxDepth)
	}
	if line, odd := oddCharacterAmong(tokens); odd != "" {
		return nil, s.mistake(line, "this line has %s, as text from a web page often has: "+
			"type it again, or put the value in plain quotes if you mean it", odd)
	}
	return tokens, nil
}

func (s source) parse(tokens token.Tokens) (root ast.Node, _ error) {
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, s.restate(err)
	}
	for _, document := range parsed.Docs {
		if document.Body == nil {
			continue
		}
		if root != nil {
			line := document.Body.GetToken().Position.Line
			return nil, s.mistake(line, "a second document starts here, and a file holds one suite")
		}
		root = document.Body
	}
	return root, nil
}

// countValues counts an alias as all that it stands for. It stops soon after maxValues.
func countValues(root ast.Node) int {
	counter := &valueCounter{byAnchor: map[string]int{}}
	ast.Walk(counter, root)
	return counter.total
}

type valueCounter struct {
	total    int
	byAnchor map[string]int
}

func (c *valueCounter) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.AnchorNode:
		before := c.total
		ast.Walk(c, node.Value)
		c.byAnchor[node.Name.String()] = c.total - before
		return nil
	case *ast.AliasNode:
		c.total += c.byAnchor[node.Value.String()]
	}
	c.total++
	if c.total > maxValues {
		return nil
	}
	return c
}

func (s source) mistake(line int, format string, args ...any) error {
	return &Mistake{Path: filepath.Clean(s.path), Line: line, Reason: fmt.Sprintf(format, args...)}
}

// restate drops the library's quotation of the file, which may hold a secret, and its names of our types.
func (s source) restate(err error) error {
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		return s.mistake(wrong.Token.Position.Line, "this must be %s", describeKind(wrong.DstType.Kind()))
	}
	fault, ok := errors.AsType[yaml.Error](err)
	if !ok || fault.GetToken() == nil {
		return s.mistake(1, "%v", err)
	}
	line := fault.GetToken().Position.Line
	if key, isUnknown := strings.CutPrefix(fault.GetMessage(), "unknown field"); isUnknown {
		return s.mistake(line, "unknown key%s. A suite has %s; a step %s; a server %s",
			key, keysOf[file](), keysOf[fileStep](), keysOf[fileServer]())
	}
	return s.mistake(line, "%s", fault.GetMessage())
}

func describeKind(kind reflect.Kind) string {
	switch kind {
	case reflect.String:
		return "a text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	}
	return "names with values"
}

func keysOf[T any]() string {
	var keys []string
	for field := range reflect.TypeFor[T]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		keys = append(keys, key)
	}
	return strings.Join(keys, ", ")
}

// location is the keys and indexes that lead to a value in the file.
type location []any

func (l location) child(keys ...any) location { return slices.Concat(l, keys) }

// lineOf follows a location as far as it can.
func (s source) lineOf(at location) int {
	line := 1
	node := s.root
	for _, key := range at {
		start, value := childOf(node, key)
		if start == nil {
			break
		}
		line = start.GetToken().Position.Line
		node = value
	}
	return line
}

// childOf finds a member or an item. It starts at a member's key, or at the item itself.
func childOf(node ast.Node, key any) (start, value ast.Node) {
	if anchor, ok := node.(*ast.AnchorNode); ok {
		node = anchor.Value
	}
	switch node := node.(type) {
	case *ast.MappingNode:
		for _, pair := range slices.Backward(node.Values) {
			if pair.Key.GetToken().Value == key {
				return pair.Key, pair.Value
			}
		}
	case *ast.SequenceNode:
		if index, ok := key.(int); ok && index < len(node.Values) {
			return node.Values[index], node.Values[index]
		}
	}
	return nil, nil
}
