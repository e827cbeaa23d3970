package keyring

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// steering matches the variables that make common programs load other code, or send their requests elsewhere.
var steering = regexp.MustCompile(`(?i)^(?:(?:LD|DYLD|NPM_CONFIG|UV|PIP|SSL_CERT|CORECLR)_.*|.*_(?:PROXY|CA_BUNDLE)|` +
	`NODE_(?:OPTIONS|PATH|EXTRA_CA_CERTS|TLS_REJECT_UNAUTHORIZED)|PYTHON(?:PATH|STARTUP|HOME|WARNINGS)|RUBY(?:OPT|LIB)|PERL5(?:OPT|LIB|DB)|` +
	`_?JAVA_(?:TOOL_)?OPTIONS|CLASSPATH|DOTNET_STARTUP_HOOKS|BASH_ENV|DOCKER_HOST|CONTAINER_HOST)$`)

// onlyAlike matches those that look like one, and that editors set for themselves once they run. These UV_ ones are Node's.
var onlyAlike = regexp.MustCompile(`(?i)^(?:NPM_CONFIG_USER_AGENT|UV_THREADPOOL_SIZE|UV_USE_IO_URING)$`)

func isSteering(name string) bool { return steering.MatchString(name) && !onlyAlike.MatchString(name) }

func (a approval) isFor(asked ideconfig.Server) bool {
	isSameURL := fits(a.URL, asked.URL) || fits(asCalled(a.URL), asked.URL)
	return isSameURL && fits(a.Command, asked.Command) && slices.EqualFunc(a.Args, asked.Args, fits)
}

// asCalled is a URL as the wrapper spells it, such as with %20 for a space in its path.
func asCalled(written string) string {
	address, err := url.Parse(strings.TrimSpace(written))
	if err != nil {
		return strings.TrimSpace(written)
	}
	return strings.NewReplacer("%7B", "{", "%7D", "}").Replace(address.String()) // a variable stays one
}

// differenceFromLaunch is empty if the launch is the approved one. isEditorsOwn, which may be nil, tells a variable
// that the editor had itself, and so does not come from an entry.
func (a approval) differenceFromLaunch(asked ideconfig.Server, isEditorsOwn func(name, value string) bool) string {
	if !a.isFor(asked) {
		return "they were saved for another command or URL"
	}
	for _, name := range slices.Sorted(maps.Keys(asked.Headers)) {
		if saved, isSaved := lookUp(a.Headers, name); !isSaved || !fits(strings.TrimSpace(saved), strings.TrimSpace(asked.Headers[name])) {
			return "its header " + name + " is not as it was when they were saved"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(asked.Env)) {
		value := asked.Env[name]
		saved, isSaved := lookUp(a.Env, name)
		switch {
		case isSaved && (fits(saved, value) || strings.EqualFold(name, "PATH") && fits("${PATH}"+saved, value)): // an editor may add to it
		case isEditorsOwn != nil && isEditorsOwn(name, value):
		case isSaved:
			return "its variable " + name + " is not as it was when they were saved"
		case isSteering(name) && a.Steering[name] != digest(value):
			return "it has the variable " + name + ", which can change what runs or where it calls, and which they were not saved with"
		}
	}
	return ""
}

// lookUp ignores letter case, as HTTP and Windows do, unless the exact name is there.
func lookUp(values map[string]string, name string) (string, bool) {
	if value, has := values[name]; has {
		return value, true
	}
	for other, value := range values {
		if strings.EqualFold(other, name) {
			return value, true
		}
	}
	return "", false
}

// filledIn finds what an editor may replace: a variable, the backslash that protects a $, and a ~ for the user's folder.
var filledIn = regexp.MustCompile(`\\\$|^~|` + redact.VariablePattern.String())

// fits reports whether a text is what an editor can make of the one in its file.
func fits(written, given string) bool {
	if written == given {
		return true
	}
	pattern, end := `(?s)^`, 0
	for _, found := range filledIn.FindAllStringIndex(written, -1) {
		replacement := ".*"
		if written[found[0]:found[1]] == `\$` {
			replacement = `\\?\$`
		}
		pattern += regexp.QuoteMeta(written[end:found[0]]) + replacement
		end = found[1]
	}
	matches, err := regexp.MatchString(pattern+regexp.QuoteMeta(written[end:])+"$", given)
	return err == nil && matches
}
