package lines_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"mcpdesk/runtime/lines"
)

func readAll(reader *lines.Reader) (all []string) {
	for {
		line, err := reader.Next()
		switch {
		case errors.Is(err, lines.ErrTooLong):
			all = append(all, "too long")
		case err != nil:
			return all
		default:
			all = append(all, string(line))
		}
	}
}

func TestLinesAreTheSameHoweverTheBytesArrive(t *testing.T) {
	const text = "one\n\n12345\n123456789\nlast"
	want := []string{"one", "", "12345", "too long", "last"}
	for name, from := range map[string]io.Reader{
		"at once":      strings.NewReader(text),
		"byte by byte": iotest.OneByteReader(strings.NewReader(text)),
	} {
		if got := readAll(lines.NewReader(from, 5)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestALineWithoutEndIsRefusedAtTheLimit(t *testing.T) {
	const limit = 1 << 20
	endless := io.LimitReader(zeros{}, 100*limit)
	line, err := lines.NewReader(endless, limit).Next()
	if !errors.Is(err, lines.ErrTooLong) || len(line) > 2*limit {
		t.Errorf("got %d bytes and %v", len(line), err)
	}
}

type zeros struct{}

func (zeros) Read(into []byte) (int, error) {
	clear(into)
	return len(into), nil
}
