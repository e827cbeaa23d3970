package redact

import (
	"slices"
	"strings"
)

// These checks stand before the regular expressions, which are too slow for a busy server's traffic.
// Each may say yes in vain. None may say no to a text that its expression matches.

var (
	// secretEndings are how a match of secretWord can end.
	secretEndings = []string{
		"key", "token", "secret", "password", "passwd", "passphrase", "pass", "pw", "pwd", "pat",
		"credential", "auth", "authorization", "cookie", "signature", "sig",
	}
	// knownKeyParts has a part of each shape in knownKey.
	knownKeyParts = []string{
		"gho_", "ghp_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "sk-", "k_live_", "k_test_",
		"xox", "AIza", "ntn_", "hf_", "mcpk_", "AKIA", "eyJ",
	}
)

func mayHoldLogin(text string) bool {
	return strings.Contains(text, "://") && strings.Contains(text, "@")
}

func mayHoldMySQLLogin(text string) bool {
	return strings.Contains(text, "@tcp(") || strings.Contains(text, "@unix(")
}

func mayHoldKnownKey(text string) bool {
	const shortestKey = 15
	return len(text) >= shortestKey && slices.ContainsFunc(knownKeyParts, func(part string) bool { return strings.Contains(text, part) })
}

func mayNameSecret(text string) bool {
	if !strings.ContainsAny(text, "=: ") {
		return false
	}
	text = foldCase(text)
	if strings.Contains(text, "bearer ") {
		return true
	}
	hasFlag := strings.Contains(text, "--")
	for i := range len(text) {
		mayFollowName := text[i] == '=' || text[i] == ':' || text[i] == ' ' && hasFlag
		if mayFollowName && mayEndInSecretWord(lastWord(text[:i])) {
			return true
		}
	}
	return false
}

// lastWord is the end of a text, without the spaces and quotes that may stand between a name and its value.
func lastWord(text string) string {
	const longest = 40 // which keeps a long run of spaces from being read over and over
	return strings.TrimRight(text[max(0, len(text)-longest):], " \t\n\f\r\\\"")
}

// mayEndInSecretWord takes a text in folded case. One that is too short to tell may be the end of a longer name.
func mayEndInSecretWord(text string) bool {
	singular := strings.TrimSuffix(text, "s")
	return slices.ContainsFunc(secretEndings, func(ending string) bool {
		return strings.HasSuffix(text, ending) || strings.HasSuffix(singular, ending) || strings.HasSuffix(ending, singular)
	})
}

// foldCase also folds the long s, as a regular expression does.
func foldCase(text string) string { return strings.ReplaceAll(strings.ToLower(text), "ſ", "s") }
