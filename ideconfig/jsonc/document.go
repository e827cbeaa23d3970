// Package jsonc reads JSON with comments, and edits one member of it while every other byte stays.
package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

const maxDepth = 200

var bom = []byte("\ufeff")

// Document is a parsed file whose top level is an object. A file with no value counts as an empty one.
type Document struct {
	data []byte
	// text is data as the parser needs it, at the same offsets: no BOM, no lone CR, and a last newline.
	text  []byte
	root  hujson.Value
	blank bool
}

// SyntaxError is a place in a file, and what is wrong there.
type SyntaxError struct {
	Line, Column int
	Reason       string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// Parse reads data. Its error is a *SyntaxError.
func Parse(data []byte) (*Document, error) {
	d := &Document{data: data, text: parserText(data)}
	if IsUTF16(data) {
		return nil, d.errorAt(0, "the file is saved as UTF-16, and must be UTF-8")
	}
	if at := d.tooDeep(); at >= 0 {
		return nil, d.errorAt(at, fmt.Sprintf("nested deeper than the limit of %d", maxDepth))
	}
	if d.skipTrivia(0) == len(d.text) {
		// A malformed comment would make the first edit fail, so it is reported now.
		if _, err := hujson.Parse(slices.Concat(d.text, []byte("{}"))); err != nil {
			return nil, d.restate(err)
		}
		d.blank = true
		d.root = hujson.Value{Value: &hujson.Object{}}
		return d, nil
	}
	root, err := hujson.Parse(d.text)
	if err != nil {
		return nil, d.restate(err)
	}
	d.root = root
	if d.root.Value.Kind() != '{' {
		return nil, d.errorAt(d.root.StartOffset, "the file must hold one object, in braces")
	}
	return d, nil
}

func parserText(data []byte) []byte {
	text := slices.Concat(data, []byte("\n"))
	if bytes.HasPrefix(text, bom) {
		copy(text, "   ")
	}
	for i := range data {
		if text[i] == '\r' && text[i+1] != '\n' {
			text[i] = '\n'
		}
	}
	return text
}

// Bytes is the whole file.
func (d *Document) Bytes() []byte { return d.data }

// HasBOM reports whether the file starts with a byte order mark.
func (d *Document) HasBOM() bool { return bytes.HasPrefix(d.data, bom) }

// StrictError is what a reader of plain JSON would say of the first comment or trailing comma, or nil.
func (d *Document) StrictError() error {
	if len(bytes.TrimSpace(d.text)) == 0 {
		return nil
	}
	fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(d.text, &struct{}{}))
	if !ok {
		return nil
	}
	at := int(fault.Offset) - 1
	if d.text[at] == '/' {
		return d.errorAt(at, "a comment")
	}
	return d.errorAt(bytes.LastIndexByte(d.text[:at], ','), "a trailing comma")
}

// TrailingComma reports the first comma that ends an object or an array, or is nil.
func (d *Document) TrailingComma() error {
	if d.blank {
		return nil
	}
	for node := range d.root.All() {
		at := d.skipTrivia(node.EndOffset)
		if at >= len(d.text) || d.text[at] != ',' {
			continue
		}
		if next := d.text[d.skipTrivia(at+1)]; next == '}' || next == ']' {
			return d.errorAt(at, "a trailing comma")
		}
	}
	return nil
}

// IsBlank reports whether the file holds nothing but spaces and comments.
func (d *Document) IsBlank() bool { return d.blank }

func (d *Document) errorAt(offset int, reason string) *SyntaxError {
	offset = min(offset, len(d.data))
	lineStart := bytes.LastIndexByte(d.text[:offset], '\n') + 1
	return &SyntaxError{
		Line:   1 + bytes.Count(d.text[:offset], []byte("\n")),
		Column: 1 + utf8.RuneCount(bytes.TrimPrefix(d.data[lineStart:offset], bom)),
		Reason: reason,
	}
}

// restate gives the parser's error a column in characters, and drops its quotation, which may be a secret.
func (d *Document) restate(err error) error {
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // hujson has no error type
	offset := 0
	for range line - 1 {
		offset += bytes.IndexByte(d.text[offset:], '\n') + 1
	}
	reason := errors.Unwrap(err).Error()
	switch {
	case strings.HasPrefix(reason, `invalid literal: "`):
		reason = `a string that is not closed, or has a bad escape (write a backslash as \\)`
	case strings.HasPrefix(reason, "invalid literal"):
		reason = "a word that needs double quotes, or a malformed number"
	case strings.HasSuffix(reason, "unexpected EOF"):
		reason = "the file ends before a brace, bracket, string or comment is closed"
	}
	return BlameOddCharacter(d.errorAt(offset+max(column, 1)-1, reason), d.data, false)
}

// tooDeep returns where the nesting passes the limit, or -1. It runs before the recursive parser does.
func (d *Document) tooDeep() int {
	depth := 0
	for at := d.skipTrivia(0); at < len(d.text); at = d.skipTrivia(at + 1) {
		switch d.text[at] {
		case '"':
			at = d.closingQuote(at)
		case '{', '[':
			depth++
			if depth > maxDepth {
				return at
			}
		case '}', ']':
			depth--
		case '/':
			return -1 // not a comment, so the parser stops here
		}
	}
	return -1
}

// closingQuote finds the end of the string that starts at opening. If there is none, the result is past the text.
func (d *Document) closingQuote(opening int) int {
	at := opening + 1
	for at < len(d.text) && d.text[at] != '"' {
		if d.text[at] == '\\' {
			at++
		}
		at++
	}
	return at
}

// skipTrivia returns the first offset from at that is neither space nor comment.
func (d *Document) skipTrivia(at int) int {
	at = d.skipToLineEnd(at)
	for at < len(d.text) && d.text[at] == '\n' {
		at = d.skipToLineEnd(at + 1)
	}
	return at
}

// skipToLineEnd is skipTrivia that stops at a newline outside a block comment.
func (d *Document) skipToLineEnd(at int) int {
	for at < len(d.text) {
		rest := d.text[at:]
		switch {
		case rest[0] == ' ' || rest[0] == '\t' || rest[0] == '\r':
			at++
		case bytes.HasPrefix(rest, []byte("//")):
			return at + bytes.IndexByte(rest, '\n')
		case bytes.HasPrefix(rest, []byte("/*")):
			length := bytes.Index(rest[2:], []byte("*/"))
			if length < 0 {
				return at
			}
			at += length + len("/**/")
		default:
			return at
		}
	}
	return at
}
