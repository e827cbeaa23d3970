package redact

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	// shortestSecret keeps a value such as "1" from blotting out ordinary text.
	shortestSecret = 4
	// shortestStart is how much of a secret counts as the secret, where a quotation of it was cut off.
	shortestStart = 6
)

// Secrets are values that must not be shown, whatever they look like.
type Secrets []string

// Hide masks each of the secrets, and then whatever else looks like one.
func (s Secrets) Hide(text string) string { return Text(s.HideKnown(text)) }

// HideKnown masks the secrets alone, also where one is quoted, escaped or cut off.
func (s Secrets) HideKnown(text string) string {
	longestFirst := slices.SortedFunc(slices.Values(s), func(a, b string) int { return len(b) - len(a) })
	for _, secret := range longestFirst {
		for _, spelling := range spellingsOf(secret) {
			if len(spelling) >= shortestSecret {
				text = strings.ReplaceAll(text, spelling, Mask)
			}
		}
		text = hideCutOff(text, secret)
	}
	return text
}

func spellingsOf(secret string) []string {
	if len(secret) < shortestSecret {
		return nil
	}
	inGo, inJSON := strconv.Quote(secret), string(encode(secret))
	onOneLine := strings.Join(strings.Fields(secret), " ")
	return []string{secret, inGo[1 : len(inGo)-1], inJSON[1 : len(inJSON)-1], url.QueryEscape(secret), onOneLine}
}

func hideCutOff(text, secret string) string {
	const cutMark = `"…`
	if !strings.Contains(text, cutMark) {
		return text
	}
	for length := min(len(secret), len(text)); length >= shortestStart; length-- {
		text = strings.ReplaceAll(text, secret[:length]+cutMark, Mask+cutMark)
	}
	return text
}

func encode(value any) json.RawMessage {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is a text, or came from JSON
	return bytes.TrimSpace(encoded.Bytes())
}
