// Package tomledit reads TOML as if it were JSON, and edits one key of it while every other byte stays.
package tomledit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"mcpdesk/ideconfig/jsonc"
)

const (
	maxDepth      = 50
	maxStatements = 20_000 // the parser's time grows with the square of a table's keys
)

var bom = []byte("\ufeff")

// Document is a parsed file.
type Document struct {
	data       []byte
	statements []statement
	tree       map[string]any
	view       *jsonc.Document
}

// Parse reads data. Its error is a *jsonc.SyntaxError.
func Parse(data []byte) (*Document, error) {
	scanned := scan(data)
	d := &Document{data: data, statements: scanned.statements, tree: map[string]any{}}
	switch {
	case jsonc.IsUTF16(data):
		return nil, d.errorAt(0, "the file is saved as UTF-16, and must be UTF-8")
	case scanned.tooDeepAt >= 0:
		return nil, d.errorAt(scanned.tooDeepAt, fmt.Sprintf("nested deeper than the limit of %d", maxDepth))
	case len(d.statements) > maxStatements:
		return nil, d.errorAt(scanned.at, fmt.Sprintf("more keys than the limit of %d", maxStatements))
	}
	if err := toml.Unmarshal(bytes.TrimPrefix(data, bom), &d.tree); err != nil {
		return nil, d.restate(err)
	}
	text := jsonc.Format(asJSON(d.tree, nil, orderOf(d.statements)))
	var err error
	d.view, err = jsonc.Parse([]byte(text))
	return d, err
}

// orderedLevels reaches the keys of a server's entry. Deeper ones are sorted by name.
const orderedLevels = 3

// keyOrder holds, for each path, the number of the first statement that has it. The parser's maps lose that order.
type keyOrder map[string]int

func orderOf(statements []statement) keyOrder {
	order := keyOrder{}
	for i, s := range slices.Backward(statements) {
		for depth := range min(len(s.path), orderedLevels) {
			order[joined(s.path[:depth+1])] = i
		}
	}
	return order
}

// sortedNames lists the keys of the table at path in the file's order, or by name where that is not known.
func (o keyOrder) sortedNames(table map[string]any, path []string) []string {
	position := func(name string) int { return o[joined(subPath(path, name))] }
	return slices.SortedFunc(maps.Keys(table), func(a, b string) int {
		return cmp.Or(cmp.Compare(position(a), position(b)), strings.Compare(a, b))
	})
}

func joined(path []string) string { return strings.Join(path, "\x00") }

func subPath(path []string, name string) []string { return append(slices.Clip(path), name) }

// asJSON turns the parsed value at path into one that jsonc can write.
func asJSON(value any, path []string, order keyOrder) any {
	switch value := value.(type) {
	case map[string]any:
		object := jsonc.Object{}
		for _, name := range order.sortedNames(value, path) {
			object = append(object, jsonc.Member{Name: name, Value: asJSON(value[name], subPath(path, name), order)})
		}
		return object
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = jsonc.Format(asJSON(item, path, nil))
		}
		return jsonc.Verbatim("[" + strings.Join(items, ", ") + "]")
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return fmt.Sprint(value)
		}
	}
	return value
}

// Bytes is the whole file.
func (d *Document) Bytes() []byte { return d.data }

// IsBlank reports whether the file holds nothing but spaces and comments.
func (d *Document) IsBlank() bool { return len(d.statements) == 0 }

// Get follows a path of keys.
func (d *Document) Get(path ...string) jsonc.Value { return d.view.Get(path...) }

// ErrorAt reports a fault at the first statement that has to do with path.
func (d *Document) ErrorAt(reason string, path ...string) error {
	for _, s := range d.statements {
		if hasPrefix(s.path, path) {
			return d.errorAt(s.start, reason)
		}
	}
	return d.errorAt(0, reason)
}

func (d *Document) errorAt(offset int, reason string) error {
	before := d.data[:offset]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return &jsonc.SyntaxError{
		Line:   1 + bytes.Count(before, []byte("\n")),
		Column: 1 + utf8.RuneCount(bytes.TrimPrefix(before[lineStart:], bom)),
		Reason: reason,
	}
}

// restate drops the parser's quotation of a value, which may be a secret.
func (d *Document) restate(err error) error {
	reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "toml: "), ": strconv")
	if strings.Contains(reason, "escape") || strings.Contains(reason, "hex") || strings.Contains(reason, "unicode point") {
		reason = `a bad escape (write a backslash as \\, or use single quotes)`
	}
	fault := &jsonc.SyntaxError{Line: 1, Column: 1, Reason: reason}
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		fault.Line, fault.Column = placed.Position()
	}
	return jsonc.BlameOddCharacter(fault, d.data, true)
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
