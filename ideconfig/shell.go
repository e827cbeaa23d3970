package ideconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// Some editors pass each text of an entry through a shell's expansion, which runs commands. We never work such
// a text out, and never write one. Nor do we escape it: older versions run $(…) even after a backslash.

const nextWithoutShell = "Put that value in a variable of the environment, and name it as in ${NAME}."

var (
	// bracedName is ${NAME}, or ${NAME:-default} with a default that means nothing to a shell.
	bracedName = regexp.MustCompile(`\$\{[A-Za-z_]\w*(?::-[\w ./:@=,+-]*)?\}`)
	bareName   = regexp.MustCompile(`\$[A-Za-z_]\w*`)
	// shellSyntax is what a shell changes in a text, besides the names of variables.
	shellSyntax = regexp.MustCompile("[$`]|\\\\[\\\\\n]")
)

// needsShell reports whether a shell would do more to a text than fill in its variables.
func needsShell(text string) bool {
	return strings.Contains(text, `\$`) || isChangedByShell(bareName.ReplaceAllString(text, "name"))
}

// isChangedByShell is needsShell for a text in which a $word is meant as it stands.
func isChangedByShell(text string) bool {
	return shellSyntax.MatchString(bracedName.ReplaceAllString(text, "name"))
}

// needsShellFor reports whether the file's editor would work a part of the server out with a shell.
func (f File) needsShellFor(server Server) bool {
	return f.Dialect().Variables.Shell && slices.ContainsFunc(server.Texts(), needsShell)
}

func shellGap(file File) Gap {
	return Gap{
		Kind:   EditorsOwn,
		Reason: fmt.Sprintf("%s works a part of it out with a shell, and MCP Desk never runs that", file.Editor.Name),
		Next:   "Start it from the editor, and read its output there.",
	}
}

// shellRefusal does not quote the text, which may be a password.
func shellRefusal(file File) *FileError {
	reason := fmt.Errorf("it has a $, a backtick or a double backslash, which %s would hand to a shell", file.Editor.Name)
	return &FileError{Path: file.Path, Err: reason, Next: nextWithoutShell}
}

// checkFromShell refuses to copy a text that only the original's editor would work out.
func (t *translator) checkFromShell(original Server) {
	if t.from.needsShellFor(original) {
		t.refuse(t.from.Editor.Name+" works a part of it out with a shell, which a copy would not do", nextWithoutShell)
	}
}

// checkToShell refuses a text that the other editor would change.
func (t *translator) checkToShell(spelt Server) {
	if t.dialect.Variables.Shell && slices.ContainsFunc(spelt.Texts(), isChangedByShell) {
		t.refuse(shellRefusal(t.to).Err.Error(), nextWithoutShell)
	}
}

// checkForShell is the last guard, which every edit passes: the entry may keep such a text, and never gets a new one.
// It looks at the entry as it is written, with any wrapper.
func (c *Change) checkForShell() error {
	if !c.File.Dialect().Variables.Shell {
		return nil
	}
	before := stringsIn(parseFragment(c.beforeEntry))
	for _, text := range stringsIn(parseFragment(c.afterEntry)) {
		if needsShell(text) && !slices.Contains(before, text) {
			return shellRefusal(c.File)
		}
	}
	return nil
}

// stringsIn lists the strings in a value, at any depth.
func stringsIn(value jsonc.Value) (texts []string) {
	if isString(value) {
		return []string{textOf(value)}
	}
	for _, member := range value.Members() {
		texts = append(texts, stringsIn(member)...)
	}
	for _, item := range value.Items() {
		texts = append(texts, stringsIn(item)...)
	}
	return texts
}
