package diagnose

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/jsonc"
	"mcpdesk/runtime/redact"
)

const controls = "\t\n\r\b\f"

var (
	// windowsPath is one whose first backslash may itself have been taken for an escape.
	windowsPath = regexp.MustCompile(`^(?:--?[\w-]+=)?(?:[A-Za-z]:[\\` + controls + `]|\\\\?[\w$.]+\\)`)
	// forShell is what only a shell can carry out: an operator, or a variable before the command.
	forShell  = regexp.MustCompile("[|&;<>`]|\\$\\(|^\\w+=")
	unixHome  = regexp.MustCompile(`^/(?:home|Users|mnt/[a-z])/`)
	crossings = []string{"wsl", "ssh", "docker", "podman", "kubectl"} // their arguments are for another system
)

func checkEscapes(entry ideconfig.Entry) *Check {
	for i, text := range slices.Concat([]string{entry.Command, entry.Cwd}, entry.Args, slices.Sorted(maps.Values(entry.Env))) {
		at := strings.IndexAny(text, controls)
		if at < 0 || !windowsPath.MatchString(text) && (i > 1 || !strings.Contains(text, `\`)) {
			continue
		}
		return new(fail(causeBadEscape, fmt.Sprintf("%s has a Windows path that starts %q, whose %s has become a control character.", subjectOf(entry), text[:at], strings.Trim(fmt.Sprintf("%q", text[at:at+1]), `"`)),
			`Write each backslash as \\, or use forward slashes.`))
	}
	return nil
}

// checkCommand finds the faults of a command that show before it is started.
func (r *run) checkCommand(entry ideconfig.Entry, filled ideconfig.Filled) *Check {
	if entry.Command == "" || filled.Gap != nil && filled.Gap.Kind == ideconfig.EditorsOwn {
		return nil
	}
	if path, side := otherSide(r.Host.OS, filled.Server, entry.Cwd); path != "" {
		return new(fail(causeWrongSide, fmt.Sprintf("%s has %s, a path of %s, which this system cannot use.", subjectOf(entry), redact.Text(path), side),
			"Give the path as this side knows it, or start the server through wsl or ssh. Under WSL or SSH, an editor may run a server on either side."))
	}
	if r.searchPaths(filled).anywhere(filled.Command) == "" && jsonc.OddCharacterIn(filled.Command) == "" {
		return r.checkArgsInCommand(entry, filled)
	}
	return nil
}

// otherSide finds a path that belongs to another system than the one that runs the command.
func otherSide(system string, server ideconfig.Server, cwd string) (path, side string) {
	paths := []string{server.Command, cwd}
	if !slices.Contains(crossings, ideconfig.ProgramName(server.Command)) && (system == "windows" || !strings.HasSuffix(server.Command, ".exe")) {
		paths = append(paths, server.Args...)
	}
	for i, path := range paths {
		_, missing := os.Stat(path)
		switch {
		case system != "windows" && (driveLetter.MatchString(path) || strings.HasPrefix(path, `\\wsl`)):
			return path, "Windows"
		case system == "windows" && (unixHome.MatchString(path) || i == 0 && strings.HasPrefix(path, "/")):
			return path, "Linux, WSL or macOS"
		case system == "linux" && missing != nil && i < 2 && (strings.HasPrefix(path, "/Users/") || strings.HasPrefix(path, "/opt/homebrew/")):
			return path, "macOS"
		case system == "darwin" && missing != nil && i < 2 && strings.HasPrefix(path, "/home/"):
			return path, "Linux"
		}
	}
	return "", ""
}

// checkArgsInCommand is for a command that was not found as it stands.
func (r *run) checkArgsInCommand(entry ideconfig.Entry, filled ideconfig.Filled) *Check {
	words, spelt, paths := ideconfig.SplitCommand(filled.Command), ideconfig.SplitCommand(entry.Command), r.searchPaths(filled)
	// A path may have spaces and no quotes, so the program is the longest start that exists.
	length := min(len(words), 10)
	for length > 0 && paths.anywhere(strings.Join(words[:length], " ")) == "" {
		length--
	}
	if length == 0 && (len(words) < 2 || strings.ContainsAny(words[0], `/\`) && !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") })) {
		return nil
	}
	check := fail(causeArgsInCommand, subjectOf(entry)+` has more than the program's name in "command", and an editor looks for a program with all of that as its name.`,
		`Keep only the program in "command", with no quotes or spaces around it, and list the rest in "args".`)
	if length == 0 && strings.ContainsAny(words[0], `/\`) || forShell.MatchString(entry.Command) || len(spelt) != len(words) {
		return &check
	}
	length = max(length, 1)
	return new(check.mendedBy(rewrite("Split the command", entry, ideconfig.Server{Name: entry.Name, Command: strings.Join(spelt[:length], " "), Args: slices.Concat(spelt[length:], entry.Args)})))
}
