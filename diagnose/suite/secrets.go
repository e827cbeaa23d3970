package suite

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/runtime/redact"
)

// Secrets gives each secret of a call that is being saved a variable of its own.
type Secrets struct {
	hide      func(string) string
	inSuite   []string // the variables that the suite had before, whose values are not known
	variables []secretVariable
}

type secretVariable struct {
	name, value string
	place       string // where the value was given, such as a flag or a header
}

func newSecrets(suiteText string, hide func(string) string) *Secrets {
	s := &Secrets{hide: hide}
	for _, mention := range variablePattern.FindAllStringSubmatch(suiteText, -1) {
		s.inSuite = append(s.inSuite, mention[2])
	}
	return s
}

// Remark says which variables the suite now needs. It is empty if the call had no secret.
func (s *Secrets) Remark() string {
	if len(s.variables) == 0 {
		return ""
	}
	var needed []string
	for _, variable := range s.variables {
		needed = append(needed, variable.name+" for "+variable.place)
	}
	return "Secrets were left out. Set these variables first: " + strings.Join(needed, ", ") + "."
}

// variableFor returns the text that stands for a secret. Its variable is named after place.
func (s *Secrets) variableFor(place, value string) string {
	for number := 1; ; number++ {
		name := variableName(place, number)
		if i := slices.IndexFunc(s.variables, func(v secretVariable) bool { return v.name == name }); i >= 0 {
			if s.variables[i].value == value {
				return "${" + name + "}"
			}
			continue
		}
		// An earlier step's variable is shared only if it is seen to have this value.
		if !slices.Contains(s.inSuite, name) || os.Getenv(name) == value {
			s.variables = append(s.variables, secretVariable{name: name, value: value, place: place})
			return "${" + name + "}"
		}
	}
}

var notInName = regexp.MustCompile(`\W+`)

// variableName is always named like a secret, since that is how a run knows to mask the value.
func variableName(place string, number int) string {
	name := strings.Trim(strings.ToUpper(notInName.ReplaceAllString(place, "_")), "_")
	if name == "" || name[0] <= '9' {
		name = "VALUE" + name
	}
	if number > 1 {
		name = fmt.Sprintf("%s_%d", name, number)
	}
	if !redact.IsSecretName(name) {
		name += "_SECRET"
	}
	return name
}

// inText replaces a secret, and writes any other text as it is to be read.
func (s *Secrets) inText(place, text string, hide func(string) string) string {
	if text != "" && (redact.IsSecretName(place) || hide(text) != text) {
		return s.variableFor(place, text)
	}
	return asLiteral(text)
}

// asLiteral keeps a text that looks like a variable from being read as one.
func asLiteral(text string) string { return variablePattern.ReplaceAllString(text, "$$$0") }

// inValue is inText for every string in a JSON value, which it changes.
func (s *Secrets) inValue(key string, value any) any {
	switch value := value.(type) {
	case string:
		return s.inText(cmp.Or(key, "value"), value, s.hide)
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			value[name] = s.inValue(name, value[name])
		}
	case []any:
		for i, item := range value {
			value[i] = s.inValue(key, item)
		}
	}
	return value
}

func (s *Secrets) inURL(address string) string { return s.inText("server URL", address, s.hide) }

// inTable is for a server's variables or headers. It goes by their look, since the call's own hide masks them all.
func (s *Secrets) inTable(table map[string]string) map[string]string {
	written := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if redact.HoldsKey(name, table[name]) {
			written[name] = s.variableFor(name, table[name])
		} else {
			written[name] = s.inText(name, table[name], redact.Text)
		}
	}
	return written
}

var (
	loneFlag = regexp.MustCompile(`^--?[\w-]+$`)
	// namedArg is --flag=VALUE, or NAME=VALUE as env and docker take it.
	namedArg = regexp.MustCompile(`(?s)^([\w-]+)=(.*)$`)
)

// inArgs replaces only the values of a command's flags, so that the flags stay.
func (s *Secrets) inArgs(args []string) []string {
	written := make([]string, len(args))
	flag := "" // the one that comes just before
	for i, arg := range args {
		written[i] = s.inArg(arg, flag, fmt.Sprint("argument ", i+1))
		flag = ""
		if loneFlag.MatchString(arg) && written[i] == arg {
			flag = arg
		}
	}
	return written
}

// inArg names a variable after the flag that comes before, if the argument can be its value, or else after its position.
func (s *Secrets) inArg(arg, flag, position string) string {
	isLongFlag := strings.HasPrefix(arg, "--")
	if redact.IsSecretName(flag) && !isLongFlag {
		return s.variableFor(flag, arg)
	}
	if name, value, ok := s.cutNamedSecret(arg); ok {
		return name + "=" + s.variableFor(name, value)
	}
	if isLongFlag || flag == "" {
		return s.inText(position, arg, s.hide)
	}
	return s.inText(flag, arg, s.hide)
}

// cutNamedSecret splits NAME=VALUE, if masking changes the value and leaves the name.
func (s *Secrets) cutNamedSecret(arg string) (name, value string, ok bool) {
	match := namedArg.FindStringSubmatch(arg)
	if match == nil || match[2] == "" {
		return "", "", false
	}
	name, value = match[1], match[2]
	masked := s.hide(arg)
	return name, value, masked != arg && strings.HasPrefix(masked, name+"=")
}
