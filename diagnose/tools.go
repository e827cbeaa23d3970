package diagnose

import (
	"fmt"
	"regexp"
	"sync"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/client"
)

var (
	protocolName = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)
	plainName    = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
)

// judgeTools holds the tools against the entry's editor. With none, it warns of what any editor would not take.
func judgeTools(entry ideconfig.Entry, tools []client.Tool) Check {
	check := answered(entry, tools)
	editor := entry.File.Editor
	if editor == nil {
		if fault := toolFault(&editors.Editor{Name: "An editor"}, entry, tools); fault != nil {
			return *fault
		}
		for _, editor := range editors.All {
			if fault := toolFault(editor, entry, tools); fault != nil {
				return Warned(fault.Cause, fault.Detail, fault.Next)
			}
		}
		return check
	}
	if fault := toolFault(editor, entry, tools); fault != nil {
		return *fault
	}
	check.Next = editor.NextStep
	return check
}

func answered(entry ideconfig.Entry, tools []client.Tool) Check {
	return Passed("It answered over %s, with %s.", entry.Transport(), Counted(len(tools), "tool"))
}

// toolFault is the gravest thing that the editor finds in the tools, or nil.
func toolFault(editor *editors.Editor, entry ideconfig.Entry, tools []client.Tool) (gravest *Check) {
	for _, fault := range []*Check{
		inputFault(editor, tools), alternativesFault(editor, tools), outputFault(editor, tools),
		countFault(editor, offeredBy(entry, tools)), namesFault(editor, entry.Name, tools),
	} {
		if fault != nil && (gravest == nil || fault.Status == Fail && gravest.Status != Fail) {
			gravest = fault
		}
	}
	return gravest
}

func countFault(editor *editors.Editor, tools []client.Tool) *Check {
	most := editor.Limits.Tools
	if most == 0 || len(tools) <= most {
		return nil
	}
	const next = "Make the server offer fewer, or switch some off in the editor."
	if editor.Limits.GroupsTools {
		detail := fmt.Sprintf("It has %d tools. %s puts more than %d in groups that the model must open first.", len(tools), editor.Name, most)
		return new(Warned(causeTooManyTools, detail, next))
	}
	return new(Failed(causeTooManyTools, fmt.Sprintf("%s takes %d tools, and the server has %d.", editor.Name, most, len(tools)), next))
}

func namesFault(editor *editors.Editor, server string, tools []client.Tool) *Check {
	seen := map[string]bool{}
	for _, tool := range tools {
		fault := nameFault(tool.Name, server, editor.Limits)
		switch {
		case fault != "" && editor.Limits.Renames && tool.Name != "":
			detail := fmt.Sprintf("%s renames the tool %.80q, as %s.", editor.Name, tool.Name, fault)
			return new(Warned(causeBadToolName, detail, "Rename it in the server: other editors refuse it."))
		case fault != "":
			detail := fmt.Sprintf("%s would refuse the tool %.80q, as %s.", editor.Name, tool.Name, fault)
			return new(Failed(causeBadToolName, detail, "Give it a short name of letters, digits and _, and the server a short one too."))
		case seen[tool.Name]:
			return new(Failed(causeBadToolName, fmt.Sprintf("Two tools are named %.80q.", tool.Name), "Give each its own name."))
		}
		seen[tool.Name] = true
	}
	return nil
}

func nameFault(name, server string, limits editors.Limits) string {
	switch {
	case len(name) > 128 || !protocolName.MatchString(name):
		return "a name must be 1 to 128 letters, digits, dots, _ or -"
	case limits.PlainNames && !plainName.MatchString(name):
		return "its name has a dot"
	case limits.NameLength > 0 && len(name) > limits.NameLength:
		return fmt.Sprintf("its name has more than %d characters", limits.NameLength)
	case limits.NameWithServer > 0 && len(server)+len(name) > limits.NameWithServer:
		return fmt.Sprintf("its name and the server's have more than %d characters together", limits.NameWithServer)
	}
	return ""
}

// toolTotals is for the limits that count all of an editor's servers together.
type toolTotals struct {
	mu     sync.Mutex
	counts map[serverInEditor]int
}

type serverInEditor struct {
	editor *editors.Editor
	name   string
}

func (t *toolTotals) add(entry ideconfig.Entry, tools int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[serverInEditor]int{}
	}
	t.counts[serverInEditor{entry.File.Editor, entry.Name}] = tools
}

// report is called once every server has been counted.
func (t *toolTotals) report(section *Section) {
	totals := map[*editors.Editor]int{}
	for server, count := range t.counts {
		totals[server.editor] += count
	}
	for _, editor := range editors.All {
		if check := CheckToolTotal(editor, totals[editor]); check != nil {
			section.Report(Subject{ID: "tool-total", Title: "Tools in all", File: &ideconfig.File{Editor: editor}}, *check)
		}
	}
}

// CheckToolTotal warns if all of an editor's servers together offer more tools than it takes. Otherwise it is nil.
func CheckToolTotal(editor *editors.Editor, total int) *Check {
	most := editor.Limits.Tools
	if most == 0 || total <= most {
		return nil
	}
	detail := fmt.Sprintf("%s's servers have %d tools together, and it takes %d.", editor.Name, total, most)
	if editor.Limits.GroupsTools {
		detail += " Past that, it puts them in groups that the model must open first."
	}
	return new(Warned(causeTooManyTools, detail, "Switch some servers or tools off. `mcpdesk cost` shows what each one adds."))
}
