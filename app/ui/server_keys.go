//go:build cgo

package ui

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/servers/grid"
)

// keysSection is the part of a server's page that moves its keys out of the editors' files, changes them and puts them back.
type keysSection struct {
	*shell
	servers servers.Service
	edits   *editRunner

	root                  fyne.CanvasObject
	about                 *widget.RichText
	move, change, putBack *widget.Button

	name    string
	held    []string
	entries []grid.Detail
}

func newKeysSection(sh *shell, service servers.Service, runner *editRunner) *keysSection {
	s := &keysSection{shell: sh, servers: service, edits: runner, about: text()}
	s.move = widget.NewButton("Move keys out of the files", s.moveKeys)
	s.change = widget.NewButton("Change a key…", s.askForKey)
	s.putBack = widget.NewButton("Put back…", s.restoreKeys)
	s.root = withTrailing(s.about, middle(s.move, s.change, s.putBack))
	return s
}

func (s *keysSection) content() fyne.CanvasObject { return s.root }

func (s *keysSection) draw(name string, entries []grid.Detail) {
	s.name = name
	s.entries = entries
	s.held = nil
	for _, entry := range entries {
		s.held = append(s.held, entry.HeldKeys...)
	}
	s.held = slices.Compact(slices.Sorted(slices.Values(s.held)))
	exposedIn := editorsWhere(entries, func(entry grid.Detail) bool { return entry.HasLiteralKey })

	lines := []*widget.TextSegment{strong("Keys")}
	if len(s.held) > 0 {
		lines = append(lines, caption("MCP Desk holds "+flat(strings.Join(s.held, ", "))+"."))
	}
	if len(exposedIn) > 0 {
		lines = append(lines, caption("A key is written out in its entry in "+strings.Join(exposedIn, ", ")+"."))
	}
	if len(lines) == 1 {
		lines = append(lines, caption("No key is written in its entries."))
	}
	setText(s.about, lines...)

	// Moving the keys again is also how an entry that was changed by hand gets them back.
	isRefused := slices.ContainsFunc(entries, func(entry grid.Detail) bool { return entry.KeysAreWithheld })
	reveal(s.move, len(exposedIn) > 0 || isRefused)
	reveal(s.change, len(s.held) > 0)
	reveal(s.putBack, len(s.held) > 0)
}

func (s *keysSection) moveKeys() {
	name := s.name
	s.edits.apply(proposal{
		title: "Move the keys of " + shortTitle(name),
		doing: "Moving the keys of " + shortTitle(name),
		plan: func(ctx context.Context) (*edits.Edit, error) {
			return s.servers.PlanMoveKeys(ctx, edits.Scope{}, name)
		},
	})
}

func (s *keysSection) restoreKeys() {
	name := s.name
	s.edits.preview(proposal{
		title: "Put the keys of " + shortTitle(name) + " back into the files",
		verb:  "Put back",
		doing: "Putting the keys back",
		plan: func(ctx context.Context) (*edits.Edit, error) {
			return s.servers.PlanRestoreKeys(ctx, edits.Scope{}, name)
		},
	})
}

// askForKey lets the user leave editors out, as each may have a value of its own.
func (s *keysSection) askForKey() {
	name := s.name
	key := newDropDown(s.held)
	key.SetSelectedIndex(0)
	value := newSecretField()
	editors := newEditorChoice(s.editorsWithKeys())
	body := container.NewVBox(labelled("Key", key), labelled("New value", value), labelled("Editors", editors.content))

	form := &formDialog{dialogs: s.dialogs, title: "Change a key of " + shortTitle(name), body: body, first: value}
	save := func() {
		scope := edits.Scope{Editors: editors.ids()}
		chosen, typed := key.Selected, value.Text
		switch {
		case strings.TrimSpace(typed) == "":
			form.open("Type the key's new value.")
		case len(scope.Editors) == 0:
			form.open(sentence(errNoEditorTicked.Error()))
		default:
			plan := func(ctx context.Context) (*edits.Edit, error) {
				return s.servers.PlanSetKey(ctx, scope, name, chosen, typed)
			}
			s.edits.apply(proposal{title: form.title, doing: "Changing the key", plan: plan, form: form})
		}
	}
	form.choices = []choice{{"Save", save}}
	form.open("")
}

func (s *keysSection) editorsWithKeys() (editors []grid.Column) {
	for _, entry := range s.entries {
		editor := grid.Column{ID: entry.Editor, Name: entry.EditorName}
		if len(entry.HeldKeys) > 0 && !slices.Contains(editors, editor) {
			editors = append(editors, editor)
		}
	}
	return editors
}
