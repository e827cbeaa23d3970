package suite

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"mcpdesk/ideconfig/jsonc"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// The limits of a suite's file.
const (
	MaxFileBytes = 1 << 20
	maxDepth     = 50
	maxValues    = 200_000 // once aliases are expanded
)

// file is a suite as it is written.
type file struct {
	Name      string     `yaml:"name"`
	Server    fileServer `yaml:"server"`
	Timeout   string     `yaml:"timeout"`
	KeepGoing bool       `yaml:"keep_going"`
	Steps     []fileStep `yaml:"steps"`
	Cleanup   []fileStep `yaml:"cleanup"`
}

type fileServer struct {
	Name    string            `yaml:"name,omitempty"`
	Command string            `yaml:"command,omitempty"`
	Args    []string          `yaml:"args,omitempty,flow"`
	Env     map[string]string `yaml:"env,omitempty"`
	Cwd     string            `yaml:"cwd,omitempty"`
	URL     string            `yaml:"url,omitempty"`
	Headers map[string]string `yaml:"headers,omitempty"`
	SSE     bool              `yaml:"sse,omitempty"`
}

// UnmarshalYAML lets a name or a URL stand for the whole.
func (s *fileServer) UnmarshalYAML(unmarshal func(any) error) error {
	type plain fileServer
	if unmarshal(&s.Name) != nil {
		return unmarshal((*plain)(s))
	}
	if strings.Contains(s.Name, "://") {
		s.Name, s.URL = "", s.Name
	}
	return nil
}

type fileStep struct {
	Name      string         `yaml:"name"`
	Tool      string         `yaml:"tool"`
	Resource  string         `yaml:"resource"`
	Prompt    string         `yaml:"prompt"`
	Ping      bool           `yaml:"ping"`
	Arguments map[string]any `yaml:"arguments"`
	Answer    map[string]any `yaml:"answer"`
	Timeout   string         `yaml:"timeout"`
	Error     any            `yaml:"error"`
	// Expect has maps, to tell "equals: null" from no "equals".
	Expect  []map[string]any  `yaml:"expect"`
	Capture map[string]string `yaml:"capture"`
	Says    string            `yaml:"says"`
}

// Mistake is a fault in a suite's file.
type Mistake struct {
	Path   string
	Line   int
	Reason string
}

func (m *Mistake) Error() string { return fmt.Sprintf("%s, line %d: %s", m.Path, m.Line, m.Reason) }

// source is a file's tree, which knows where each value stands.
type source struct {
	path string
	root ast.Node
}

func readSource(path, text string) (read file, _ source, _ error) {
	from := source{path: path}
	if len(text) > MaxFileBytes {
		return read, from, from.mistake(1, "the file is larger than the limit of %d MiB: split it", MaxFileBytes>>20)
	}
	if jsonc.IsUTF16([]byte(text)) {
		return read, from, from.mistake(1, "the file is saved as UTF-16: save it as UTF-8")
	}
	tokens, depth := lexer.Tokenize(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")), 0
	for _, t := range tokens { // before the recursive parser
		depth += map[token.Type]int{token.SequenceStartType: 1, token.MappingStartType: 1, token.SequenceEndType: -1, token.MappingEndType: -1}[t.Type]
		if depth > maxDepth || t.Type == token.SequenceEntryType && t.Position.Column > 8*maxDepth {
			return read, from, from.mistake(t.Position.Line, "nested deeper than the limit of %d", maxDepth)
		}
	}
	if line, odd := oddCharacterAmong(tokens); odd != "" {
		return read, from, from.mistake(line, "this line has %s, as text from a web page often has: "+
			"type it again, or put the value in plain quotes if you mean it", odd)
	}
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		return read, from, from.restate(err)
	}
	for _, document := range parsed.Docs {
		if document.Body != nil && from.root != nil {
			return read, from, from.mistake(document.Body.GetToken().Position.Line, "a second document starts here, and a file holds one suite")
		} else if document.Body != nil {
			from.root = document.Body
		}
	}
	if from.root == nil {
		return read, from, nil
	}
	size := &sizer{anchors: map[string]int{}}
	if ast.Walk(size, from.root); size.values > maxValues {
		return read, from, from.mistake(1, "with its aliases it has more than the limit of %d values", maxValues)
	}
	return read, from, from.restate(yaml.NodeToValue(from.root, &read, yaml.Strict()))
}

// sizer counts the values that a tree stands for.
type sizer struct {
	values  int
	anchors map[string]int
}

func (s *sizer) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.AnchorNode:
		before := s.values
		ast.Walk(s, node.Value)
		s.anchors[node.Name.String()] = s.values - before
		return nil
	case *ast.AliasNode:
		s.values += s.anchors[node.Value.String()]
	}
	if s.values++; s.values > maxValues {
		return nil
	}
	return s
}

func (s source) mistake(line int, format string, args ...any) error {
	return &Mistake{Path: filepath.Clean(s.path), Line: line, Reason: fmt.Sprintf(format, args...)}
}

// restate drops the library's quotation of the file, which may hold a secret, and its names of our types.
func (s source) restate(err error) error {
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		return s.mistake(wrong.Token.Position.Line, "this must be %s", cmp.Or(map[reflect.Kind]string{reflect.String: "a text", reflect.Bool: "true or false", reflect.Slice: "a list"}[wrong.DstType.Kind()], "names with values"))
	}
	fault, ok := errors.AsType[yaml.Error](err)
	switch {
	case err == nil:
		return nil
	case !ok || fault.GetToken() == nil:
		return s.mistake(1, "%v", err)
	case strings.HasPrefix(fault.GetMessage(), "unknown field"):
		return s.mistake(fault.GetToken().Position.Line, "unknown key%s. A suite has %s; a step %s; a server %s",
			strings.TrimPrefix(fault.GetMessage(), "unknown field"), keysOf[file](), keysOf[fileStep](), keysOf[fileServer]())
	}
	return s.mistake(fault.GetToken().Position.Line, "%s", fault.GetMessage())
}

func keysOf[T any]() string {
	var keys []string
	for field := range reflect.TypeFor[T]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		keys = append(keys, key)
	}
	return strings.Join(keys, ", ")
}

// lineOf follows keys and indexes as far as it can.
func (s source) lineOf(steps ...any) int {
	line, node := 1, s.root
	for _, next := range steps {
		if anchor, ok := node.(*ast.AnchorNode); ok {
			node = anchor.Value
		}
		var inner, marker ast.Node
		switch node := node.(type) {
		case *ast.MappingNode:
			for _, pair := range node.Values {
				if pair.Key.GetToken().Value == next {
					inner, marker = pair.Value, pair.Key
				}
			}
		case *ast.SequenceNode:
			if index, ok := next.(int); ok && index < len(node.Values) {
				inner, marker = node.Values[index], node.Values[index]
			}
		}
		if marker == nil {
			break
		}
		line, node = marker.GetToken().Position.Line, inner
	}
	return line
}
