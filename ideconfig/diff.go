package ideconfig

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"mcpdesk/ideconfig/jsonc"
)

const masked = "***"

// Diff shows the change as a unified diff of the entry alone, with its secrets masked.
// The lines around an entry are left out, because they may hold another server's secrets.
func (c *Change) Diff() string {
	if c.Err != nil {
		return ""
	}
	show := func(entry jsonc.Verbatim) string {
		if entry == "" {
			return ""
		}
		return jsonc.Format(c.Name) + ": " + jsonc.Format(maskValue("", parseFragment(entry))) + "\n"
	}
	return udiff.Unified(c.File.Path, c.File.Path, show(c.beforeEntry), show(c.afterEntry))
}

// plainKeys are the members of an entry whose text may be shown. Any other might be a secret.
var plainKeys = append([]string{"type", "command", "args", "cwd", "envFile", "alwaysAllow", "autoApprove"}, urlKeys...)

func maskValue(key string, value jsonc.Value) any {
	if value.IsObject() {
		object := jsonc.Object{}
		for name, member := range value.Members() {
			shown := any(masked)
			if key != "env" && key != "headers" {
				shown = maskValue(name, member)
			}
			object = append(object, jsonc.Member{Name: name, Value: shown})
		}
		return object
	}
	var decoded any
	_ = value.Decode(&decoded) // it has been parsed; at worst it shows as null
	var list []string
	switch decoded := decoded.(type) {
	case string:
		if slices.Contains(plainKeys, key) {
			return MaskText(decoded)
		}
	case []any:
		if slices.Contains(plainKeys, key) && value.Decode(&list) == nil {
			return maskArgs(list)
		}
	default:
		return decoded
	}
	return masked
}

const secretWord = `(?:key|token|secret|passw(?:or)?d|credential|auth(?:orization)?)`

var (
	secretFlag = regexp.MustCompile(`(?i)^--?[\w-]*` + secretWord + `s?$`)
	// secretInText keeps its one matching group, and masks the rest of the match.
	secretInText = regexp.MustCompile(`(?i)(://)[^/\s@]+(@)|(` + secretWord + `s?"?\s*[=:]\s*"?(?:(?:bearer|basic) )?|\bbearer |\s--[\w-]*` + secretWord + ` )[^\s&"]+`)
)

// MaskText hides what looks like a secret in a URL, an argument or a line of output.
func MaskText(text string) string {
	return secretInText.ReplaceAllString(text, "${1}${3}"+masked+"${2}")
}

func maskArgs(args []string) []string {
	shown := make([]string, len(args))
	for i, arg := range args {
		if shown[i] = MaskText(arg); i > 0 && secretFlag.MatchString(args[i-1]) {
			shown[i] = masked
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
