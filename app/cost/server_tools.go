package cost

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/toolbook"
	"mcpdesk/ideconfig"
)

// ServerTools is what a server's page shows of its tools. It holds nothing secret.
type ServerTools struct {
	// Since is when the tools were first listed as they are. It is zero if they never were.
	Since time.Time
	// Tools are those of all its editors, sorted by name. A removed one stays until that is accepted.
	Tools []ServerTool
	// Changes are all that wait to be accepted.
	Changes []toolbook.Change
}

// Offered adds up the tools that some editor gets.
func (s ServerTools) Offered() (total toolbook.Total) {
	for _, tool := range s.Tools {
		if !tool.HiddenEverywhere && !tool.isRemoved() {
			total = total.Plus(toolbook.Total{Tools: 1, Tokens: tool.Tokens})
		}
	}
	return total
}

// ServerTool is one of them.
type ServerTool struct {
	toolbook.Tool
	// HiddenIn are the ids of the editors whose entry does not offer it.
	HiddenIn         []string
	HiddenEverywhere bool
	// Changes wait to be accepted. There are several only if editors saw different ones.
	Changes []toolbook.Change
}

// isRemoved is for a tool that no list has, and that only its change names.
func (t ServerTool) isRemoved() bool { return t.Tokens == 0 }

// ToolsOf gives what is remembered of a server's tools. It launches nothing.
func (s Service) ToolsOf(scope edits.Scope, name string) (ServerTools, error) {
	all, _, err := s.read(scope)
	if err != nil {
		return ServerTools{}, err
	}
	server, err := servers.Named(all, name)
	if err != nil {
		return ServerTools{}, err
	}
	return serverToolsOf(server, s.Toolbook.Recall(server.Name)), nil
}

// RefreshTools is ToolsOf after a launch of each of the server's different entries. If it is off everywhere, one is launched all the same.
// It fails only if none of them answers.
func (s Service) RefreshTools(ctx context.Context, scope edits.Scope, name string) (ServerTools, error) {
	all, project, err := s.read(scope)
	if err != nil {
		return ServerTools{}, err
	}
	server, err := servers.Named(all, name)
	if err != nil {
		return ServerTools{}, err
	}
	items := s.itemsOf(ctx, []servers.Server{server}, project)
	if len(items) == 0 {
		items = []*item{s.itemOf(ctx, s.Home.NewShell(ctx).Host, server.Preferred(), project)}
	}
	s.launch(ctx, slices.DeleteFunc(slices.Clone(items), func(each *item) bool { return each.reason != "" }))
	if !slices.ContainsFunc(items, func(each *item) bool { return each.isFresh }) {
		return ServerTools{}, cmp.Or(ctx.Err(), errors.New(items[0].reason))
	}
	return serverToolsOf(server, s.Toolbook.Recall(server.Name)), nil
}

func serverToolsOf(server servers.Server, remembered toolbook.Record) (shown ServerTools) {
	byName := map[string]ServerTool{}
	for _, entry := range server.Entries {
		list, _ := remembered.ListOf(entry, server.Entries)
		if list.Since.After(shown.Since) {
			shown.Since = list.Since
		}
		for _, tool := range list.Tools {
			if _, isListed := byName[tool.Name]; !isListed {
				byName[tool.Name] = ServerTool{Tool: tool}
			}
		}
	}
	for _, change := range remembered.Changes {
		tool := byName[change.Tool]
		tool.Name = change.Tool
		tool.Changes = append(tool.Changes, change)
		byName[change.Tool] = tool
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		tool := byName[name]
		tool.HiddenIn = editorsThatHide(server, name)
		tool.HiddenEverywhere = !slices.ContainsFunc(server.Entries, func(entry ideconfig.Entry) bool { return entry.Offers(name) })
		shown.Tools = append(shown.Tools, tool)
	}
	shown.Changes = remembered.Changes
	return shown
}

func editorsThatHide(server servers.Server, tool string) (ids []string) {
	for editor, entries := range server.ByEditor() {
		if !slices.ContainsFunc(entries, func(entry ideconfig.Entry) bool { return entry.Offers(tool) }) {
			ids = append(ids, editor.ID)
		}
	}
	return ids
}
