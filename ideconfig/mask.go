package ideconfig

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

const (
	masked     = "***"
	secretWord = `(?:key|token|secret|passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|[_-]pat|credential|auth(?:orization)?|cookie|signature|\bsig)`
	// knownKey is the shape of the commonest services' keys, and of ours.
	knownKey = `\b(?:(?:gh[opsur]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|AIza|ntn_|hf_|mcpk_)[\w-]{16,}|AKIA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w-]+\.[\w-]+)`
)

var (
	secretFlag = regexp.MustCompile(`(?i)^--?[\w-]*` + secretWord + `s?$`)
	secretName = regexp.MustCompile(`(?i)` + secretWord + `s?$`)
	// secretInText keeps its one matching group, and masks the rest of the match.
	secretInText = regexp.MustCompile(`(?i)(://)(?:[^/\s@]+|[^/\s:@]+:\d*[^\d/\s@][^\s@]*)(@)|(` + secretWord + `s?\\?"?\s*[=:]\s*\\?"?(?:(?:bearer|basic|token) )?|\bbearer |(?:^|\s)--[\w-]*` + secretWord + ` )[^\s&"]+|(?-i:` + knownKey + `)`)
	webAddress   = regexp.MustCompile(`https?://[^\s"]+`)
	// longWord is a part of a URL that may be a key. Hosted servers often have one in their path.
	longWord  = regexp.MustCompile(`[/=][\w%+-]{24,}`)
	wordOfKey = regexp.MustCompile(`\d.*\d`)
	// placeholder is what a README puts where the reader's own value goes.
	placeholder = regexp.MustCompile(`(?i)<[\w -]+>|\byour[_ -]|[_-]here\b|/path/to/|x{4}|\.\.\.`)
)

// MaskText hides what looks like a secret in a URL, an argument or a line of output.
func MaskText(text string) string {
	text = webAddress.ReplaceAllStringFunc(text, func(address string) string {
		scheme, rest, _ := strings.Cut(address, "//")
		return scheme + "//" + longWord.ReplaceAllStringFunc(rest, func(word string) string {
			if wordOfKey.MatchString(word) {
				return word[:1] + masked
			}
			return word
		})
	})
	return secretInText.ReplaceAllString(text, "${1}${3}"+masked+"${2}")
}

// IsSecretName reports whether a variable or header is named like one that holds a key.
func IsSecretName(name string) bool { return secretName.MatchString(name) }

func maskArgs(args []string) []string {
	shown := make([]string, len(args))
	for i, arg := range args {
		previous := ""
		if i > 0 {
			previous = args[i-1]
		}
		switch name, _, isHeader := strings.Cut(arg, ":"); {
		case secretFlag.MatchString(previous) && !strings.HasPrefix(arg, "--"):
			shown[i] = masked
		case isHeader && (previous == "--header" || previous == "-H"):
			shown[i] = name + ":" + masked
		default:
			shown[i] = MaskText(arg)
		}
	}
	return shown
}

// Summary is the server's command line or URL, safe to show.
func (s Server) Summary() string {
	if s.Command == "" {
		return MaskText(s.URL)
	}
	words := maskArgs(append([]string{s.Command}, s.Args...))
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n\r\"") {
			words[i] = jsonc.Format(word)
		}
	}
	return strings.Join(words, " ")
}

// maskedParts is what Summary hides, from the first mask in a word to the last.
func (s Server) maskedParts() (parts []string) {
	words := slices.Concat([]string{s.URL, s.Command}, s.Args)
	for i, shown := range maskArgs(words) {
		first, last := strings.Index(shown, masked), len(shown)-strings.LastIndex(shown, masked)-len(masked)
		if shown != words[i] && first >= 0 && first+last < len(words[i]) {
			parts = append(parts, strings.TrimSpace(words[i][first:len(words[i])-last]))
		}
	}
	return parts
}

// hiddenValues is all that the server is given and Summary does not show.
func (s Server) hiddenValues() []string {
	values := slices.Concat(s.maskedParts(), slices.Collect(maps.Values(s.Env)), slices.Collect(maps.Values(s.Headers)))
	for _, value := range values {
		values = append(values, withoutScheme(value))
	}
	return values
}

// withoutScheme takes "Bearer " or the like off a header's value.
func withoutScheme(value string) string { return value[strings.LastIndexByte(value, ' ')+1:] }

// isLiteralKey tells a key from a switch, a variable, a file's path or a blank to fill in.
func isLiteralKey(value string) bool {
	const shortest = 8
	value = withoutScheme(variablePattern.ReplaceAllStringFunc(value, func(text string) string { return cmp.Or(parseVariable(text).fallback, text) }))
	return len(value) >= shortest && !variablePattern.MatchString(value) && !placeholder.MatchString(value) &&
		!strings.ContainsAny(value[:1], "/~.") && !strings.Contains(value[:3], `:\`)
}

// holdsKey reports whether a variable or header has a literal key.
func holdsKey(name, value string) bool {
	return IsSecretName(name) && isLiteralKey(value) || Server{URL: value}.HasKeyInline()
}

// HasKeyInline reports whether the command line or URL itself has what looks like a literal key.
func (s Server) HasKeyInline() bool {
	for i, arg := range s.Args { // any header is masked, and few are keys
		if name, value, _ := strings.Cut(arg, ":"); i > 0 && (s.Args[i-1] == "--header" || s.Args[i-1] == "-H") && !holdsKey(name, strings.TrimSpace(value)) {
			s.Args = slices.Concat(s.Args[:i], []string{""}, s.Args[i+1:])
		}
	}
	return slices.ContainsFunc(s.maskedParts(), isLiteralKey)
}

// LiteralKey says where the server has what looks like a literal key, or is empty.
func (s Server) LiteralKey() string {
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		if holdsKey(name, s.Env[name]) {
			return "the variable " + name
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		if holdsKey(name, s.Headers[name]) {
			return "the header " + name
		}
	}
	if s.HasKeyInline() {
		return map[bool]string{true: "its URL", false: "its arguments"}[s.Command == ""]
	}
	return ""
}
