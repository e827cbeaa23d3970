package toolbook

import (
	"maps"
	"slices"
	"time"

	"mcpdesk/ideconfig"
)

// Record is what is remembered of one server. Its secrets are masked.
type Record struct {
	// Lists has the latest first. One with tools that only MCP Desk's own client gets comes last, as no editor pays for those.
	Lists []List
	// Changes are those that wait to be accepted, in any editor.
	Changes []Change
}

// ToolNames has those of every list.
func (r Record) ToolNames() (names []string) {
	for _, list := range r.Lists {
		for _, tool := range list.Tools {
			names = append(names, tool.Name)
		}
	}
	return names
}

// List is the tools as one editor's entry last gave them.
type List struct {
	Editor string
	// Since is when they were first listed as they are.
	Since time.Time
	// Tools are sorted by name.
	Tools []Tool

	source *view // without its tools
}

// Tool is one of a server's tools. Tokens is an estimate.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Tokens      int    `json:"tokens"`
}

// Total is what some tools come to.
type Total struct {
	Tools  int `json:"tools"`
	Tokens int `json:"tokens"`
}

// Plus adds two totals.
func (t Total) Plus(other Total) Total {
	return Total{Tools: t.Tools + other.Tools, Tokens: t.Tokens + other.Tokens}
}

// TotalOf counts the tools that an entry with these options offers.
func TotalOf(tools []Tool, options ideconfig.Options) (total Total) {
	for _, tool := range tools {
		if options.Offers(tool.Name) {
			total = total.Plus(Total{Tools: 1, Tokens: tool.Tokens})
		}
	}
	return total
}

func (p *page) record() (record Record) {
	live := p.liveViews()
	var onlyOurs []List
	for _, each := range live {
		source := &view{Launch: each.Launch, Variables: each.Variables}
		list := List{Editor: each.Editor, Since: each.Since, Tools: p.toolsOf(each), source: source}
		if slices.ContainsFunc(live, each.onlyAddsTo) {
			onlyOurs = append(onlyOurs, list)
		} else {
			record.Lists = append(record.Lists, list)
		}
	}
	record.Lists = append(record.Lists, onlyOurs...)
	record.Changes = p.changesIn(live)
	return record
}

func (p *page) toolsOf(listed *view) []Tool {
	tools := make([]Tool, 0, len(listed.Current))
	for _, name := range slices.Sorted(maps.Keys(listed.Current)) {
		stored := p.Definitions[listed.Current[name]]
		tools = append(tools, Tool{Name: stored.Name, Description: stored.Description, Tokens: stored.Tokens})
	}
	return tools
}

// ListOf is the last list of the entry's editor, or else that of a namesake which is written the same way.
// It fills no entry in, and so is cheap.
func (r Record) ListOf(entry ideconfig.Entry, namesakes []ideconfig.Entry) (_ List, found bool) {
	if own, found := r.listIn(entry.File.Editor.ID); found {
		return own, true
	}
	for _, other := range namesakes {
		if list, found := r.listIn(other.File.Editor.ID); found && isWrittenAlike(entry, other) {
			return list, true
		}
	}
	return List{}, false
}

func (r Record) listIn(editor string) (_ List, found bool) {
	at := slices.IndexFunc(r.Lists, func(list List) bool { return list.Editor == editor })
	if at < 0 {
		return List{}, false
	}
	return r.Lists[at], true
}

func isWrittenAlike(a, b ideconfig.Entry) bool {
	first, second := a.Connection(), b.Connection()
	return first.Command == second.Command && first.URL == second.URL && slices.Equal(first.Args, second.Args) &&
		maps.Equal(first.Env, second.Env) && maps.Equal(first.Headers, second.Headers)
}

// ListLike is the last list that came from the listing's launch, for its own editor if there is one.
func (r Record) ListLike(listing Listing) (like List, found bool) {
	wanted := viewOf(listing)
	for _, list := range r.Lists {
		switch {
		case !list.source.hasServerOf(wanted):
		case list.Editor == listing.Editor:
			return list, true
		case !found:
			like, found = list, true
		}
	}
	return like, found
}

// ChangesFor lists the changes that reach the model through an entry: those that its editor saw, in tools that it offers.
func (r Record) ChangesFor(entry ideconfig.Entry) (changes []Change) {
	for _, change := range r.Changes {
		if slices.Contains(change.Editors, entry.File.Editor.ID) && entry.Offers(change.Tool) {
			changes = append(changes, change)
		}
	}
	return changes
}

// IsSameLaunch reports whether two listings come from the same command or URL, with the same variables.
func (l Listing) IsSameLaunch(other Listing) bool {
	return slices.Equal(l.Launch, other.Launch) && maps.Equal(l.Variables, other.Variables)
}
