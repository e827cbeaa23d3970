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
	"mcpdesk/runtime/launch"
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

// checkEscapes finds a Windows path whose backslashes the file's syntax has taken for escapes.
func checkEscapes(entry ideconfig.Entry) *Check {
	paths := []string{entry.Command, entry.Cwd}
	for position, text := range slices.Concat(paths, entry.Args, slices.Sorted(maps.Values(entry.Env))) {
		at := strings.IndexAny(text, controls)
		isWindowsPath := windowsPath.MatchString(text) || position < len(paths) && strings.Contains(text, `\`)
		if at < 0 || !isWindowsPath {
			continue
		}
		escape := strings.Trim(fmt.Sprintf("%q", text[at:at+1]), `"`)
		detail := fmt.Sprintf("%s has a Windows path that starts %q, whose %s has become a control character.",
			SubjectOf(entry), text[:at], escape)
		return new(Failed(causeBadEscape, detail, `Write each backslash as \\, or use forward slashes.`))
	}
	return nil
}

// checkCommand finds the faults of a command that show before it is started.
func (i inspector) checkCommand(entry ideconfig.Entry, filled ideconfig.Filled) *Check {
	if entry.Command == "" || filled.Gap != nil && filled.Gap.Kind == ideconfig.EditorsOwn {
		return nil
	}
	if path, side := otherSide(i.host.OS, filled.Server, entry.Cwd); path != "" {
		detail := fmt.Sprintf("%s has %s, a path of %s, which this system cannot use.", SubjectOf(entry), redact.Text(path), side)
		next := "Give the path as this side knows it, or start the server through wsl or ssh. " +
			"Under WSL or SSH, an editor may run a server on either side."
		return new(Failed(causeWrongSide, detail, next))
	}
	if launch.SearchPathsOf(i.host, filled).Anywhere(filled.Command) == "" && jsonc.OddCharacterIn(filled.Command) == "" {
		return i.checkArgsInCommand(entry, filled)
	}
	return nil
}

// otherSide finds a path that belongs to another system than the one that runs the command.
func otherSide(system string, server ideconfig.Server, cwd string) (path, side string) {
	paths := []string{server.Command, cwd}
	if !slices.Contains(crossings, ideconfig.ProgramName(server.Command)) && (system == "windows" || !strings.HasSuffix(server.Command, ".exe")) {
		paths = append(paths, server.Args...)
	}
	for position, path := range paths {
		isMissing := func() bool {
			_, err := os.Stat(path)
			return err != nil && position < 2 // an argument may name a file that the server is to make
		}
		switch {
		case system != "windows" && (launch.DriveLetter.MatchString(path) || strings.HasPrefix(path, `\\wsl`)):
			return path, "Windows"
		case system == "windows" && (unixHome.MatchString(path) || position == 0 && strings.HasPrefix(path, "/")):
			return path, "Linux, WSL or macOS"
		case system == "linux" && (strings.HasPrefix(path, "/Users/") || strings.HasPrefix(path, "/opt/homebrew/")) && isMissing():
			return path, "macOS"
		case system == "darwin" && strings.HasPrefix(path, "/home/") && isMissing():
			return path, "Linux"
		}
	}
	return "", ""
}

// checkArgsInCommand is for a command that was not found as it stands.
func (i inspector) checkArgsInCommand(entry ideconfig.Entry, filled ideconfig.Filled) *Check {
	words := ideconfig.SplitCommand(filled.Command)
	length := programLength(words, launch.SearchPathsOf(i.host, filled))
	isMissingPath := length == 0 && len(words) > 0 && strings.ContainsAny(words[0], `/\`)
	hasOption := slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") })
	if length == 0 && len(words) < 2 || isMissingPath && !hasOption {
		return nil // it is only a program that is not there
	}
	detail := SubjectOf(entry) + ` has more than the program's name in "command", ` +
		"and an editor looks for a program with all of that as its name."
	next := `Keep only the program in "command", with no quotes or spaces around it, and list the rest in "args".`
	check := Failed(causeArgsInCommand, detail, next)

	written := ideconfig.SplitCommand(entry.Command)
	if isMissingPath || forShell.MatchString(entry.Command) || len(written) != len(words) {
		return &check
	}
	length = max(length, 1)
	split := ideconfig.Server{Name: entry.Name, Command: strings.Join(written[:length], " "), Args: slices.Concat(written[length:], entry.Args)}
	return new(check.MendedBy(Rewriting("Split the command", entry, split)))
}

// programLength counts the first words that name a program. A path may have spaces and no quotes, so the longest start wins.
func programLength(words []string, paths launch.SearchPaths) int {
	const mostWords = 10
	length := min(len(words), mostWords)
	for length > 0 && paths.Anywhere(strings.Join(words[:length], " ")) == "" {
		length--
	}
	return length
}
