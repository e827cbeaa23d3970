package diagnose

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	runner "mcpdesk/runtime"
)

var variablePattern = regexp.MustCompile(`\$\{[^}]*\}`)

// launch is an entry with its variables filled in, as its editor would start or call it.
type launch struct {
	probe.Target
	unknown string   // the first thing that we cannot fill in
	secrets []string // values that a report must not repeat
}

func (r *run) launchOf(entry ideconfig.Entry) (l launch) {
	folder := cmp.Or(entry.File.Project, r.Project)
	secret := func(value string) string {
		l.secrets = append(l.secrets, value, strings.TrimPrefix(value, "Bearer "))
		return value
	}
	expand := func(text string) string {
		return variablePattern.ReplaceAllStringFunc(text, func(variable string) string {
			switch name, isEnv := strings.CutPrefix(variable[2:len(variable)-1], "env:"); {
			case isEnv:
				return secret(os.Getenv(name))
			case name == "userHome":
				return r.Host.Home
			case name == "workspaceFolder" && folder != "":
				return folder
			}
			l.unknown = cmp.Or(l.unknown, variable)
			return variable
		})
	}

	if entry.Command == "" {
		l.Target = probe.Target{URL: expand(entry.URL), SSE: entry.Type == "sse", Headers: map[string]string{}}
		for name, value := range entry.Headers {
			l.Headers[name] = secret(expand(value))
		}
		return l
	}
	if entry.EnvFile != "" {
		l.unknown = "an envFile"
	}
	l.Target = probe.Target{Command: expand(entry.Command), Env: runner.PlainEnvironment(), Dir: expand(entry.Cwd)}
	if !filepath.IsAbs(l.Dir) {
		l.Dir = filepath.Join(cmp.Or(folder, r.Host.Home), l.Dir)
	}
	for _, arg := range entry.Args {
		l.Args = append(l.Args, expand(arg))
	}
	for name, value := range entry.Env {
		l.Env = append(l.Env, name+"="+secret(expand(value)))
	}
	return l
}

// failed is a finding in which the server's own words cannot give the entry's secrets away.
func (l launch) failed(err error) Check {
	const shortestSecret = 6 // shorter values, such as "1" or "debug", would riddle the text
	check := failed(err)
	for _, secret := range l.secrets {
		if len(secret) >= shortestSecret {
			check.Detail = strings.ReplaceAll(check.Detail, secret, "***")
		}
	}
	return check
}
