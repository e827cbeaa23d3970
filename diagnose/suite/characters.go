package suite

import (
	"regexp"

	"github.com/goccy/go-yaml/token"

	"mcpdesk/ideconfig/jsonc"
)

// mistakenForSyntax matches where an odd character was meant as YAML's own quote or space, or as nothing:
// at the start of an unquoted text, after a dash or a colon that it then fails to set apart, or unseen at its end.
var mistakenForSyntax = regexp.MustCompile(`^[“”„‘’].*["'“”‘’]$|^-?[\p{Zs}\p{Cf}]|^[\w-]+\p{Cf}*:[^\P{Zs} ]|[\p{Zs}\p{Cf}]$`)

// oddCharacterAmong finds a character that YAML takes for text, although it looks like a quote or a space.
func oddCharacterAmong(tokens token.Tokens) (line int, name string) {
	for _, t := range tokens {
		isBlock := t.Prev != nil && (t.Prev.Type == token.LiteralType || t.Prev.Type == token.FoldedType)
		if t.Type != token.StringType || isBlock {
			continue
		}
		if name := jsonc.OddCharacterIn(mistakenForSyntax.FindString(t.Value)); name != "" {
			return t.Position.Line, name
		}
	}
	return 0, ""
}
