package workbench

import (
	"slices"
	"strings"

	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig/jsonc"
	"mcpdesk/runtime/redact"
)

// Typed is a server as somebody has typed it in.
type Typed struct {
	// Server is a command line or a URL.
	Server string `json:"server"`
	// Extras has a variable or a header on each line.
	Extras string `json:"extras,omitempty"`
	// Folder is where the command starts.
	Folder string `json:"folder,omitempty"`
}

// SelectorOf reads what was typed.
func (s Service) SelectorOf(typed Typed) (selector Selector, err error) {
	selector.Spec = servers.SpecOf(typed.Server, typed.Extras)
	if !selector.Spec.HasTarget() {
		return selector, usage.Errorf("give a command or a URL")
	}
	if strings.TrimSpace(typed.Folder) != "" {
		selector.Folder, err = s.Home.ProjectFolder(typed.Folder)
	}
	return selector, err
}

const mostRecent = 10

func (s Service) recentFile() state.File { return s.Home.File("recent.json") }

// Recent lists the servers that were typed in lately, the last one first.
func (s Service) Recent() ([]Typed, error) {
	document, err := s.recentFile().Read()
	if err != nil {
		return nil, err
	}
	return s.recentIn(document)
}

func (s Service) recentIn(document *jsonc.Document) (recent []Typed, _ error) {
	if err := document.Get("servers").Decode(&recent); err != nil {
		return nil, s.recentFile().Fault(err)
	}
	return recent, nil
}

// KeepRecent stores no key. It leaves out a line of Extras that has one, and all of a server whose command or URL has one.
func (s Service) KeepRecent(typed Typed) error {
	if holdsKey(servers.SpecOf(typed.Server, "")) {
		return nil
	}
	var extras []string
	for line := range strings.Lines(typed.Extras) {
		if line = strings.TrimSpace(line); line != "" && !holdsKey(servers.SpecOf("", line)) {
			extras = append(extras, line)
		}
	}
	typed = Typed{Server: strings.TrimSpace(typed.Server), Extras: strings.Join(extras, "\n"), Folder: strings.TrimSpace(typed.Folder)}
	return s.recentFile().Update(func(document *jsonc.Document) (*jsonc.Document, error) {
		earlier, err := s.recentIn(document)
		if err != nil {
			return nil, err
		}
		earlier = slices.DeleteFunc(earlier, func(other Typed) bool { return other.Server == typed.Server && other.Folder == typed.Folder })
		recent := append([]Typed{typed}, earlier...)
		return document.Set(recent[:min(len(recent), mostRecent)], "servers")
	})
}

func holdsKey(spec servers.Spec) bool {
	isKey := func(separator string) func(string) bool {
		return func(line string) bool {
			name, value, _ := strings.Cut(line, separator)
			return redact.HoldsKey(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
	return slices.ContainsFunc(spec.Env, isKey("=")) || slices.ContainsFunc(spec.Headers, isKey(":")) ||
		redact.ArgsHoldKey(spec.Command) || redact.ArgsHoldKey([]string{spec.URL})
}
