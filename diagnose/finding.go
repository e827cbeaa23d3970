package diagnose

import (
	"slices"

	"mcpdesk/ideconfig"
)

// Finding is one thing that is wrong with one server, in however many editors.
type Finding struct {
	// Status is the gravest of its checks'. Detail and Next are from the first check that has that status.
	Status Status `json:"status"`
	Cause  string `json:"cause"`
	Title  string `json:"title"`
	// Server is empty for the fault of a whole file, or of the machine.
	Server string `json:"server,omitempty"`
	// Editors are names, not ids.
	Editors []string `json:"editors,omitempty"`
	Detail  string   `json:"detail"`
	Next    string   `json:"next,omitempty"`
	Checks  []Check  `json:"-"`
}

// Repairs lists the repairs on offer for the finding, in all of its editors.
func (f Finding) Repairs() []Repair { return repairsOf(f.Checks) }

func (f *Finding) add(check Check) {
	if len(f.Checks) == 0 || check.Status.isGraverThan(f.Status) {
		f.Status, f.Detail, f.Next = check.Status, check.Detail, check.Next
	}
	f.Editors = withEditorOf(check, f.Editors)
	f.Checks = append(f.Checks, check)
}

// findingKey is the same for the checks of one finding.
type findingKey struct{ server, file, cause string }

func findingKeyOf(check Check) findingKey {
	if check.Server == "" {
		return findingKey{file: check.File, cause: check.Cause} // two broken files are two things to mend
	}
	return findingKey{server: check.Server, cause: check.Cause}
}

// Findings lists the failures, and then the warnings. It leaves out what Waiting tells.
func (r Report) Findings() []Finding {
	found := r.findingsAmong(func(check Check) bool { return check.Status.isGraverThan(Pass) && check.Cause != NotConnected })
	return slices.Concat(withStatus(found, Fail), withStatus(found, Warn))
}

// AwaitingSignIn lists the servers that were not tried, as they ask for a sign-in. That is no fault.
func (r Report) AwaitingSignIn() []Finding { return r.findingsAmong(Check.AwaitsSignIn) }

func (r Report) findingsAmong(isWanted func(Check) bool) []Finding {
	var found []Finding
	positions := map[findingKey]int{}
	for _, check := range r.Checks {
		if !isWanted(check) {
			continue
		}
		key := findingKeyOf(check)
		if _, isListed := positions[key]; !isListed {
			positions[key] = len(found)
			found = append(found, Finding{Cause: check.Cause, Title: TitleOf(check.Cause), Server: check.Server})
		}
		found[positions[key]].add(check)
	}
	return found
}

func withStatus(findings []Finding, status Status) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(finding Finding) bool { return finding.Status != status })
}

// Waiting names the editors whose entry works, and that have not used it yet.
func (r Report) Waiting() (editors []string) {
	for _, check := range r.Checks {
		if check.Cause == NotConnected {
			editors = withEditorOf(check, editors)
		}
	}
	return editors
}

// withEditorOf adds the name of the check's editor, if it has one that is not among names.
func withEditorOf(check Check, names []string) []string {
	editor, err := ideconfig.EditorByID(check.Editor)
	if err != nil || slices.Contains(names, editor.Name) {
		return names
	}
	return append(names, editor.Name)
}
