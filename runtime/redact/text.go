// Package redact is the one masker of secrets. It hides what looks like a secret, and values that are known to be one.
package redact

import (
	"regexp"
	"strings"
)

// Mask stands in place of a secret.
const Mask = "***"

const (
	secretWord = `(?:key|token|secret|passw(?:or)?d|passphrase|[_-]pass|[_-]pwd?|[_-]pat|credential|auth(?:orization)?|cookie|signature|\bsig)`
	// secretAssignment and secretFlag are what stands before a secret, as in "token": and in --api-key.
	secretAssignment = `(?:` + secretWord + `|[;\s]pwd)s?\\?"?\s*[=:]\s*\\?"?(?:(?:bearer|basic|token) )?`
	secretFlag       = `(?:^|\s)--[\w-]*` + secretWord + ` `
	// knownKey is the shape of the commonest services' keys, and of ours.
	knownKey = `\b(?:(?:gh[opsur]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|AIza|ntn_|hf_|mcpk_)[\w-]{16,}|` +
		`AKIA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w-]+\.[\w-]+)`
)

// secretPattern keeps its two groups, and masks what stands between them.
type secretPattern struct {
	*regexp.Regexp
	// mayMatch is true of every text that the pattern matches. It is much quicker, and spares most texts the pattern.
	mayMatch func(text string) bool
}

// secretsInText are masked in this order.
var secretsInText = []secretPattern{
	// A URL's user and password. The password may hold an @ or a slash of its own.
	{regexp.MustCompile(`(://)(?:[^/\s:@"]*:\d*[^\d/\s@"][^\s"]*|[^/\s"]+)(@)`), mayHoldLogin},
	// A connection string for MySQL's Go driver.
	{regexp.MustCompile(`(\b[\w.-]+:)[^\s"]+(@(?:tcp|unix)\()`), mayHoldMySQLLogin},
	{regexp.MustCompile(`(?i)(` + secretAssignment + `|\bbearer |` + secretFlag + `)[^\s&"]+()`), mayNameSecret},
	{regexp.MustCompile(`()` + knownKey + `()`), mayHoldKnownKey},
}

var (
	webAddress = regexp.MustCompile(`https?://[^\s"]+`)
	// longWord is a part of a URL that may be a key. Hosted servers often have one in their path.
	longWord   = regexp.MustCompile(`[/=][\w%+-]{24,}`)
	twoDigits  = regexp.MustCompile(`\d.*\d`)
	assignment = regexp.MustCompile(`\b[A-Z][A-Z0-9_]*=[^\s"]+`)
)

// Text hides what looks like a secret in a URL, an argument or a line of output.
func Text(text string) string {
	if strings.Contains(text, "://") {
		text = webAddress.ReplaceAllStringFunc(text, maskAddress)
	}
	for _, secret := range secretsInText {
		if secret.mayMatch(text) {
			text = secret.ReplaceAllString(text, "${1}"+Mask+"${2}")
		}
	}
	if strings.Contains(text, "=") {
		text = assignment.ReplaceAllStringFunc(text, maskAssignment)
	}
	return text
}

func maskAssignment(found string) string {
	name, value, _ := strings.Cut(found, "=")
	if hasRandomWord(value) {
		return name + "=" + Mask
	}
	return found
}

func maskAddress(address string) string {
	scheme, rest, _ := strings.Cut(address, "//")
	return scheme + "//" + longWord.ReplaceAllStringFunc(rest, func(word string) string {
		if twoDigits.MatchString(word) || hasRandomWord(word[1:]) {
			return word[:1] + Mask
		}
		return word
	})
}
