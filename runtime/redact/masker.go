package redact

import (
	"slices"
	"strings"
	"unicode"
)

// CutMark ends a text whose rest has been cut off.
const CutMark = "…[cut]"

// Masker is Secrets.Hide, made ready for many texts.
type Masker struct {
	secrets   Secrets
	spellings []string
}

// NewMasker also knows each line of a secret that has several, as a log gives them one at a time.
func NewMasker(secrets Secrets) Masker {
	const shortestLine = 8
	masker := Masker{secrets: slices.Clone(secrets)}
	for _, secret := range secrets {
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); line != secret && len(line) >= shortestLine {
				masker.secrets = append(masker.secrets, line)
			}
		}
	}
	for _, secret := range masker.secrets {
		masker.spellings = append(masker.spellings, spellingsOf(secret)...)
	}
	slices.Sort(masker.spellings)
	masker.spellings = slices.Compact(masker.spellings)
	return masker
}

// Hide masks the secrets, and whatever looks like one. A text that ends in CutMark also loses what may be the start of one.
func (m Masker) Hide(text string) string {
	text, wasCut := strings.CutSuffix(text, CutMark)
	if slices.ContainsFunc(m.spellings, func(spelling string) bool { return strings.Contains(text, spelling) }) {
		text = m.secrets.HideKnown(text)
	}
	if wasCut {
		return Text(withoutLastWord(m.withoutStartOfSecret(text))) + CutMark
	}
	return Text(text)
}

func (m Masker) withoutStartOfSecret(text string) string {
	longest := 0
	for _, spelling := range m.spellings {
		for length := min(len(spelling), len(text)); length > longest; length-- {
			if strings.HasSuffix(text, spelling[:length]) {
				longest = length
			}
		}
	}
	return text[:len(text)-longest]
}

// withoutLastWord is for a cut text, since half a key or half a URL has no shape by which to know it.
func withoutLastWord(text string) string {
	return strings.TrimRightFunc(text, func(r rune) bool { return r <= unicode.MaxASCII && r != '"' && !unicode.IsSpace(r) })
}
