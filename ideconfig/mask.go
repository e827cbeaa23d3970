package ideconfig

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

const (
	masked     = "***"
	secretWord = `(?:key|token|secret|passw(?:or)?d|passphrase|[_-]pass|[_-]pwd?|[_-]pat|credential|auth(?:orization)?|cookie|signature|\bsig)`
	// secretAssignment and secretFlag are what stands before a secret, as in "token": and in --api-key.
	secretAssignment = `(?:` + secretWord + `|[;\s]pwd)s?\\?"?\s*[=:]\s*\\?"?(?:(?:bearer|basic|token) )?`
	secretFlag       = `(?:^|\s)--[\w-]*` + secretWord + ` `
	// knownKey is the shape of the commonest services' keys, and of ours.
	knownKey = `\b(?:(?:gh[opsur]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|AIza|ntn_|hf_|mcpk_)[\w-]{16,}|AKIA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w-]+\.[\w-]+)`
)

// secretsInText are masked in this order. Each keeps its two groups, and masks what stands between them.
var secretsInText = []*regexp.Regexp{
	// A URL's user and password. The password may hold an @ or a slash of its own.
	regexp.MustCompile(`(://)(?:[^/\s:@"]*:\d*[^\d/\s@"][^\s"]*|[^/\s"]+)(@)`),
	// A connection string for MySQL's Go driver.
	regexp.MustCompile(`(\b[\w.-]+:)[^\s"]+(@(?:tcp|unix)\()`),
	regexp.MustCompile(`(?i)(` + secretAssignment + `|\bbearer |` + secretFlag + `)[^\s&"]+()`),
	regexp.MustCompile(`()` + knownKey + `()`),
}

var (
	webAddress = regexp.MustCompile(`https?://[^\s"]+`)
	// longWord is a part of a URL that may be a key. Hosted servers often have one in their path.
	longWord   = regexp.MustCompile(`[/=][\w%+-]{24,}`)
	wordOfKey  = regexp.MustCompile(`\d.*\d`)
	assignment = regexp.MustCompile(`\b[A-Z][A-Z0-9_]*=[^\s"]+`)
)

// MaskText hides what looks like a secret in a URL, an argument or a line of output.
func MaskText(text string) string {
	text = webAddress.ReplaceAllStringFunc(text, maskAddress)
	for _, secret := range secretsInText {
		text = secret.ReplaceAllString(text, "${1}"+masked+"${2}")
	}
	return assignment.ReplaceAllStringFunc(text, func(found string) string {
		if name, value, _ := strings.Cut(found, "="); hasRandomWord(value) {
			return name + "=" + masked
		}
		return found
	})
}

func maskAddress(address string) string {
	scheme, rest, _ := strings.Cut(address, "//")
	return scheme + "//" + longWord.ReplaceAllStringFunc(rest, func(word string) string {
		if wordOfKey.MatchString(word) || hasRandomWord(word[1:]) {
			return word[:1] + masked
		}
		return word
	})
}

var (
	// namedValue is --flag=VALUE or NAME=VALUE.
	namedValue = regexp.MustCompile(`(?s)^(-{0,2}[A-Za-z_][\w.-]*)=(.*)$`)
	// login is user:password@host, or Oracle's user/password@host.
	login = regexp.MustCompile(`^([\w.-]+[:/])[^/@\s][^\s]*(@[A-Za-z][\w.-]*[.:/][\w.:/?=&-]+|@localhost|@\d+(?:\.\d+){3}\S*)$`)
	// numbers are a port, a mapping of ports, a version or a user's id, which short flags also take.
	numbers = regexp.MustCompile(`^(?:\d{1,5}[.:]){0,5}\d{1,5}(?:/tcp|/udp)?$`)
	// gluedPassword is -pPASSWORD, as opposed to a flag such as -port.
	gluedPassword = regexp.MustCompile(`^-p[a-z]*[^a-z=\s-][^=]*$`)
	// packageRunners take -p for a package or a project, when it is among their own flags.
	packageRunners = []string{"npx", "npx.cmd", "bunx", "uvx", "pnpx", "compose"}
)

