package paste

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	// continuation is the end of a line that goes on, in a POSIX shell, PowerShell or cmd.
	continuation = regexp.MustCompile("(?:\\\\| `| \\^)[ \t]*\n")
	prompt       = regexp.MustCompile(`(?m)^\s*(?:[$%>]|PS>) +`)
	curlyQuotes  = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'", " – ", " -- ", " — ", " -- ")

	// substitution is a command whose output a shell would put in its place.
	substitution = "\\$\\([^()]*\\)|`[^`]*`"
	// piece is the next part of a word: quoted text, a substitution, a README's <example>, an escaped character or any other.
	piece = regexp.MustCompile(`^(?s:'[^']*'|"(?:\\.|[^"\\])*"|` + substitution + `|<[A-Za-z][\w -]*>|\\[ "'$]|\$(?:env:)?\w+|.)`)
	// expansion is what a shell looks at, inside double quotes too.
	expansion = regexp.MustCompile(`\\["$]|` + substitution + `|\$(?:env:)?[A-Z_][A-Z0-9_]*\b`)
	operator  = regexp.MustCompile(`^(?:\|\|?|&&?|\d?>>?\S*|<|;)$`)
	notInHint = regexp.MustCompile(`[^\w -]+`)
)

// splitCommands gives the words of each line, as a shell would read them. A backslash stays where a Windows path needs it.
func splitCommands(text string) (commands [][]string, _ error) {
	text = continuation.ReplaceAllString(prompt.ReplaceAllString(curlyQuotes.Replace(text), ""), " ")
	var words []string
	for rest := text + "\n"; rest != ""; {
		if isSpace(rest[0]) || rest[0] == '#' {
			skipped := 1
			if rest[0] == '#' {
				skipped = strings.IndexByte(rest, '\n')
			}
			if rest[0] == '\n' && len(words) > 0 {
				commands, words = append(commands, words), nil
			}
			rest = rest[skipped:]
			continue
		}
		word, length, err := readWord(rest)
		if err != nil {
			return nil, err
		}
		if written := rest[:length]; operator.MatchString(written) || written == word && strings.HasSuffix(word, ";") {
			return nil, fmt.Errorf("the command has %.1q, which only a shell understands: give only the command that starts the server",
				strings.TrimLeft(written[strings.IndexAny(written, "|&<>;"):], " "))
		}
		words, rest = append(words, word), rest[length:]
	}
	return commands, nil
}

func isSpace(character byte) bool { return character == ' ' || character == '\t' || character == '\n' }

// readWord reads up to the next space outside quotes, which the text has.
func readWord(text string) (word string, length int, _ error) {
	var read strings.Builder
	for !isSpace(text[length]) {
		next := piece.FindString(text[length:])
		length += len(next)
		switch {
		case next == `"` || next == "'":
			return "", 0, errors.New("the command has a quote that is not closed: copy the whole of it")
		case next[0] == '\'':
			read.WriteString(next[1 : len(next)-1])
		case next[0] == '"':
			read.WriteString(expansion.ReplaceAllStringFunc(next[1:len(next)-1], unevaluated))
		case next[0] == '\\' && len(next) == 2:
			read.WriteString(next[1:])
		default:
			read.WriteString(expansion.ReplaceAllStringFunc(next, unevaluated))
		}
	}
	return read.String(), length, nil
}

// unevaluated leaves a variable to the editor, and makes a blank to fill in of a command's output.
func unevaluated(found string) string {
	switch {
	case found[0] == '\\':
		return found[1:]
	case found[0] == '`' || strings.HasPrefix(found, "$("):
		return "<output of " + strings.Join(strings.Fields(notInHint.ReplaceAllString(found, " ")), " ") + ">"
	}
	return "${" + strings.TrimPrefix(found[1:], "env:") + "}"
}
