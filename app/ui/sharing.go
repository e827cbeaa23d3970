//go:build cgo

package ui

import (
	"context"
	"os"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/servers/grid"
	"mcpdesk/diagnose"
)

// sharing copies servers from one editor to the others, and exports them to a file.
type sharing struct {
	*shell
	servers servers.Service
	edits   *editRunner
}

func (s *sharing) askForSync() {
	editors := s.snapshot.Grid.Editors
	if len(editors) < 2 {
		s.status.say("Sync needs two editors, and there are fewer on this machine.", false)
		return
	}
	var names []string
	for _, editor := range editors {
		names = append(names, editor.Name)
	}
	source := newDropDown(names)
	where := newScopeChoice("To", s.snapshot.Grid)
	source.OnChanged = func(string) {
		where.tick(func(editorID string) bool { return editorID != editors[source.SelectedIndex()].ID })
	}
	source.SetSelectedIndex(fullestColumn(s.snapshot.Grid))
	help := text(caption("No server is removed. One that differs is replaced only if you agree."))

	form := &formDialog{dialogs: s.dialogs, title: "Sync servers", body: container.NewVBox(labelled("From", source), where.content, help)}
	form.choices = []choice{{"Preview", func() {
		from := editors[source.SelectedIndex()].ID
		scope, err := where.scope()
		if err != nil {
			form.open(sentence(err.Error()))
			return
		}
		plan := func(ctx context.Context) (*edits.Edit, error) { return s.servers.PlanSync(ctx, scope, from) }
		s.edits.preview(proposal{title: form.title, verb: "Sync", doing: "Syncing", plan: plan, form: form})
	}}}
	form.open("")
}

// fullestColumn is the position of the editor with the most servers, which is the likeliest to be copied from.
func fullestColumn(all grid.Grid) (fullest int) {
	counts := map[string]int{}
	for _, row := range all.Servers {
		for _, cell := range row.Entries {
			counts[cell.Editor]++
		}
	}
	for i, editor := range all.Editors {
		if counts[editor.ID] > counts[all.Editors[fullest].ID] {
			fullest = i
		}
	}
	return fullest
}

func (s *sharing) export() {
	s.jobs.run("Exporting", func(context.Context) (func(), error) {
		export, err := s.servers.Export(edits.Scope{})
		if err != nil {
			return nil, err
		}
		return func() { s.showExport(export) }, nil
	})
}

func (s *sharing) showExport(export servers.Export) {
	secrets := "It holds no secret."
	if len(export.Variables) > 0 {
		secrets += " Import asks for " + strings.Join(export.Variables, ", ") + "."
	}
	about := text(plain(secrets), caption(s.shortPath(export.Remark)))
	body := rows([]fyne.CanvasObject{about, shortened(code, export.Text)})
	s.dialogs.showReport("Export "+diagnose.Counted(len(export.Names), "server"), reportWidth, body,
		s.clipboard.choice(export.Text, "the servers"),
		choice{"Save…", func() { s.dialogs.pickNewFile("servers.json", func(path string) { s.save(export, path) }) }})
}

func (s *sharing) save(export servers.Export, path string) {
	s.jobs.run("Saving", func(context.Context) (func(), error) {
		if err := os.WriteFile(path, []byte(export.Text), 0o644); err != nil {
			return nil, err
		}
		return func() { s.status.say("Saved in "+path, true) }, nil
	})
}
