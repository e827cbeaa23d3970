package suite

import (
	"regexp"
	"strings"

	"github.com/goccy/go-yaml/token"

	"mcpdesk/ideconfig/jsonc"
)

// mistakenForSyntax matches where, in an unquoted text, an odd character was meant as YAML's own quote or space, or as nothing.
var mistakenForSyntax = regexp.MustCompile(strings.Join([]string{
	`^[“”„‘’].*["'“”‘’]$`,       // curly quotes around it
	`^-?[\p{Zs}\p{Cf}]`,         // at its start, or after a dash
	`^[\w-]+\p{Cf}*:[^\P{Zs} ]`, // after a key's colon
	`[\p{Zs}\p{Cf}]$`,           // unseen at its end
}, "|"))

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
