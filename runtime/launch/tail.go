package launch

import (
	"regexp"
	"strings"
	"sync"
)

const tailBytes = 1000

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

// tail keeps the end of what is written to it.
type tail struct {
	mu     sync.Mutex
	text   []byte
	wasCut bool
}

func (t *tail) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	if excess := len(t.text) - tailBytes; excess > 0 {
		t.text = append(t.text[:0], t.text[excess:]...)
		t.wasCut = true
	}
	return len(more), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	words := strings.Fields(colour.ReplaceAllString(strings.ToValidUTF8(string(t.text), ""), ""))
	if t.wasCut && len(words) > 1 {
		words[0] = "…" // half a secret could not be recognised
	}
	return strings.Join(words, " ")
}
