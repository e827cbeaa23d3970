package app

import (
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText reads what somebody has saved or piped in, up to one byte past a limit.
func ReadText(from io.Reader, limit int) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	return string(text), err
}

// ReadTextFile is ReadText of a file.
func ReadTextFile(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", Usagef("%s cannot be read: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	return ReadText(file, limit)
}
