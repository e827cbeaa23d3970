package servers

import (
	"context"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/ideconfig"
)

// PlanWatch plans to have MCP Desk record what editors exchange with the servers.
func (s Service) PlanWatch(ctx context.Context, scope edits.Scope, names ...string) (*edits.Edit, error) {
	return s.planWrapping(ctx, "watch", scope, names, func(w *wrapping, entry ideconfig.Entry) {
		if !isOnlyAPart(entry) {
			wrapper := w.wrapperOf(entry)
			wrapper.Records = true
			if wrapper.IsLost() {
				wrapper.Program, w.edit.NeedsProgram = w.Program.Command().Command, true
			}
			w.rewrap(ctx, entry, wrapper, entry.Written().Server)
		}
	})
}

// PlanUnwatch plans to stop the recording. MCP Desk stays in front of a server only if it has other work there.
func (s Service) PlanUnwatch(ctx context.Context, scope edits.Scope, names ...string) (*edits.Edit, error) {
	return s.planWrapping(ctx, "unwatch", scope, names, func(w *wrapping, entry ideconfig.Entry) {
		if isOnlyAPart(entry) {
			return
		}
		wrapper := entry.Written().Wrapper
		wrapper.Records = false
		change := w.rewrap(ctx, entry, wrapper, entry.Written().Server)
		switch {
		case wrapper.Keys != "":
			w.edit.Note(change, "It still goes through MCP Desk, which holds its keys.")
		case wrapper.SignsIn:
			w.edit.Note(change, "It still goes through MCP Desk, whose sign-in it shares.")
		case wrapper.HasWork():
			w.edit.Note(change, "It still goes through MCP Desk, which hides some of its tools.")
		}
	})
}

// AddLeaving adds the change after which an entry works without its wrapper: with its keys, and all of its tools.
func (s Service) AddLeaving(edit *edits.Edit, entry ideconfig.Entry) {
	keys, withheld := s.Home.Host.KeysFor(entry)
	if withheld != nil {
		edit.Add(refusalOf(entry, withheld))
		return
	}
	change := s.Edits.History.PlanWrapping(entry, ideconfig.Wrapper{}, entry.WithKeysWritten(keys))
	edit.Add(change)
	s.noteKeysInProject(edit, change, keys)
	if entry.Wrapper.SignsIn {
		edit.Note(change, entry.File.Editor.Name+" must now sign in by itself.")
	}
	if len(entry.Wrapper.Hidden) > 0 {
		edit.Note(change, "The tools that MCP Desk hid are offered again: "+strings.Join(entry.Wrapper.Hidden, ", ")+".")
	}
}
