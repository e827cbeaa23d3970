package toolbook

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// page is one server's file.
type page struct {
	// Views has first the one whose tools changed last.
	Views []*view `json:"views"`
	// Approved has, by a tool's name, the digests that the user last accepted for it. An empty digest is its removal.
	Approved map[string][]string `json:"approved"`
	// Definitions are by their digest, which is of the text before it was masked.
	Definitions map[string]definition `json:"definitions"`
}

func newPage() *page {
	return &page{Approved: map[string][]string{}, Definitions: map[string]definition{}}
}

// fileName is safe for any name on any system. The digest keeps names apart that are spelt alike there.
func fileName(server string) string {
	readable := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(server))
	return filepath.Join("tools", fmt.Sprintf("%.40s-%.12s.json", readable, digestOf([]byte(server))))
}

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// encode sorts the keys of maps, and leaves < and > readable.
func encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is made of texts, numbers, lists and maps
	return bytes.TrimSpace(text.Bytes())
}

// read gives an empty page with any error.
func (b *Book) read(server string) (*page, error) {
	document, err := b.home.File(fileName(server)).Read()
	if err != nil {
		return newPage(), err
	}
	return b.decode(server, document)
}

func (b *Book) decode(server string, document *jsonc.Document) (*page, error) {
	stored := newPage()
	err := cmp.Or(
		document.Get("views").Decode(&stored.Views),
		document.Get("approved").Decode(&stored.Approved),
		document.Get("definitions").Decode(&stored.Definitions),
	)
	if err == nil && !stored.isWhole() {
		err = fmt.Errorf("a part of the tools of %q is missing", server)
	}
	if err != nil {
		return newPage(), b.home.File(fileName(server)).Fault(err)
	}
	return stored, nil
}

func (p *page) isWhole() bool {
	for _, each := range p.Views {
		if each == nil || each.Accepted == nil || each.Current == nil {
			return false
		}
	}
	return p.Approved != nil && p.Definitions != nil
}

// update tries the change on a copy first, and takes the lock only if that makes a difference.
// A damaged file is never replaced, as the next list would then be trusted whatever it held.
func (b *Book) update(server string, change func(*page)) error {
	known, err := b.readIfChanged(server)
	trial := known.clone()
	change(trial)
	if err != nil || trial.isSameAs(known) {
		return err
	}
	return b.home.File(fileName(server)).Update(func(document *jsonc.Document) (*jsonc.Document, error) {
		stored, err := b.decode(server, document)
		if err != nil {
			return nil, err
		}
		change(stored)
		stored.dropUnusedDefinitions()
		return jsonc.Parse(encode(stored))
	})
}

func (p *page) clone() *page {
	copied := newPage()
	_ = json.Unmarshal(encode(p.withoutDefinitions()), copied) // it has just been encoded
	copied.Definitions = maps.Clone(p.Definitions)
	return copied
}

// isSameAs need not read the definitions, as each is stored under its digest and never altered.
func (p *page) isSameAs(other *page) bool {
	return len(p.Definitions) == len(other.Definitions) && bytes.Equal(encode(p.withoutDefinitions()), encode(other.withoutDefinitions()))
}

func (p *page) withoutDefinitions() page {
	outline := *p
	outline.Definitions = nil
	return outline
}

func (p *page) dropUnusedDefinitions() {
	used := map[string]definition{}
	for _, each := range p.Views {
		for _, tools := range []digests{each.Accepted, each.Current} {
			for _, digest := range tools {
				used[digest] = p.Definitions[digest]
			}
		}
	}
	p.Definitions = used
}
