//go:build cgo

package ui

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers/grid"
	"mcpdesk/diagnose"
)

// formDialog is a form that can be opened again with all that was typed, after a refusal or a step back.
type formDialog struct {
	dialogs *dialogs
	title   string
	body    fyne.CanvasObject
	// first has the focus when the form opens. If it is nil, the main button has.
	first fyne.Focusable
	// choices follow Cancel, or Back if back is set.
	choices []choice
	back    func()
}

// open shows the form. problem, if not empty, says why it was refused.
func (f *formDialog) open(problem string) {
	body := container.NewVBox(f.body)
	if problem != "" {
		body = container.NewVBox(finding(diagnose.Fail, text(plain(f.dialogs.shortPath(problem)))), f.body)
	}
	leave := choice{label: "Cancel"}
	if f.back != nil {
		leave = choice{"Back", f.back}
	}
	f.dialogs.open(f.title, reportWidth, body, slices.Concat([]choice{leave}, f.choices)...)
	if f.first != nil {
		f.dialogs.window.Canvas().Focus(f.first)
	}
}

// labelled is a line of a formDialog.
func labelled(title string, control fyne.CanvasObject) fyne.CanvasObject {
	return columns{104, 0}.row(container.NewVBox(fieldLabel(title)), control)
}

var errNoEditorTicked = errors.New("tick at least one editor")

// editorChoice is a tick box for each editor.
type editorChoice struct {
	content fyne.CanvasObject
	editors []grid.Column
	boxes   []*tickBox
	// onFolded lays the form out again when a long list is folded or unfolded. By default the form is a dialog.
	onFolded func()
}

// mostUnfolded is how many editors a form lists outright. More would crowd out its other fields.
const mostUnfolded = 6

// newEditorChoice ticks them all.
func newEditorChoice(editors []grid.Column) *editorChoice {
	c := &editorChoice{editors: editors, onFolded: refreshTopDialog}
	boxes := container.NewGridWithColumns(3)
	for _, editor := range editors {
		box := newTickBox(editor.Name, true)
		c.boxes = append(c.boxes, box)
		boxes.Add(container.NewHBox(box))
	}
	toggleAll := newDialogButton("All or none", func() {
		isAnyUnticked := len(c.ids()) < len(editors)
		c.tick(func(string) bool { return isAnyUnticked })
	})
	toggleAll.Importance = widget.LowImportance
	reveal(toggleAll, len(editors) > 2)
	c.content = withTrailing(boxes, container.NewVBox(toggleAll))
	if len(editors) == 0 {
		c.content = text(muted("No editor was found on this machine."))
	}
	if len(editors) > mostUnfolded {
		c.content = c.folded(boxes, toggleAll)
	}
	return c
}

// folded hides the list behind a button that says how many are ticked.
func (c *editorChoice) folded(list, toggleAll fyne.CanvasObject) fyne.CanvasObject {
	button := newDialogButton("", nil)
	button.Icon = foldIcon(false)
	list.Hide()
	toggleAll.Hide()
	button.OnTapped = func() {
		reveal(list, !list.Visible())
		reveal(toggleAll, list.Visible())
		button.Icon = foldIcon(list.Visible())
		c.onFolded()
	}
	count := func(bool) { button.SetText(fmt.Sprintf("%d of %d editors", len(c.ids()), len(c.editors))) }
	for _, box := range c.boxes {
		box.OnChanged = count
	}
	count(true)
	return container.NewVBox(container.NewHBox(button, toggleAll), list)
}

func refreshTopDialog() {
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if top := window.Canvas().Overlays().Top(); top != nil {
			refreshWrapped(top)
		}
	}
}

func (c *editorChoice) tick(isWanted func(editorID string) bool) {
	for i, box := range c.boxes {
		box.SetChecked(isWanted(c.editors[i].ID))
	}
}

func (c *editorChoice) ids() (ticked []string) {
	for i, box := range c.boxes {
		if box.Checked {
			ticked = append(ticked, c.editors[i].ID)
		}
	}
	return ticked
}

// scopeChoice is the editors that a form acts on, and whether it keeps to the open project.
type scopeChoice struct {
	*editorChoice
	content   fyne.CanvasObject
	project   string
	inProject *tickBox
}

func newScopeChoice(title string, shown grid.Grid) *scopeChoice {
	c := &scopeChoice{editorChoice: newEditorChoice(shown.Editors), project: shown.Project}
	c.inProject = newTickBox("Only in "+flat(filepath.Base(c.project)), c.project != "")
	projectRow := labelled("Project", c.inProject)
	reveal(projectRow, c.project != "")
	c.content = container.NewVBox(labelled(title, c.editorChoice.content), projectRow)
	return c
}

// scope refuses a choice of no editor, which a service would take for all of them.
func (c *scopeChoice) scope() (edits.Scope, error) {
	scope := edits.Scope{Editors: c.ids()}
	if c.inProject.Checked {
		scope.Project = c.project
	}
	if len(scope.Editors) == 0 {
		return scope, errNoEditorTicked
	}
	return scope, nil
}
