package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	runner "mcpdesk/runtime"
)

// PlanUnregister plans to remove an entry from each file of the scope. With no name it removes
// all of ours: the ticket server's and the bridge's.
func (a *App) PlanUnregister(ctx context.Context, scope Scope, name string) (*Edit, error) {
	s, _ := a.observe(ctx) // damaged settings must not keep anybody from leaving
	files, project, err := a.targets(scope)
	if err != nil {
		return nil, err
	}
	edit := a.newEdit("unregister")
	if name != "" {
		for _, file := range a.holders(scope, files, project, name) {
			a.remove(edit, file, name, func(*ideconfig.Entry) bool { return false })
		}
		if !slices.ContainsFunc(edit.changes, func(c *ideconfig.Change) bool { return c.Previous != nil || c.Err != nil }) {
			edit.remark = fmt.Sprintf("None of those files has a server named %q: see `mcpdesk list`.", name)
		}
		return edit, nil
	}
	ours := append(s.ourNames(), assets.BridgeName)
	for _, file := range a.holders(scope, files, project, ours...) {
		names := newestFirst(file, func(entry ideconfig.Entry) bool { return slices.Contains(ours, entry.Name) })
		if names == nil {
			names = []string{assets.ServerName} // so that the report says what became of the file
		}
		for _, each := range names {
			a.remove(edit, file, each, s.isNotOurs)
		}
	}
	isLeft := func(other *ideconfig.Change) bool {
		return other.Previous != nil && !slices.ContainsFunc(edit.changes, func(c *ideconfig.Change) bool { return c.File.Path == other.File.Path && c.Name == other.Name })
	}
	if len(scope.Editors) == 0 && project == "" && slices.ContainsFunc(a.planWithdrawal(s).changes, isLeft) {
		edit.remark = "Other entries still need MCP Desk. `mcpdesk unregister --all --dry-run` shows them."
	}
	return edit, nil
}

// holders adds to the targets the project files of editors that are not installed, which --editor may have written.
func (a *App) holders(scope Scope, targets []ideconfig.File, project string, names ...string) []ideconfig.File {
	if len(scope.Editors) == 0 && project != "" {
		isNamed := func(entry ideconfig.Entry) bool { return slices.Contains(names, entry.Name) }
		for _, file := range a.host.Targets(editors.All, project) {
			if file.Project != "" && slices.ContainsFunc(ideconfig.Read(file).Entries, isNamed) {
				targets = append(targets, file)
			}
		}
	}
	return a.host.Holders(targets, project, names...)
}

// PlanUnregisterAll plans to remove every entry that needs this program, from each editor and each project that it has written to.
func (a *App) PlanUnregisterAll(ctx context.Context) *Edit {
	s, _ := a.observe(ctx) // as in PlanUnregister
	edit := a.planWithdrawal(s)
	if have := a.providersIn(nil).Companion; len(have) > 0 {
		edit.remark = sentences(edit.remark, "The companion extension is still in "+strings.Join(have, ", ")+": run `mcpdesk bridge uninstall`.")
	}
	return edit
}

func (a *App) planWithdrawal(s setup) *Edit {
	edit := a.newEdit("unregister")
	files, gone := a.history.EveryFile(a.host, s.settings.Project, append(s.ourNames(), assets.BridgeName)...)
	if len(gone) > 0 {
		edit.remark = "Projects that had our entries are gone: " + strings.Join(gone, ", ") + ". For one that has moved, run `mcpdesk unregister --project DIR`."
	}
	for _, file := range files {
		names := newestFirst(file, func(entry ideconfig.Entry) bool {
			return entry.RunsMCPDesk() || isOurBridge(&entry) || slices.Contains(s.ourNames(), entry.Name) && !s.isAnothers(&entry)
		})
		if ideconfig.Read(file).Err != nil && !a.history.LastWritten(file, assets.ServerName).IsZero() {
			names = []string{assets.ServerName} // so that the report says why it stays
		}
		for _, name := range names {
			a.remove(edit, file, name, s.isNotOurs)
		}
	}
	return edit
}

func (a *App) remove(edit *Edit, file ideconfig.File, name string, isAnother func(*ideconfig.Entry) bool) {
	change := a.history.PlanRemove(file, name)
	if edit.add(change, isAnother); change.Previous == nil {
		return
	}
	if change.Previous.Fault != nil {
		edit.note(change, "It was not understood, and held: "+change.Previous.Outline())
	}
	if other := a.host.AlsoReading(file); other != "" {
		edit.note(change, other+" reads this file too.")
	}
}

func (s setup) ourNames() (names []string) {
	for _, ours := range s.places() {
		names = append(names, ours.Stdio.Name)
	}
	return names
}

func (s setup) isNotOurs(entry *ideconfig.Entry) bool {
	return s.isAnothers(entry) && !isOurBridge(entry)
}

func isOurBridge(entry *ideconfig.Entry) bool {
	return entry.Name == assets.BridgeName && (entry.RunsMCPDesk() || strings.HasPrefix(entry.URL, "http://"+runner.Loopback))
}

// newestFirst names the wanted entries in the order in which each removal can restore the bytes from before its entry came.
func newestFirst(file ideconfig.File, wanted func(ideconfig.Entry) bool) (names []string) {
	for _, entry := range ideconfig.Read(file).Entries {
		if wanted(entry) {
			names = append(names, entry.Name)
		}
	}
	if file.Dialect().TOML { // there a new entry goes last
		slices.Reverse(names)
	}
	return names
}
