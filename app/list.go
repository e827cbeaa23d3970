package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// ServerList is every server in every editor's files.
type ServerList struct {
	Servers []ListedServer `json:"servers"`
	// Problems are the files that an editor cannot use.
	Problems []FileProblem `json:"problems,omitempty"`
}

// Whereabouts is a file of an editor.
type Whereabouts struct {
	Editor     string `json:"editor"`
	EditorName string `json:"editor_name"`
	Level      string `json:"level"` // user, project or local
	Path       string `json:"path"`
}

// ListedServer is an entry, with nothing secret in it.
type ListedServer struct {
	Name string `json:"name"`
	Whereabouts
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
	Whereabouts
	Problem string `json:"problem"`
}

// List reads the files of the scope's editors, with those of its project or else the chosen one. It launches nothing.
func (a *App) List(scope Scope) (ServerList, error) {
	named, editorErr := editorsByID(scope.Editors)
	project, projectErr := a.projectOrChosen(scope.Project)
	list := a.serversIn(a.readConfigs(project), project)
	isUnwanted := func(at Whereabouts) bool {
		return len(named) > 0 && !slices.ContainsFunc(named, func(editor *editors.Editor) bool { return editor.ID == at.Editor })
	}
	list.Servers = slices.DeleteFunc(list.Servers, func(server ListedServer) bool { return isUnwanted(server.Whereabouts) })
	list.Problems = slices.DeleteFunc(list.Problems, func(problem FileProblem) bool { return isUnwanted(problem.Whereabouts) })
	return list, cmp.Or(editorErr, projectErr)
}

func (a *App) serversIn(configs []ideconfig.Config, project string) ServerList {
	list := ServerList{Servers: []ListedServer{}}
	for _, editor := range editors.All {
		first, read := len(list.Servers), map[string]bool{}
		for _, config := range configs {
			if config.File.Editor != editor {
				continue
			}
			if problem := fileProblem(config); problem != "" {
				list.Problems = append(list.Problems, FileProblem{whereabouts(config.File), problem})
			}
			for _, entry := range config.Entries {
				list.Servers, read[entry.Name] = append(list.Servers, listed(entry, "")), true
			}
			for _, entry := range config.Misplaced {
				list.Servers = append(list.Servers, listed(entry, fmt.Sprintf("it is under %q, which %s does not read", entry.File.Root(), editor.Name)))
			}
			for _, entry := range config.Overwritten {
				problem := fmt.Sprintf("it is in an earlier %q, and %s reads only the last", entry.File.Root(), editor.Name)
				list.Servers = append(list.Servers, listed(entry, problem))
			}
		}
		for _, file := range a.host.FormerFiles(editor, project) {
			for _, entry := range a.configs.Read(file).Entries {
				if !read[entry.Name] {
					list.Servers = append(list.Servers, listed(entry, "it is in a file that "+editor.Name+" does not read"))
				}
			}
		}
		slices.SortStableFunc(list.Servers[first:], func(a, b ListedServer) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	}
	return list
}

// fileProblem is empty for a file that its editor can use.
func fileProblem(config ideconfig.Config) string {
	if config.Err != nil {
		return config.Err.Error()
	}
	if config.Rejected != nil {
		return config.File.Editor.Name + " rejects " + config.File.Path + ": " + config.Rejected.Error() + "."
	}
	return ""
}

func whereabouts(file ideconfig.File) Whereabouts {
	return Whereabouts{Editor: file.Editor.ID, EditorName: file.Editor.Name, Level: file.Level(), Path: file.Path}
}

func listed(entry ideconfig.Entry, problem string) ListedServer {
	server := ListedServer{
		Name: entry.Name, Whereabouts: whereabouts(entry.File), Target: entry.Summary(), Disabled: entry.Disabled,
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

// entryOf finds a listed server again, in the chosen project.
func (a *App) entryOf(server ListedServer) (ideconfig.Entry, error) {
	editor, err := ideconfig.EditorByID(server.Editor)
	if err != nil {
		return ideconfig.Entry{}, err
	}
	project, _ := a.projectOrChosen("") // nothing typed, nothing wrong
	configs := a.configs.Configs(a.host, editor, project)
	for _, file := range a.host.FormerFiles(editor, project) {
		configs = append(configs, a.configs.Read(file))
	}
	for _, config := range configs {
		for _, entry := range slices.Concat(config.Entries, config.Misplaced, config.Overwritten) {
			if entry.Name == server.Name && whereabouts(config.File) == server.Whereabouts {
				return entry, nil
			}
		}
	}
	return ideconfig.Entry{}, fmt.Errorf("%s no longer has %q", server.Path, server.Name)
}

// PlanRemoveListed plans to remove one listed server, from its own file alone.
func (a *App) PlanRemoveListed(server ListedServer) (*Edit, error) {
	entry, err := a.entryOf(server)
	if err != nil {
		return nil, err
	}
	edit := a.newEdit("unregister")
	a.remove(edit, entry.File, entry.Name, func(*ideconfig.Entry) bool { return false })
	return edit, nil
}

// PlanCopyListed plans one listed server's entry in the other editors, at its own level.
func (a *App) PlanCopyListed(ctx context.Context, server ListedServer) (*Edit, error) {
	entry, err := a.entryOf(server)
	if err = cmp.Or(err, checkHasTarget(entry)); err != nil {
		return nil, err
	}
	return a.planEntries(ctx, []ideconfig.Entry{entry}, Scope{Project: entry.File.Project})
}
