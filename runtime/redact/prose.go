package redact

import (
	"regexp"
	"strings"

	"mcpdesk/assets"
)

var (
	credentialAfterScheme = regexp.MustCompile(`(?i:bearer|basic) [\w.~+/=-]{8,}`)
	// schemeAndWord tells "Basic authentication" from a credential, which has digits or mixed case, or is longer.
	schemeAndWord = regexp.MustCompile(`^\w+ [A-Za-z][a-z]{1,15}\.?$`)

	secretInProse = regexp.MustCompile(strings.Join([]string{
		assets.KeyPrefix + `\w+`, // our own key, even a part of it
		`(?i:password|passwd|pass|pwd|secret|token|api[_-]?key)\\?"? ?[:=] ?[^\s,&]+`,
		`[^\s/:@"]*:[^\s"]*@`, // the login in a URL
	}, "|"))
	serviceKey = regexp.MustCompile(knownKey)

	secretMention = regexp.MustCompile(`(?i)pass|pwd|secret|token|key|authorization|credential`)
)

// Prose is Text for sentences, where "key:CI" and "Bearer with a key" are no secrets.
// It masks a secret together with the name or the scheme before it.
func Prose(text string) string {
	text = credentialAfterScheme.ReplaceAllStringFunc(text, func(found string) string {
		if schemeAndWord.MatchString(found) {
			return found
		}
		return Mask
	})
	text = secretInProse.ReplaceAllString(text, Mask)
	return serviceKey.ReplaceAllString(text, Mask)
}

// MentionsSecret is a wider IsSecretName, for where a needless mask costs nothing. The word may stand anywhere in the name.
func MentionsSecret(name string) bool { return secretMention.MatchString(name) }
