package paste

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"mcpdesk/ideconfig"
)

var (
	notInName = regexp.MustCompile(`[^a-z0-9_-]+`)
	accents   = regexp.MustCompile(`\p{Mn}`)
	// commonWords say nothing of which server it is.
	commonWords = []string{"mcp", "server", "servers", "api", "www", "index", "main", "app", "cli", "remote", "dist", "build", "src", "run", ""}
	// packageWord is a package, an image or a script, without its version.
	packageWord = regexp.MustCompile(`^@?[\w./\\:~-]+?(?:(?:@|==|:)[\w.^~-]*)?$`)
	runners     = []string{"npx", "bunx", "pnpx", "uvx", "uv", "dnx", "pipx", "node", "deno", "bun", "python", "python3", "docker", "podman"}
	// flagsWithValue are a runner's own.
	flagsWithValue = []string{"-e", "--env", "-v", "--volume", "--mount", "-p", "--name", "--network", "--env-file", "--with", "--python", "--directory"}
)

// GuessName makes a short name of a server's package, program or host.
func GuessName(server ideconfig.Server) string {
	if server.Command == "" {
		address, err := url.Parse(server.URL)
		if err != nil {
			return "remote"
		}
		labels := strings.Split(address.Hostname(), ".")
		return ShortName(labels[:max(1, len(labels)-1)]...)
	}
	word := server.Command
	isRunner := slices.Contains(runners, ideconfig.ProgramName(server.Command))
	for i, arg := range server.Args {
		isValue := i > 0 && slices.Contains(flagsWithValue, server.Args[i-1])
		isForRunner := isValue || arg == "run" || strings.HasPrefix(arg, "-")
		if isRunner && !isForRunner && packageWord.MatchString(arg) {
			word = arg
			break
		}
	}
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == '/' || r == '\\' })
	for i, part := range parts {
		part = strings.FieldsFunc(part+"@x", func(r rune) bool { return strings.ContainsRune("@=:", r) })[0]
		parts[i] = strings.TrimSuffix(part, path.Ext(part))
	}
	return ShortName(parts...)
}

// ShortName is the last of the parts that has more in it than words such as "mcp" and "server", without those.
func ShortName(parts ...string) string {
	for _, part := range slices.Backward(parts) {
		part = accents.ReplaceAllString(norm.NFD.String(strings.ToLower(part)), "")
		words := strings.FieldsFunc(notInName.ReplaceAllString(part, "-"), func(r rune) bool { return r == '-' || r == '_' })
		isCommon := func(word string) bool { return slices.Contains(commonWords, word) }
		if slices.ContainsFunc(words, func(word string) bool { return !isCommon(word) }) {
			return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "mcp" || word == "server" }), "-")
		}
	}
	return "server"
}
