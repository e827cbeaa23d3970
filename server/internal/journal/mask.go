package journal

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"mcpdesk/assets"
)

const (
	masked       = "***"
	maxText      = 300 // characters of one value
	maxArguments = 2_000
	maxItems     = 50
)

var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)pass|pwd|secret|token|key|authorization|credential|phone`)
})

var secretText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		assets.KeyPrefix + `\w+`,
		`(?i:bearer|basic) [\w.~+/=-]{8,}`,
		`(?i:password|passwd|secret|token|api[_-]?key)\\?"? ?[:=] ?[^\s,&]+`,
		`[^\s/:@"]*:[^\s"]*@`, // the login in a URL
		`\+\d[\d ()./-]{5,}\d`,
		`\(?\b\d{2,5}\)?[ ./-]?\d{3,4}[ .-]?\d{4}\b|\b\d{3}-\d{4}\b|\b0\d(?:[ .-]?\d{2}){4}\b`,
	}, "|"))
})

// MaskText hides what looks like a secret or a phone number, and each of known, and cuts the text short.
func MaskText(text string, known ...string) string {
	text = cut(text, 10*maxText) // room for a secret that straddles the final cut
	for _, secret := range known {
		if len(secret) > len("demo") { // a shorter one would blot out ordinary words, and so give itself away
			text = strings.ReplaceAll(text, secret, masked)
		}
	}
	return cut(secretText().ReplaceAllString(text, masked), maxText)
}

// MaskJSON is MaskText for a call's arguments, where a field's name also marks a secret.
func MaskJSON(arguments json.RawMessage, known ...string) string {
	var value any
	if json.Unmarshal(arguments, &value) != nil {
		return ""
	}
	budget := 4 * maxItems
	encoded, _ := json.Marshal(mask(value, known, &budget)) // it was JSON a moment ago
	return cut(string(encoded), maxArguments)
}

// mask stops after budget values, so that a huge call costs no more than a large one.
func mask(value any, known []string, budget *int) any {
	if *budget--; *budget < 0 {
		return "…"
	}
	switch value := value.(type) {
	case string:
		return MaskText(value, known...)
	case float64:
		if value >= 1e9 { // as long as a phone number
			return masked
		}
	case []any:
		value = value[:min(len(value), maxItems)]
		for i := range value {
			value[i] = mask(value[i], known, budget)
		}
		return value
	case map[string]any:
		fields := map[string]any{}
		for name, field := range value {
			if _, isSwitch := field.(bool); !isSwitch && secretName().MatchString(cut(name, maxText)) {
				field = masked
			}
			if len(fields) < maxItems && *budget > 0 {
				fields[MaskText(name, known...)] = mask(field, known, budget)
			}
		}
		return fields
	}
	return value
}

// cut shortens a text to what a store will take.
func cut(text string, most int) string {
	text = strings.ReplaceAll(text, "\x00", "")
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*s…", most, text)
	}
	return text
}
