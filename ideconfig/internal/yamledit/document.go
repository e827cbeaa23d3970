// Package yamledit reads YAML as if it were JSON, and edits one key of it while every other byte stays.
package yamledit

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"mcpdesk/ideconfig/jsonc"
	"mcpdesk/ideconfig/yamltext"
)

const (
	maxBytes  = 1 << 20
	maxValues = 100_000 // an alias counts as all that it stands for
)

// NameKey is the key by which an item of a named list is found.
const NameKey = "name"

var bom = []byte("\ufeff")

// Document is a parsed file whose top level is a mapping. A file with no value counts as an empty one.
type Document struct {
	data []byte
	// namedLists says that each list at the top level is addressed like a mapping, by the names of its items.
	namedLists bool
	// plain is what the file means, and view is the same as Get shows it.
	plain, view *jsonc.Document
	// unnamed has the items that the view leaves out, by the key of their list.
	unnamed map[string][]jsonc.Verbatim
	// root is where the values lie. It is nil for a file that we can read, and cannot edit.
	root                *node
	isBlank, hasSeveral bool
}

// Parse reads data. With namedLists, a list at the top level is shown as a mapping from each item's name to the item.
// Its error is a *jsonc.SyntaxError.
func Parse(data []byte, namedLists bool) (*Document, error) {
	d := &Document{data: data, namedLists: namedLists}
	body, err := d.parseBody()
	if err != nil {
		return nil, err
	}
	d.isBlank = body == nil
	text := "{}"
	if !d.isBlank {
		if text, err = asJSON(body); err != nil {
			return nil, err
		}
	}
	if !strings.HasPrefix(text, "{") {
		return nil, faultAt(body.GetToken(), "the file must hold keys with values, as in `name: value`")
	}
	if d.plain, err = jsonc.Parse([]byte(text)); err != nil {
		return nil, err
	}
	d.root = scan(data)
	return d, d.makeView()
}

// blankLineWithTab is valid YAML, at which the parser would stop.
var blankLineWithTab = regexp.MustCompile(`(?m)^ *\t[ \t]*$`)

// parseBody gives the value of the first document, which is nil if there is none.
func (d *Document) parseBody() (body ast.Node, _ error) {
	switch {
	case jsonc.IsUTF16(d.data):
		return nil, d.errorAt(0, "the file is saved as UTF-16, and must be UTF-8")
	case !utf8.Valid(d.data):
		return nil, d.errorAt(firstInvalidByte(d.data), "the file has a character that is not UTF-8")
	case len(d.data) > maxBytes:
		return nil, d.errorAt(0, fmt.Sprintf("the file is larger than the limit of %d MiB for YAML", maxBytes>>20))
	}
	text := strings.ReplaceAll(string(bytes.TrimPrefix(d.data, bom)), "\r\n", "\n")
	tokens := lexer.Tokenize(blankLineWithTab.ReplaceAllString(text, ""))
	if deep := yamltext.FirstTooDeep(tokens); deep != nil {
		return nil, tooDeep(deep)
	}
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, d.restate(err)
	}
	for _, document := range parsed.Docs {
		switch {
		case document.Body == nil || document.Body.Type() == ast.DirectiveType:
		case body == nil:
			body = document.Body
		default:
			d.hasSeveral = true
		}
	}
	return body, nil
}

func firstInvalidByte(data []byte) int {
	for at := 0; at < len(data); {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
	return 0
}

func tooDeep(at *token.Token) error {
	return faultAt(at, fmt.Sprintf("nested deeper than the limit of %d", yamltext.MaxDepth))
}

// Bytes is the whole file.
func (d *Document) Bytes() []byte { return d.data }

// IsBlank reports whether the file holds nothing but spaces and comments.
func (d *Document) IsBlank() bool { return d.isBlank }

// HasSeveralDocuments reports whether the file goes on after the document that Get shows.
func (d *Document) HasSeveralDocuments() bool { return d.hasSeveral }

// Get follows a path of keys. A key at the top level that has no value counts as missing.
func (d *Document) Get(path ...string) jsonc.Value { return d.view.Get(path...) }

// ErrorAt reports a fault at the key that path leads to, or as near to it as can be found.
func (d *Document) ErrorAt(reason string, path ...string) error {
	return d.errorAt(d.follow(path).slot.start, reason)
}

func (d *Document) errorAt(offset int, reason string) error {
	before := d.data[:offset]
	line := bytes.TrimPrefix(before[bytes.LastIndexByte(before, '\n')+1:], bom)
	return &jsonc.SyntaxError{Line: 1 + bytes.Count(before, []byte("\n")), Column: 1 + utf8.RuneCount(line), Reason: reason}
}

func faultAt(at *token.Token, reason string) error {
	if at == nil {
		return &jsonc.SyntaxError{Line: 1, Column: 1, Reason: reason}
	}
	return &jsonc.SyntaxError{Line: at.Position.Line, Column: at.Position.Column, Reason: reason}
}

var quotation = regexp.MustCompile(`\s*"[^\n]*"`)

// restate drops the parser's quotation of the file, which may hold a secret.
func (d *Document) restate(err error) error {
	fault, isPlaced := errors.AsType[yaml.Error](err)
	if !isPlaced {
		return faultAt(nil, "this is not YAML")
	}
	if at := bytes.Index(d.data, []byte(":\u00a0")); at >= 0 {
		return d.errorAt(at+1, "a no-break space follows the colon: type a plain space there")
	}
	return faultAt(fault.GetToken(), quotation.ReplaceAllString(fault.GetMessage(), ""))
}
