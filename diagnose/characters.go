package diagnose

import (
	"fmt"
	"os"
	"strings"
	"unicode"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/jsonc"
)

// doubtCharacters finds a value that only looks right, as one that was copied from a web page may.
func doubtCharacters(entry ideconfig.Entry) *doubt {
	var odd string
	mended := entry.PatchTexts(func(text string) string {
		if jsonc.OddCharacterIn(text) == "" {
			return text
		}
		plain := jsonc.PlainWord(text)
		_, missing := os.Stat(text)
		// In the text of another language, or the name of a file that exists, such a character is meant.
		if strings.ContainsFunc(plain, isBeyondASCII) || missing == nil {
			return text
		}
		odd = jsonc.OddCharacterIn(text)
		return plain
	})
	if odd == "" {
		return nil
	}
	detail := fmt.Sprintf("%s has %s in a value, as text from a web page often has.", SubjectOf(entry), odd)
	check := Warned(causeOddCharacter, detail, "Type the value again by hand.").MendedBy(patching("Use plain characters", mended))
	return doubted("characters", "Plain characters", check, failedAtAll)
}

func isBeyondASCII(r rune) bool { return r > unicode.MaxASCII }
