package cost

import (
	"cmp"
	"slices"

	"mcpdesk/app/servers"
	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// Note goes with every figure that is shown.
const Note = "Tokens are an estimate, and an upper bound: some editors load a tool's definition only when it is needed."

// Report holds nothing secret.
type Report struct {
	// OK is false if a server that was named could not be counted in any editor.
	OK   bool   `json:"ok"`
	Note string `json:"note"`
	// Servers has the costliest first.
	Servers []Server `json:"servers"`
	// Editors count all of their servers, also those that were not named, as far as they are remembered.
	Editors    []Editor  `json:"editors"`
	NotCounted []Omitted `json:"not_counted"`
}

// Server is a server in the editors that get the same tools from it.
type Server struct {
	Name string `json:"name"`
	// Editors are ids.
	Editors []string `json:"editors"`
	// Fresh says that it was launched for this report. Otherwise its tools are as they were last listed.
	Fresh bool `json:"fresh"`
	// Tokens leaves out the tools that are hidden.
	Tokens int `json:"tokens"`
	// Tools has the costliest first.
	Tools []Tool `json:"tools"`
}

// Tool is one tool's share.
type Tool struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
	Hidden bool   `json:"hidden"`
}

// Offered is the number of tools that are not hidden.
func (s Server) Offered() (count int) {
	for _, tool := range s.Tools {
		if !tool.Hidden {
			count++
		}
	}
	return count
}

// Editor adds up the servers that are on in an editor.
type Editor struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	toolbook.Total
	// Servers are those in the total, and Uncounted those whose tools are not known.
	Servers   int `json:"servers"`
	Uncounted int `json:"uncounted"`
	// Cap is the most tools that it takes, or 0. Warning says that they are more.
	Cap     int    `json:"cap,omitempty"`
	Warning string `json:"warning,omitempty"`
}

// Omitted is a server that is not in the figures.
type Omitted struct {
	Name    string   `json:"name"`
	Editors []string `json:"editors"`
	Reason  string   `json:"reason"`
}

func reportOf(all []servers.Server, items []*item, names []string) Report {
	report := Report{OK: true, Note: Note, Servers: []Server{}, Editors: totalsOf(items), NotCounted: []Omitted{}}
	for _, each := range items {
		switch {
		case len(names) > 0 && !slices.Contains(names, each.entry.Name):
		case each.isKnown:
			report.add(each)
		default:
			report.omit(each.entry, each.reason)
		}
	}
	for _, name := range names {
		named, _ := servers.Named(all, name) // the request has been checked
		if !slices.ContainsFunc(named.Entries, func(entry ideconfig.Entry) bool { return !entry.Disabled }) {
			for _, entry := range named.Entries {
				report.omit(entry, "It is switched off, and so costs nothing.")
			}
		} else if !slices.ContainsFunc(report.Servers, func(server Server) bool { return server.Name == name }) {
			report.OK = false
		}
	}
	slices.SortStableFunc(report.Servers, func(a, b Server) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return report
}

func (r *Report) add(counted *item) {
	entry := counted.entry
	server := Server{Name: entry.Name, Fresh: counted.isFresh, Tokens: toolbook.TotalOf(counted.tools, entry.Options).Tokens, Tools: []Tool{}}
	for _, tool := range counted.tools {
		server.Tools = append(server.Tools, Tool{Name: tool.Name, Tokens: tool.Tokens, Hidden: !entry.Offers(tool.Name)})
	}
	slices.SortStableFunc(server.Tools, func(a, b Tool) int { return cmp.Compare(b.Tokens, a.Tokens) })

	at := slices.IndexFunc(r.Servers, func(other Server) bool {
		return other.Name == server.Name && other.Fresh == server.Fresh && slices.Equal(other.Tools, server.Tools)
	})
	if at < 0 {
		at = len(r.Servers)
		r.Servers = append(r.Servers, server)
	}
	r.Servers[at].Editors = append(r.Servers[at].Editors, entry.File.Editor.ID)
}

func (r *Report) omit(entry ideconfig.Entry, reason string) {
	at := slices.IndexFunc(r.NotCounted, func(other Omitted) bool { return other.Name == entry.Name && other.Reason == reason })
	if at < 0 {
		at = len(r.NotCounted)
		r.NotCounted = append(r.NotCounted, Omitted{Name: entry.Name, Reason: reason})
	}
	r.NotCounted[at].Editors = append(r.NotCounted[at].Editors, entry.File.Editor.ID)
}

func totalsOf(items []*item) []Editor {
	totals := []Editor{}
	for _, editor := range editors.All {
		if total := totalIn(editor, items); total.Servers+total.Uncounted > 0 {
			totals = append(totals, total)
		}
	}
	return totals
}

func totalIn(editor *editors.Editor, items []*item) Editor {
	total := Editor{ID: editor.ID, Name: editor.Name, Cap: editor.Limits.Tools}
	for _, each := range items {
		switch {
		case each.entry.File.Editor != editor:
		case each.isKnown:
			total.Servers++
			total.Total = total.Plus(toolbook.TotalOf(each.tools, each.entry.Options))
		default:
			total.Uncounted++
		}
	}
	if warning := diagnose.CheckToolTotal(editor, total.Tools); warning != nil {
		total.Warning = warning.Detail
	}
	return total
}
