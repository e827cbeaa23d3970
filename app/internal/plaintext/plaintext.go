// Package plaintext reads the text that people save, and lays out the text that they read.
package plaintext

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mcpdesk/app/usage"
)

// Read reads what somebody has saved or piped in, up to one byte past a limit.
func Read(from io.Reader, limit int) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	return string(text), err
}

// ReadFile is Read of a file.
func ReadFile(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", usage.Errorf("%s cannot be read: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	return Read(file, limit)
}

// Sentences joins those that are not empty.
func Sentences(each ...string) string {
	return strings.Join(slices.DeleteFunc(each, func(sentence string) bool { return sentence == "" }), " ")
}

// IndentJSON is JSON laid out for reading. Any other text stays as it is.
func IndentJSON(data []byte) string {
	var text bytes.Buffer
	if json.Indent(&text, data, "", "  ") != nil {
		return string(data)
	}
	return text.String()
}
