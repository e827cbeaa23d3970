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

	"mcpdesk/runtime/redact"
)

var notInVariableName = regexp.MustCompile(`[^A-Z0-9]+`)

func variableName(words ...string) string {
	name := strings.Trim(notInVariableName.ReplaceAllString(strings.ToUpper(strings.Join(words, "_")), "_"), "_")
	if name == "" || name[0] <= '9' {
		return "MCP_" + name
	}
	return name
}

// ThroughConnect is a server with a URL as a command: `connect`, of the program that via names.
// Any arguments of via come last. A header's value goes in a variable, as arguments are public.
func (s Server) ThroughConnect(via Server) Server {
	through := Server{Name: s.Name, Command: via.Command, Args: []string{"connect", s.URL}, Env: map[string]string{}, Approved: s.Approved}
	if s.SSE {
		through.Args = append(through.Args, "--sse")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		value := s.Headers[name]
		if mentionsEnv(value) {
			value = Entry{Server: Server{URL: value}}.mapVariables(func(v variable) string {
				if v.isEnv() {
					return "${" + v.name + "}"
				}
				return v.text
			}).URL
		} else {
			holder := variableName("HEADER", name)
			through.Env[holder], value = value, "${"+holder+"}"
		}
		through.Args = append(through.Args, "--header", name+":"+value)
	}
	through.Args = append(through.Args, via.Args...)
	return through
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
	url     string
	sse     bool
	headers []string // NAME:VALUE
	rest    []string // every argument but the word connect, the URL and --sse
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
		line.rest = append(line.rest, args[i])
		if !hasValue && slices.Contains(connectFlagsWithValue, flag) && i+1 < len(args) {
			i++
			value = args[i]
			line.rest = append(line.rest, value)
		}
		if flag == "--header" {
			line.headers = append(line.headers, value)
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
	upstream = Server{Name: s.Name, URL: line.url, SSE: line.sse, Headers: map[string]string{}}
	for _, header := range line.headers {
		name, value, _ := strings.Cut(header, ":")
		upstream.Headers[strings.TrimSpace(name)] = redact.VariablePattern.ReplaceAllStringFunc(strings.TrimSpace(value), func(text string) string {
			if value, isSet := variables[parseVariable(text).name]; isSet && strings.HasPrefix(text, "${") {
				return value
			}
			return text
		})
	}
	return upstream, true
}
