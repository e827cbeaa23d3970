// Package paste reads servers in whatever a README prints: a config file's text, a command, a URL or an install link.
// It evaluates nothing, and calls nobody.
package paste

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
)

var (
	codeFence = regexp.MustCompile("(?s)```[^\n]*\n(.*?)```")
	comment   = regexp.MustCompile(`(?m)^\s*#.*$`)
	// startsAsFile finds JSON, a part of it, TOML or YAML.
	startsAsFile = regexp.MustCompile(`^(?:[{\[]|/[/*]|["“][^"”]*["”]\s*:|(?:- +)?[\w.-]+:(?:\s|$)|---\s|\w+ += )`)
	webPage      = strings.NewReplacer("\ufeff", "", "\u00a0", " ", "\u200b", "", "\r\n", "\n")
)

// Read gives the servers in a text. Only one from a file's text can lack a name.
func Read(text string) ([]ideconfig.Entry, error) {
	plain := webPage.Replace(text)
	if fenced := codeFence.FindStringSubmatch(plain); fenced != nil {
		plain = fenced[1]
	}
	plain = strings.TrimSpace(comment.ReplaceAllString(plain, ""))
	if len(plain) > 2 && plain[0] == '`' && plain[len(plain)-1] == '`' {
		plain = strings.Trim(plain, "`")
	}
	if link := findLink(plain); link != "" {
		return readLink(link)
	}
	if plain == "" || startsAsFile.MatchString(plain) {
		return ideconfig.ReadSnippet(text)
	}
	return readCommands(plain)
}

func readCommands(text string) (entries []ideconfig.Entry, _ error) {
	commands, err := splitCommands(text)
	if err != nil {
		return nil, err
	}
	for _, words := range commands {
		if len(commands) > 1 && !IsAddCommand(words) {
			return nil, errors.New("the text has several commands: give only the one that starts or adds the server")
		}
		read, err := readCommand(words)
		if err != nil {
			return nil, err
		}
		entries = append(entries, read...)
	}
	return entries, nil
}

var assignment = regexp.MustCompile(`^[A-Za-z_][\w.-]*=`)

func readCommand(words []string) ([]ideconfig.Entry, error) {
	if IsAddCommand(words) {
		return readAddCommand(words)
	}
	server := ideconfig.Server{Env: map[string]string{}}
	for len(words) > 0 && (assignment.MatchString(words[0]) || words[0] == "env") {
		if name, value, isAssignment := strings.Cut(words[0], "="); isAssignment {
			server.Env[name] = value
		}
		words = words[1:]
	}
	if isInstaller(words) {
		return nil, errors.New("that command installs a package, and does not start a server: give the one that an editor is to run")
	}
	if err := setTarget(&server, words); err != nil {
		return nil, err
	}
	server.Name = GuessName(server)
	return []ideconfig.Entry{{Server: server}}, nil
}

// isInstaller is for the lines that stand before a server's own in many READMEs.
func isInstaller(words []string) bool {
	if len(words) < 2 {
		return false
	}
	isPackageManager := slices.Contains([]string{"npm", "pnpm", "yarn", "pip", "pip3", "pipx", "brew", "cargo", "go", "git"}, words[0])
	isSetUp := slices.Contains([]string{"install", "i", "add", "clone"}, words[1])
	return isPackageManager && isSetUp || slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "@smithery/cli") }) &&
		slices.Contains(words, "install")
}

func isURL(word string) bool {
	scheme, _, isAddress := strings.Cut(strings.ToLower(word), "://")
	return isAddress && (scheme == "http" || scheme == "https")
}

// setTarget takes one word that is a URL for the server's address, and anything else for its command.
func setTarget(server *ideconfig.Server, words []string) error {
	switch {
	case len(words) == 0:
		return errors.New("the text has no command and no URL")
	case isURL(words[0]) && len(words) > 1:
		return errors.New("the URL is followed by other words: give it alone")
	case isURL(words[0]):
		server.URL = words[0]
	case strings.Contains(words[0], "://"):
		return errors.New("that is no install link that MCP Desk knows, and no server's URL, which starts with https://")
	default:
		server.Command, server.Args = words[0], words[1:]
	}
	return nil
}
