package diagnose

import (
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/client"
)

// Objections lists all that any editor would refuse or rename in a server's tools. Each names the editors that share it.
func Objections(server string, tools []client.Tool) []Check {
	var found []Check
	editorsOf := map[string][]string{} // by a check's detail
	judged := map[editors.Limits][]Check{}
	for _, editor := range editors.All {
		if _, isJudged := judged[editor.Limits]; !isJudged {
			judged[editor.Limits] = objectionsUnder(editor.Limits, server, tools)
		}
		for _, check := range judged[editor.Limits] {
			if editorsOf[check.Detail] == nil {
				found = append(found, check)
			}
			if !slices.Contains(editorsOf[check.Detail], editor.Name) {
				editorsOf[check.Detail] = append(editorsOf[check.Detail], editor.Name)
			}
		}
	}
	for i, check := range found {
		found[i] = Warned(check.Cause, check.Detail+" This holds for "+namesOfEditors(editorsOf[check.Detail])+".", check.Next)
	}
	return found
}

func objectionsUnder(limits editors.Limits, server string, tools []client.Tool) (objections []Check) {
	editor := &editors.Editor{Name: "The editor", Limits: limits}
	faults := []*Check{countFault(editor, tools)}
	seen := map[string]client.Tool{}
	for _, tool := range tools {
		alone := []client.Tool{tool}
		withNamesake := alone
		if namesake, isTaken := seen[tool.Name]; isTaken {
			withNamesake = []client.Tool{namesake, tool}
		}
		seen[tool.Name] = tool
		faults = append(faults,
			inputFault(editor, alone), alternativesFault(editor, alone), outputFault(editor, alone), namesFault(editor, server, withNamesake))
	}
	for _, fault := range faults {
		if fault != nil {
			objections = append(objections, *fault)
		}
	}
	return objections
}

// namesOfEditors takes the shorter way to say it.
func namesOfEditors(names []string) string {
	var others []string
	for _, editor := range editors.All {
		if !slices.Contains(names, editor.Name) {
			others = append(others, editor.Name)
		}
	}
	switch {
	case len(others) == 0:
		return "every editor"
	case len(others) < len(names):
		return "every editor but " + strings.Join(others, ", ")
	}
	return strings.Join(names, ", ")
}
