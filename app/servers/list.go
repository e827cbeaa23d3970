package servers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// List is every server in every editor's files.
type List struct {
	Servers []Listed `json:"servers"`
	// Problems are the files that an editor cannot use.
	Problems []FileProblem `json:"problems,omitempty"`
}

// Location is a file of an editor.
type Location struct {
	Editor     string `json:"editor"`
	EditorName string `json:"editor_name"`
	Level      string `json:"level"` // user, project or local
	Path       string `json:"path"`
}

// Listed is an entry, with nothing secret in it.
type Listed struct {
	Name string `json:"name"`
	Location
	Transport string `json:"transport,omitempty"`
	// Target is its command line or URL.
	Target string `json:"target,omitempty"`
	// Env and Headers are names only.
	Env      []string `json:"env,omitempty"`
	Headers  []string `json:"headers,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
	// Problem is what shows from the file alone.
	Problem string `json:"problem,omitempty"`
}

// FileProblem says why an editor gets no server from a file.
type FileProblem struct {
	Location
	Problem string `json:"problem"`
}

// List reads the files of the scope's editors, with those of its project or else the chosen one. It launches nothing.
func (s Service) List(scope edits.Scope) (List, error) {
	configs, project, err := s.Files.InScope(scope, s.Settings)
	list := List{Servers: []Listed{}}
	byEditor := map[*editors.Editor][]ideconfig.Config{}
	for _, config := range s.Files.WithParked(configs) {
		byEditor[config.File.Editor] = append(byEditor[config.File.Editor], config)
		if problem := edits.FileProblem(config); problem != "" {
			list.Problems = append(list.Problems, FileProblem{locationOf(config.File), problem})
		}
	}
	for _, editor := range editors.All {
		if own, isWanted := byEditor[editor]; isWanted {
			list.Servers = append(list.Servers, listEditor(editor, own, s.Files.Former(editor, project))...)
		}
	}
	return list, err
}

// listEditor sorts one editor's entries by name. It includes those that the editor does not see, and says why.
func listEditor(editor *editors.Editor, configs, former []ideconfig.Config) (all []Listed) {
	isSeen := map[string]bool{}
	for _, config := range configs {
		for _, entry := range config.Entries {
			all = append(all, listed(entry, ""))
			isSeen[entry.Name] = true
		}
		for _, entry := range config.Misplaced {
			all = append(all, listed(entry, fmt.Sprintf("it is under %q, which %s does not read", entry.File.Root(), editor.Name)))
		}
		for _, entry := range config.Overwritten {
			all = append(all, listed(entry, fmt.Sprintf("it is in an earlier %q, and %s reads only the last", entry.File.Root(), editor.Name)))
		}
	}
	for _, config := range former {
		for _, entry := range config.Entries {
			if !isSeen[entry.Name] {
				all = append(all, listed(entry, "it is in a file that "+editor.Name+" does not read"))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Listed) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return all
}

func locationOf(file ideconfig.File) Location {
	return Location{Editor: file.Editor.ID, EditorName: file.Editor.Name, Level: file.Level(), Path: file.Path}
}

func listed(entry ideconfig.Entry, problem string) Listed {
	server := Listed{
		Name: entry.Name, Location: locationOf(entry.File), Target: entry.Summary(), Disabled: entry.Disabled,
		Env: slices.Sorted(maps.Keys(entry.Env)), Headers: slices.Sorted(maps.Keys(entry.Headers)),
		Problem: cmp.Or(problem, entry.WrongDialect(), entry.Ignored()),
	}
	if server.Target != "" {
		server.Transport = entry.Transport()
	} else if entry.FromExtension {
		server.Transport = "extension"
	}
	if entry.Fault != nil && !entry.IsPart {
		server.Problem = entry.Fault.Error()
	}
	return server
}
