package lines

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Tail keeps the end of what is written to it. Any number of goroutines may use it at once.
type Tail struct {
	// Limit is how many bytes it keeps.
	Limit int

	mu      sync.Mutex
	text    []byte
	written int64
}

func (t *Tail) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	t.written += int64(len(more))
	// Trimming only now and then keeps a flood cheap.
	if len(t.text) > 2*t.Limit {
		t.text = append([]byte(nil), t.text[len(t.text)-t.Limit:]...)
	}
	return len(more), nil
}

// Written counts all the bytes that it has had.
func (t *Tail) Written() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.written
}

// String has plain lines, without colours. An ellipsis stands for what has been dropped.
func (t *Tail) String() string {
	t.mu.Lock()
	wasCut := t.written > int64(t.Limit)
	text := string(t.text[max(0, len(t.text)-t.Limit):])
	t.mu.Unlock()

	text = colour.ReplaceAllString(strings.ToValidUTF8(text, ""), "")
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if !wasCut {
		return text
	}
	if endOfWord := strings.IndexFunc(text, unicode.IsSpace); endOfWord >= 0 {
		text = text[endOfWord:] // half a secret could not be recognised
	}
	return "…" + text
}
