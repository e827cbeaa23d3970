package ideconfig

import (
	"path/filepath"
	"slices"
	"strings"
)

// wrapperLine is the arguments of a wrapper.
type wrapperLine struct {
	Wrapper
	hasServer bool
	command   []string // after --

	url, urlFrom, bearerFrom string
	headersFrom              []string // NAME=VARIABLE
	sse, triesSSE            bool
}

var wrapperFlagsWithValue = []string{
	"--server", "--editor", "--hide", "--keys", "--header-from", "--bearer-from", "--url-from", "--header", "--wait", "--home",
}

// readWrapperLine takes `connect` for a wrapper only if it names a server. Without that it is a server in its own right.
func readWrapperLine(outer Server) (line wrapperLine, isWrapper bool) {
	if len(outer.Args) == 0 || outer.Args[0] != "wrap" && outer.Args[0] != "connect" {
		return wrapperLine{}, false
	}
	line.Wrapper = Wrapper{Program: outer.Command, Records: true}
	for rest := outer.Args[1:]; len(rest) > 0; {
		if rest[0] == "--" {
			line.command = rest[1:]
			break
		}
		flag, value, isJoined := strings.Cut(rest[0], "=")
		length := 1
		if !isJoined && len(rest) > 1 && slices.Contains(wrapperFlagsWithValue, flag) {
			value, length = rest[1], 2
		}
		line.take(flag, value, rest[:length])
		rest = rest[length:]
	}
	if outer.Args[0] == "wrap" {
		return line, len(line.command) > 0
	}
	return line, line.hasServer && len(line.command) == 0 && (line.url != "" || hasKey(outer.Env, line.urlFrom))
}

func (l *wrapperLine) take(flag, value string, words []string) {
	switch flag {
	case "--server":
		l.hasServer = true
	case "--editor":
		l.Editors = strings.Split(value, ",")
	case "--no-record":
		l.Records = false
	case "--hide":
		l.Hidden = append(l.Hidden, value)
	case "--keys":
		l.Keys = value
	case "--header-from":
		l.headersFrom = append(l.headersFrom, value)
	case "--bearer-from":
		l.bearerFrom = value
	case "--url-from":
		l.urlFrom = value
	case "--sign-in":
		l.SignsIn = true
	case "--sse":
		l.sse = true
	case "--try-sse":
		l.triesSSE = true
	default:
		if strings.HasPrefix(flag, "-") {
			l.Flags = append(l.Flags, words...)
		} else {
			l.url = words[0]
		}
	}
}

// seenThrough is the entry as it would be without its wrapper. One that its editor would not understand is left as it is.
func (e Entry) seenThrough() Entry {
	line, isWrapper := readWrapperLine(e.Server)
	if !isWrapper || !e.mayRunWrapper(line) || e.WrongDialect() != "" {
		return e
	}
	e.Wrapper = line.Wrapper
	e.HiddenTools = slices.Concat(e.HiddenTools, line.Hidden)
	if len(line.command) > 0 {
		e.Command, e.Args = line.command[0], line.command[1:]
		return e
	}
	return e.asURL(line)
}

// mayRunWrapper keeps a project from passing its own program off as the server that it names after --.
// In the user's own file the arguments are proof enough, as they may have renamed MCP Desk.
func (e Entry) mayRunWrapper(line wrapperLine) bool {
	if e.File.Project == "" && e.File.Editor != nil {
		return e.RunsMCPDesk() || line.hasServer && len(line.Editors) > 0
	}
	inProject, err := filepath.Rel(e.File.Project, e.Command)
	isOutsideProject := filepath.IsAbs(e.Command) && (err != nil || !filepath.IsLocal(inProject))
	return e.RunsMCPDesk() && (isOutsideProject || e.Command == "mcpdesk")
}

// asURL is the reverse of around, for a server with a URL.
func (e Entry) asURL(line wrapperLine) Entry {
	dialect, holders := e.File.Dialect(), e.Env
	e.Command, e.Args, e.Env, e.Headers = "", nil, cloned(holders), map[string]string{}
	e.URL, e.SSE = line.url, line.sse
	e.urlKey = urlKeyFor(e.Server, dialect)
	if line.urlFrom != "" {
		e.URL = holders[line.urlFrom]
		delete(e.Env, line.urlFrom)
	}
	e.named = namedVariables{bearer: line.bearerFrom, headers: map[string]string{}}
	for _, assignment := range line.headersFrom {
		header, holder, _ := strings.Cut(assignment, "=")
		if value, isOwn := holders[holder]; isOwn {
			e.Headers[header] = value
			delete(e.Env, holder)
		} else if dialect.Variables.Named {
			e.named.headers[header] = holder
		}
	}
	e.Type = typeOf(e.Server, dialect)
	if line.triesSSE && !dialect.TriesSSE {
		e.Type = "" // only then does such an editor try both
	}
	return e
}
