package servers

import (
	"context"
	"slices"

	"mcpdesk/app/edits"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
)

// PlanToolSwitches plans to switch single tools of a server off and on: by the editor's own key where an entry can have one,
// and else in the wrapper.
func (s Service) PlanToolSwitches(ctx context.Context, scope edits.Scope, name string, switches ideconfig.ToolSwitches) (*edits.Edit, error) {
	switches = ideconfig.ToolSwitches{Hide: trimmed(switches.Hide), Show: trimmed(switches.Show)}
	for _, tool := range slices.Concat(switches.Hide, switches.Show) {
		if tool == "" {
			return nil, usage.Errorf("a tool's name is empty: see `mcpdesk tools %s`", name)
		}
		if slices.Contains(switches.Hide, tool) && slices.Contains(switches.Show, tool) {
			return nil, usage.Errorf("%s is both to be hidden and to be shown: choose one", tool)
		}
	}
	return s.planWrapping(ctx, "tool switch", scope, []string{name}, func(w *wrapping, entry ideconfig.Entry) {
		w.switchTools(ctx, entry, switches)
	})
}

func (w *wrapping) switchTools(ctx context.Context, entry ideconfig.Entry, switches ideconfig.ToolSwitches) {
	written := entry.Written()
	overridesLists := len(written.HiddenTools) > 0 || written.OnlyTools != nil
	if isOnlyAPart(entry) && !overridesLists {
		return
	}
	var change *ideconfig.Change
	if entry.File.HidesToolsItself() {
		change = w.Edits.History.PlanToolSwitches(written, switches)
		w.edit.Add(change)
	} else {
		wrapper := w.wrapperOf(entry)
		wrapper.Hidden = switches.Applied(wrapper.Hidden)
		change = w.rewrap(ctx, entry, wrapper, written.Server)
	}
	result, _ := change.Written()
	for _, tool := range switches.Show {
		if !result.Offers(tool) {
			w.edit.Note(change, "The entry itself still leaves "+tool+" out: change that by hand.")
		}
	}
	if entry.LimitedBy != "" && len(switches.Show) > 0 {
		w.edit.Note(change, "Some of its tools are also denied by "+entry.LimitedBy+".")
	}
}
