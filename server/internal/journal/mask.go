package journal

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mcpdesk/assets"
)

const (
	masked       = "***"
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

var secretName = lazyRegexp(`(?i)pass|pwd|secret|token|key|authorization|credential|phone`)

var secretText = lazyRegexp(strings.Join([]string{
	assets.KeyPrefix + `\w+`,
	`(?i:password|passwd|pass|pwd|secret|token|api[_-]?key)\\?"? ?[:=] ?[^\s,&]+`,
	`[^\s/:@"]*:[^\s"]*@`, // the login in a URL
	`\+\d[\d ()./-]{5,}\d`,
	`\(?\b\d{2,5}\)?[ ./-]?\d{3,4}[ .-]?\d{4}\b|\b\d{3}-\d{4}\b|\b0\d(?:[ .-]?\d{2}){4}\b`,
}, "|"))

var (
	authorization = lazyRegexp(`(?i:bearer|basic) [\w.~+/=-]{8,}`)
	// plainWords tells "Basic authentication" from a credential, which has digits or mixed case, or is longer.
	plainWords = lazyRegexp(`^\w+ [A-Za-z][a-z]{1,15}\.?$`)
)

// MaskText hides what looks like a secret or a phone number, and each of known, and cuts the text short.
func MaskText(text string, known ...string) string {
	text = cut(text, 10*maxText) // room for a secret that straddles the final cut
	for _, secret := range known {
		if len(secret) > len("demo") { // a shorter one would blot out ordinary words, and so give itself away
			text = strings.ReplaceAll(text, secret, masked)
		}
	}
	text = authorization().ReplaceAllStringFunc(text, func(found string) string {
		if plainWords().MatchString(found) {
			return found
		}
		return masked
	})
	return cut(secretText().ReplaceAllString(text, masked), maxText)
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
			return masked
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
		if !isSwitch && secretName().MatchString(cut(name, maxText)) {
			field = masked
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
