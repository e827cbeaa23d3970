package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"mcpdesk/app/internal/plaintext"
)

const byteOrderMark = "\ufeff"

func (t *terminal) readSecret(title string) (string, error) {
	if !t.interactive {
		secret, err := io.ReadAll(io.LimitReader(t.in, 4<<10))
		return strings.TrimPrefix(string(secret), byteOrderMark), err
	}
	return t.person().askSecret(title)
}

// readPassword takes one line, so that a second password may follow it.
func (t *terminal) readPassword(title string) (string, error) {
	if t.interactive {
		return t.readSecret(title)
	}
	line, err := t.in.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return "", fmt.Errorf("the password cannot be read from stdin: %w", err)
	}
	password := strings.TrimPrefix(string(line), byteOrderMark)
	return strings.TrimRight(password, "\r\n"), nil
}

// readText reads a file, or stdin for -.
func (t *terminal) readText(path string, limit int) (string, error) {
	if path == "-" {
		return plaintext.Read(t.in, limit)
	}
	return plaintext.ReadFile(path, limit)
}