// maskArgs hides the secrets in a command line, whose first word is the command.
func maskArgs(words []string) []string {
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = maskArg(words[:i], word)
	}
	return shown
}

func maskArg(before []string, arg string) string {
	if len(before) == 0 {
		return MaskText(arg)
	}
	flag := before[len(before)-1]
	name, _, hasColon := strings.Cut(arg, ":")
	switch {
	case isSecretFlag(flag) && !strings.HasPrefix(arg, "--"):
		return masked
	case hasColon && isHeaderFlag(flag):
		return name + ":" + masked
	case strings.HasPrefix(flag, "-") && isLogin(flag, arg):
		return name + ":" + masked
	case slices.Contains([]string{"-p", "-P", "-k"}, flag) && mayBePassword(arg) && !areRunnersFlags(before):
		return masked
	case gluedPassword.MatchString(arg) && !numbers.MatchString(arg[2:]):
		return "-p" + masked
	}
	if found := namedValue.FindStringSubmatch(arg); found != nil {
		if isNamedLikeAKey(found[1]) && isLiteralKey(found[2]) || isLogin(found[1], found[2]) {
			return found[1] + "=" + masked
		}
		return MaskText(found[1] + "=" + maskValueText(found[2]))
	}
	return maskValueText(arg)
}

var unspacedText = regexp.MustCompile(`\S+`)

// maskValueText is MaskText for what is a value by itself, where any random word is taken for a key.
func maskValueText(value string) string {
	if !isPath(value) {
		value = unspacedText.ReplaceAllStringFunc(value, func(word string) string {
			if hasRandomWord(word) {
				return masked
			}
			return word
		})
	}
	if pinnedVersion.MatchString(value) {
		return MaskText(value)
	}
	return MaskText(login.ReplaceAllString(value, "${1}"+masked+"${2}"))
}

func isSecretFlag(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && (IsSecretName(word) || isNamedLikeAKey(word))
}

func mayBePassword(arg string) bool {
	return arg != "" && !strings.HasPrefix(arg, "-") && !numbers.MatchString(arg) && !isPath(arg)
}

// areRunnersFlags reports whether the words are a package runner with only flags after it.
func areRunnersFlags(words []string) bool {
	for _, word := range slices.Backward(words) {
		if !strings.HasPrefix(word, "-") {
			return slices.Contains(packageRunners, ProgramName(word))
		}
	}
	return false
}

// Summary is the server's command line or URL, safe to show.
func (s Server) Summary() string {
	if s.Command == "" {
		return MaskText(s.URL)
	}
	words := maskArgs(append([]string{s.Command}, s.Args...))
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n\r\"") {
			words[i] = jsonc.Format(word)
		}
	}
	return strings.Join(words, " ")
}

// maskedParts is what Summary hides, from the first mask in a word to the last.
func (s Server) maskedParts() (parts []string) {
	words := append([]string{cmp.Or(s.Command, s.URL)}, s.Args...)
	for i, shown := range maskArgs(words) {
		first, last := strings.Index(shown, masked), len(shown)-strings.LastIndex(shown, masked)-len(masked)
		if shown != words[i] && first >= 0 && first+last < len(words[i]) {
			parts = append(parts, strings.TrimSpace(words[i][first:len(words[i])-last]))
		}
	}
	return parts
}

// hiddenValues is all that the server is given and Summary does not show.
func (s Server) hiddenValues() []string {
	values := slices.Concat(s.maskedParts(), slices.Collect(maps.Values(s.Env)), slices.Collect(maps.Values(s.Headers)))
	for _, value := range values {
		values = append(values, withoutScheme(value))
	}
	return slices.DeleteFunc(values, isOnlyVariables) // a variable's name is no secret, and a finding may need it
}

// withoutScheme takes "Bearer " or the like off a header's value.
func withoutScheme(value string) string { return value[strings.LastIndexByte(value, ' ')+1:] }
