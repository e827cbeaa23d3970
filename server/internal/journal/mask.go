package journal

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mcpdesk/assets"
	"mcpdesk/runtime/redact"
)

const (
	maxText      = 300 // characters of one value
	maxArguments = 2_000
	maxItems     = 50
)

// identifierFields are the arguments whose text is recorded, with all that is nested in them. Any other text may be
// a person's own words, in which no pattern can find every secret, so only its length is recorded.
var identifierFields = strings.Fields(`
	attribution author authMode closed_by cursor email events fields id kind label level name outcome principal
	region requester_email schema scopes site state status ticket_id timer_id tool toolScopeOverrides topic topicPrefix
	url username`)

var phoneNumber = lazyRegexp(strings.Join([]string{
	`\+\d[\d ()./-]{5,}\d`,                       // +1 202 555 0101
	`\(?\b\d{2,5}\)?[ ./-]?\d{3,4}[ .-]?\d{4}\b`, // (202) 555-0101
	`\b\d{3}-\d{4}\b`,                            // 555-0101
	`\b0\d(?:[ .-]?\d{2}){4}\b`,                  // 01 23 45 67 89
}, "|"))

// MaskText hides what looks like a secret or a phone number, and each of known, and cuts the text short.
func MaskText(text string, known ...string) string {
	text = cut(text, 10*maxText) // this leaves room for a secret that straddles the final cut
	text = secretsToFind(known, text).HideKnown(text)
	text = redact.Prose(text)
	text = phoneNumber().ReplaceAllString(text, redact.Mask)
	return cut(text, maxText)
}

// secretsToFind leaves out a secret as short as the default password: hiding it would blot out ordinary words,
// and so give it away. It also leaves out one that is too long to be in the text, since a caller may send a huge one.
func secretsToFind(known []string, text string) redact.Secrets {
	var secrets redact.Secrets
	for _, secret := range known {
		if len(secret) > len(assets.DefaultAdmin) && len(secret) <= len(text) {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

func isSensitiveField(name string) bool {
	return redact.MentionsSecret(name) || strings.Contains(strings.ToLower(name), "phone")
}

// MaskJSON is MaskText for a call's arguments. It also hides a field whose name marks a secret, and all free text.
func MaskJSON(arguments json.RawMessage, known ...string) string {
	var value any
	if json.Unmarshal(arguments, &value) != nil {
		return ""
	}
	_, isURI := value.(string) // the one argument of resources/read
	m := masker{known: known, budget: 4 * maxItems}
	encoded, _ := json.Marshal(m.mask(value, isURI)) // it was JSON a moment ago
	return cut(string(encoded), maxArguments)
}

// masker stops after budget values, so that a huge call costs no more than a large one.
type masker struct {
	known  []string
	budget int
}

func (m *masker) mask(value any, isIdentifier bool) any {
	m.budget--
	if m.budget < 0 {
		return "…"
	}
	switch value := value.(type) {
	case string:
		if isIdentifier {
			return MaskText(value, m.known...)
		}
		return fmt.Sprintf("(length %d)", utf8.RuneCountInString(value))
	case float64:
		if value >= 1e9 { // as long as a phone number
			return redact.Mask
		}
	case []any:
		value = value[:min(len(value), maxItems)]
		for i := range value {
			value[i] = m.mask(value[i], isIdentifier)
		}
		return value
	case map[string]any:
		return m.maskFields(value, isIdentifier)
	}
	return value
}

func (m *masker) maskFields(object map[string]any, isIdentifier bool) map[string]any {
	fields := map[string]any{}
	for name, field := range object {
		if len(fields) >= maxItems || m.budget <= 0 {
			break
		}
		_, isSwitch := field.(bool)
		if !isSwitch && isSensitiveField(cut(name, maxText)) {
			field = redact.Mask
		} else {
			field = m.mask(field, isIdentifier || slices.Contains(identifierFields, name))
		}
		fields[MaskText(name, m.known...)] = field
	}
	return fields
}

// cut shortens a text to what a store will take.
func cut(text string, most int) string {
	text = strings.ReplaceAll(text, "\x00", "")
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*s…", most, text)
	}
	return text
}
