package ideconfig

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var notInVariableName = regexp.MustCompile(`[^A-Z0-9]+`)

// variableName makes a valid name for an environment variable out of any words.
func variableName(words ...string) string {
	name := strings.ToUpper(strings.Join(words, "_"))
	name = notInVariableName.ReplaceAllString(name, "_")
	name = strings.Trim(name, "_")
	if name == "" || unicode.IsDigit(rune(name[0])) {
		return "MCP_" + name
	}
	return name
}

// headerHolderPrefix starts the name of the variable in which a `connect` entry keeps a header's value.
const headerHolderPrefix = "HEADER_"

// ThroughConnect turns a server with a URL into a command that runs `connect`. via is this program, and any
// arguments of via come last. A header's value goes in a variable, because other users can see arguments.
func (s Server) ThroughConnect(via Server) Server {
	through := Server{Name: s.Name, Command: via.Command, Args: []string{"connect", s.URL}, Env: map[string]string{}, Approved: s.Approved}
	if s.SSE {
		through.Args = append(through.Args, "--sse")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		value := s.Headers[name]
		if mentionsEnv(value) {
			value = mapVariablesIn(value, spellForConnect)
		} else {
			holder := variableName(headerHolderPrefix, name)
			through.Env[holder] = value
			value = "${" + holder + "}"
		}
		through.Args = append(through.Args, "--header", name+":"+value)
	}
	through.Args = append(through.Args, via.Args...)
	return through
}

// spellForConnect writes a variable of the environment as ${NAME}, the one form that `connect` fills in.
func spellForConnect(v variable) string {
	if v.isEnv() {
		return "${" + v.name + "}"
	}
	return v.text
}

// MovedTo is what to write over an entry so that it calls another URL or transport, by itself or through connect.
func (e Entry) MovedTo(url string, sse bool, via Server) Server {
	moved := Server{Name: e.Name, URL: url, SSE: sse}
	if _, isConnect := e.Upstream(); isConnect {
		line, _ := readConnectLine(e.Args)
		return moved.ThroughConnect(Server{Command: e.Command, Args: line.rest})
	}
	if e.File.Takes(moved) {
		return moved
	}
	moved.Headers = e.withNamedAsVariables().Headers
	through := moved.ThroughConnect(via)
	// An empty value removes the header from the entry. It has moved into the arguments.
	through.Headers = map[string]string{}
	for name := range e.Headers {
		through.Headers[name] = ""
	}
	return through
}

// RunsMCPDesk reports whether the command is named like this program.
func (s Server) RunsMCPDesk() bool { return strings.HasPrefix(ProgramName(s.Command), "mcpdesk") }

// HasLostMCPDesk reports whether the command is this program's full path, and nothing is there any more.
func (s Server) HasLostMCPDesk() bool {
	if !s.RunsMCPDesk() || !filepath.IsAbs(s.Command) {
		return false
	}
	_, err := os.Stat(s.Command)
	return errors.Is(err, fs.ErrNotExist)
}

// connectFlagsWithValue are those whose value may be the next argument.
var connectFlagsWithValue = []string{"--header", "--wait", "--home"}

// connectLine is the arguments of `connect`, which takes its flags on either side of the URL.
type connectLine struct {
	url            string
	sse            bool
	headers        []string // NAME:VALUE
	rest           []string // every argument but the word connect, the URL and --sse
	withoutHeaders []string // rest, without each --header
}

func readConnectLine(args []string) (line connectLine, isConnect bool) {
	var words []string
	for i := 0; i < len(args); i++ {
		flag, value, hasValue := strings.Cut(args[i], "=")
		switch {
		case !strings.HasPrefix(flag, "-"):
			words = append(words, args[i])
			continue
		case flag == "--sse":
			line.sse = value != "false"
			continue
		}
		start := len(line.rest)
		line.rest = append(line.rest, args[i])
		if !hasValue && slices.Contains(connectFlagsWithValue, flag) && i+1 < len(args) {
			i++
			value = args[i]
			line.rest = append(line.rest, value)
		}
		if flag == "--header" {
			line.headers = append(line.headers, value)
		} else {
			line.withoutHeaders = append(line.withoutHeaders, line.rest[start:]...)
		}
	}
	if len(words) < 2 || words[0] != "connect" {
		return connectLine{}, false
	}
	line.url = words[1]
	return line, true
}

// ConnectURL is the URL in the arguments of a `connect` entry, whatever its command is called. For any other it is empty.
func (s Server) ConnectURL() string {
	line, _ := readConnectLine(s.Args)
	return line.url
}

// Upstream is the server that a `connect` entry stands for.
func (s Server) Upstream() (upstream Server, isConnect bool) { return s.upstreamWith(s.Env) }

// Upstream also fills in the variables that `connect` inherits from the editor.
func (f Filled) Upstream() (upstream Server, isConnect bool) { return f.upstreamWith(f.Environment) }

func (s Server) upstreamWith(variables map[string]string) (upstream Server, isConnect bool) {
	line, isConnect := readConnectLine(s.Args)
	if !isConnect || !s.RunsMCPDesk() {
		return Server{}, false
	}
	fillIn := func(v variable) string {
		if value, isSet := variables[v.name]; isSet && strings.HasPrefix(v.text, "${") {
			return value
		}
		return v.text
	}
	upstream = Server{Name: s.Name, URL: line.url, SSE: line.sse, Headers: map[string]string{}}
	for _, header := range line.headers {
		name, value, _ := strings.Cut(header, ":")
		upstream.Headers[strings.TrimSpace(name)] = replaceVariables(strings.TrimSpace(value), fillIn)
	}
	return upstream, true
}

// VariableName makes a valid name for an environment variable out of any text.
func VariableName(text string) string { return variableName(text) }
