package diagnose

import (
	"fmt"
	"regexp"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

var (
	protocolName = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)
	plainName    = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
)

// judgeTools holds the tools against the entry's editor. With none, it warns of what any editor would not take.
func (r *run) judgeTools(entry ideconfig.Entry, tools []probe.Listing) Check {
	check := pass("It answered over %s, with %s.", entry.Transport(), counted(len(tools), "tool"))
	editor := entry.File.Editor
	if editor == nil {
		if fault := toolFault(&editors.Editor{Name: "An editor"}, entry.Name, tools); fault != nil {
			return *fault
		}
		for _, editor := range editors.All {
			if fault := toolFault(editor, entry.Name, tools); fault != nil {
				return warn(fault.Cause, fault.Detail, fault.Next)
			}
		}
		return check
	}
	if fault := toolFault(editor, entry.Name, tools); fault != nil {
		return *fault
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.toolCounts[editor] == nil {
		r.toolCounts[editor] = map[string]int{}
	}
	r.toolCounts[editor][entry.Name], check.Next = len(tools), editor.NextStep
	return check
}

// toolFault is the gravest thing that the editor finds in the tools, or nil.
func toolFault(editor *editors.Editor, server string, tools []probe.Listing) (gravest *Check) {
	for _, fault := range []*Check{
		inputFault(editor, tools), alternativesFault(editor, tools), outputFault(editor, tools),
		countFault(editor, tools), namesFault(editor, server, tools),
	} {
		if fault != nil && (gravest == nil || fault.Status == Fail && gravest.Status != Fail) {
			gravest = fault
		}
	}
	return gravest
}

func countFault(editor *editors.Editor, tools []probe.Listing) *Check {
	most := editor.Limits.Tools
	if most == 0 || len(tools) <= most {
		return nil
	}
	const next = "Make the server offer fewer, or switch some off in the editor."
	if editor.Limits.GroupsTools {
		detail := fmt.Sprintf("It has %d tools. Past %d, %s puts them in groups that the model must open first.", len(tools), most, editor.Name)
		return new(warn(causeTooManyTools, detail, next))
	}
	return new(fail(causeTooManyTools, fmt.Sprintf("It has %d tools, and %s takes %d.", len(tools), editor.Name, most), next))
}

func namesFault(editor *editors.Editor, server string, tools []probe.Listing) *Check {
	seen := map[string]bool{}
	for _, tool := range tools {
		if fault := nameFault(tool.Name, server, editor.Limits); fault != "" && editor.Limits.Renames && tool.Name != "" {
			return new(warn(causeBadToolName, fmt.Sprintf("%s renames the tool %.80q, as %s.", editor.Name, tool.Name, fault), "Rename it in the server: other editors refuse it."))
		} else if fault != "" {
			return new(fail(causeBadToolName, fmt.Sprintf("%s would refuse the tool %.80q, as %s.", editor.Name, tool.Name, fault), "Give it a short name of letters, digits and _, and the server a short one too."))
		}
		if seen[tool.Name] {
			return new(fail(causeBadToolName, fmt.Sprintf("Two tools are named %.80q.", tool.Name), "Give each its own name."))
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

// checkToolTotals is for the limits that count all of an editor's servers together.
func (r *run) checkToolTotals() {
	for _, editor := range editors.All {
		total := 0
		for _, count := range r.toolCounts[editor] {
			total += count
		}
		if most := editor.Limits.Tools; most > 0 && total > most {
			r.report(about{id: "tool-total", title: "Tools in all", file: &ideconfig.File{Editor: editor}},
				warn(causeTooManyTools, fmt.Sprintf("Its servers have %d tools together, and it takes %d.", total, most), "Switch some servers or tools off in the editor."))
		}
	}
}
