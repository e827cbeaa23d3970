package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	secretName = regexp.MustCompile(`(?i)` + secretWord + `s?$`)
	// secretPart is a word that marks a secret wherever it stands in a name, as in API_KEY_STAGING.
	secretPart = regexp.MustCompile(`(?i)(?:^|[_.-])(?:(?:api)?key|token|secret|pass|passw(?:or)?d|pw|pin|pat|credentials?)(?:[_.-]|\d|$)`)
	// gluedSecret ends a name with no separator before its telling word, as in SSHPASS.
	gluedSecret     = regexp.MustCompile(`(?i)(?:pass|passcode|pw|creds)$`)
	plainWordInPass = regexp.MustCompile(`(?i)(?:by|com)pass$`)
	// loginName has a user's name, which is a secret only with a password after it.
	loginName = regexp.MustCompile(`(?i)(?:user|login|account)$|^-u$`)
	// aboutASecret ends a name whose value only says something of a secret, as in TOKEN_URL.
	aboutASecret = regexp.MustCompile(`(?i)[_.-](?:url|uri|file|path|dir|name|type|mode|method|header|prefix|` +
		`limit|count|size|length|ttl|expiry|env|var|stdin|through)$`)
	// placeholder is what a README puts where the reader's own value goes.
	placeholder = regexp.MustCompile(`(?i)<[a-z][\w -]+>|(?:\b|_)your[_ -]|[_-]here\b|\bpath[/\\]to[/\\]|[/\\]username[/\\]|` +
		`(?:\b|_)x{3,}\b|(?:^|[-_= ])\.\.\.$|\breplace[_-](?:me|with)`)
	switchValue = regexp.MustCompile(`(?i)^(?:[01]|true|false|yes|no|on|off|none|null|auto|enabled|disabled|required|optional|oauth2?|basic|bearer|token|jwt)$`)
	pathValue   = regexp.MustCompile(`^(?:~|\.{1,2}|\$?\{[^{}]+\}|[A-Za-z]:|/[\w .-]+)[/\\]|^\\\\|^\.{1,2}$`)
	count       = regexp.MustCompile(`(?i)max|limit|tokens$`)

	alphanumeric = regexp.MustCompile(`[A-Za-z0-9]{12,}`)
	base64Text   = regexp.MustCompile(`[\w+/-]{24,}`)
	uuid         = regexp.MustCompile(`(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`)
	// pinnedVersion is an image's digest or a commit, which is public.
	pinnedVersion = regexp.MustCompile(`[@#](?:sha256:)?[0-9a-f]{7,64}\b`)
)

// IsSecretName reports whether a name ends like that of a key.
func IsSecretName(name string) bool {
	return mayEndInSecretWord(foldCase(name)) && secretName.MatchString(name)
}

// isNamedLikeAKey is IsSecretName for a variable or a flag, where the telling word may stand anywhere.
func isNamedLikeAKey(name string) bool {
	return IsSecretName(name) ||
		gluedSecret.MatchString(name) && !plainWordInPass.MatchString(name) ||
		secretPart.MatchString(name) && !aboutASecret.MatchString(name)
}

// isLogin reports whether a variable or a flag has USER:PASSWORD.
func isLogin(name, value string) bool {
	_, password, _ := strings.Cut(withoutVariables(value), ":")
	return loginName.MatchString(name) && password != "" && !numbers.MatchString(value) && !strings.HasPrefix(password, "//")
}

func isPath(value string) bool {
	return pathValue.MatchString(value) && !strings.ContainsAny(value, "+=")
}

// isLiteralKey is true of any value that is not plainly something else: a switch, a variable, a path or a blank to fill in.
func isLiteralKey(value string) bool {
	literal := strings.Trim(withoutVariables(value), ": ")
	return literal != "" && !IsOnlyVariables(value) && !switchValue.MatchString(literal) && !isPath(value) && !placeholder.MatchString(literal)
}

// hasRandomWord reports whether a value holds a run of characters that no person would choose as a name.
func hasRandomWord(value string) bool {
	if isPath(value) || strings.Contains(value, "://") {
		return false // Text knows the parts of a URL
	}
	value = pinnedVersion.ReplaceAllString(withoutVariables(value), "")
	return uuid.MatchString(value) ||
		slices.ContainsFunc(alphanumeric.FindAllString(value, -1), isRandomWord) ||
		slices.ContainsFunc(base64Text.FindAllString(value, -1), isRandomText)
}

func isRandomWord(word string) bool {
	const longestName = 27
	digitTurns, _ := turnsIn(word)
	return len(word) > longestName || digitTurns >= 3 || isRandomText(word)
}

func isRandomText(text string) bool {
	digitTurns, caseTurns := turnsIn(text)
	return digitTurns+caseTurns > len(text)/6+1
}

// turnsIn counts where a letter meets a digit, and where a capital follows a small letter. Names have few of either.
func turnsIn(text string) (digitTurns, caseTurns int) {
	for i := 1; i < len(text); i++ {
		previous, this := rune(text[i-1]), rune(text[i])
		switch {
		case unicode.IsDigit(previous) && unicode.IsLetter(this), unicode.IsLetter(previous) && unicode.IsDigit(this):
			digitTurns++
		case unicode.IsLower(previous) && unicode.IsUpper(this):
			caseTurns++
		}
	}
	return digitTurns, caseTurns
}

// HoldsKey reports whether a variable or header has a literal key. Where it may be one, it counts as one.
func HoldsKey(name, value string) bool {
	isCount := count.MatchString(name) && numbers.MatchString(value)
	if isNamedLikeAKey(name) && !isCount && isLiteralKey(value) || isLogin(name, value) {
		return true
	}
	return ArgsHoldKey([]string{"-", value})
}

// IsPlaceholder reports whether a value is still a README's blank, such as YOUR_API_KEY.
func IsPlaceholder(value string) bool { return placeholder.MatchString(withoutVariables(value)) }
