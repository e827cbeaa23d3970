package redact

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// namedValue is --flag=VALUE or NAME=VALUE.
	namedValue = regexp.MustCompile(`(?s)^(-{0,2}[A-Za-z_][\w.-]*)=(.*)$`)
	// login is user:password@host, or Oracle's user/password@host.
	login = regexp.MustCompile(`^([\w.-]+[:/])[^/@\s][^\s]*(@[A-Za-z][\w.-]*[.:/][\w.:/?=&-]+|@localhost|@\d+(?:\.\d+){3}\S*)$`)
	// numbers are a port, a mapping of ports, a version or a user's id, which short flags also take.
	numbers = regexp.MustCompile(`^(?:\d{1,5}[.:]){0,5}\d{1,5}(?:/tcp|/udp)?$`)
	// gluedPassword is -pPASSWORD, as opposed to a flag such as -port.
	gluedPassword = regexp.MustCompile(`^-p[a-z]*[^a-z=\s-][^=]*$`)
	// packageRunner takes -p for a package or a project, when it is among its own flags.
	packageRunner = regexp.MustCompile(`(?i)(?:^|[/\\])(?:npx|npx\.cmd|bunx|uvx|pnpx|compose)(?:\.exe)?$`)
)

// Args hides the secrets in a command line, whose first word is the command.
func Args(words []string) []string {
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = maskArg(words[:i], word)
	}
	return shown
}

func maskArg(before []string, arg string) string {
	if len(before) == 0 {
		return Text(arg)
	}
	flag := before[len(before)-1]
	name, _, hasColon := strings.Cut(arg, ":")
	switch {
	case isSecretFlag(flag) && !strings.HasPrefix(arg, "--"):
		return Mask
	case hasColon && IsHeaderFlag(flag):
		return name + ":" + Mask
	case strings.HasPrefix(flag, "-") && isLogin(flag, arg):
		return name + ":" + Mask
	case slices.Contains([]string{"-p", "-P", "-k"}, flag) && mayBePassword(arg) && !areRunnersFlags(before):
		return Mask
	case gluedPassword.MatchString(arg) && !numbers.MatchString(arg[2:]):
		return "-p" + Mask
	}
	if found := namedValue.FindStringSubmatch(arg); found != nil {
		if isNamedLikeAKey(found[1]) && isLiteralKey(found[2]) || isLogin(found[1], found[2]) {
			return found[1] + "=" + Mask
		}
		return Text(found[1] + "=" + maskValueText(found[2]))
	}
	return maskValueText(arg)
}

var unspacedText = regexp.MustCompile(`\S+`)

// maskValueText is Text for what is a value by itself, where any random word is taken for a key.
func maskValueText(value string) string {
	if !isPath(value) {
		value = unspacedText.ReplaceAllStringFunc(value, func(word string) string {
			if hasRandomWord(word) {
				return Mask
			}
			return word
		})
	}
	if pinnedVersion.MatchString(value) {
		return Text(value)
	}
	return Text(login.ReplaceAllString(value, "${1}"+Mask+"${2}"))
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
			return packageRunner.MatchString(word)
		}
	}
	return false
}

// IsHeaderFlag reports whether a header follows this argument.
func IsHeaderFlag(word string) bool { return word == "--header" || word == "-H" }

// HiddenInArgs is what Args hides: of each word, the part from its first mask to its last.
func HiddenInArgs(words []string) (parts []string) {
	for i, shown := range Args(words) {
		keptAtStart := strings.Index(shown, Mask)
		keptAtEnd := len(shown) - strings.LastIndex(shown, Mask) - len(Mask)
		if shown != words[i] && keptAtStart >= 0 && keptAtStart+keptAtEnd < len(words[i]) {
			parts = append(parts, strings.TrimSpace(words[i][keptAtStart:len(words[i])-keptAtEnd]))
		}
	}
	return parts
}

// ArgsHoldKey reports whether a command line, or a URL as its only word, has what looks like a literal key.
func ArgsHoldKey(words []string) bool {
	judged := make([]string, len(words))
	for i, word := range words {
		judged[i] = withoutHarmlessDefaults(word)
		name, value, _ := strings.Cut(word, ":")
		if i > 0 && IsHeaderFlag(words[i-1]) && !HoldsKey(name, strings.TrimSpace(value)) {
			judged[i] = "" // any header is masked, and few are keys
		}
	}
	return slices.ContainsFunc(HiddenInArgs(judged), isLiteralKey)
}
