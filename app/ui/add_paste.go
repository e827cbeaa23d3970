//go:build cgo

package ui

import (
	"context"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/servers/grid"
)

// pasteForm takes a server in whatever form a README prints it.
type pasteForm struct {
	*pageForm
	adder   *serverAdder
	onAdded func()

	server, extras *textArea
	name           *textField
	// where is nil until the form is drawn. whereStage holds it.
	where      *scopeChoice
	whereStage *fyne.Container
}

func newPasteForm(sh *shell, adder *serverAdder, onAdded func()) *pasteForm {
	f := &pasteForm{adder: adder, onAdded: onAdded, whereStage: container.NewStack()}
	f.pageForm = newPageForm(sh, f.preview)
	f.server = newTextArea()
	f.server.PlaceHolder = "A command, a URL, an install link, or the snippet from its README"
	f.server.SetMinRowsVisible(6)
	f.name = newField()
	f.name.PlaceHolder = "Optional: most servers bring their own"
	f.name.OnChanged = func(typed string) { f.where.keepToEditorsOf(typed, f.snapshot.Grid) }
	f.name.OnSubmitted = func(string) { f.preview() }
	f.extras = newTextArea()
	f.extras.PlaceHolder = "Optional: NAME=value or Header: value, one on each line"
	f.extras.SetMinRowsVisible(2)
	f.fields.Objects = []fyne.CanvasObject{labelled("Server", f.server), labelled("Name", f.name), labelled("Extras", f.extras), f.whereStage}
	f.first = f.server
	return f
}

// draw keeps the ticks, unless the editors or the project have changed.
func (f *pasteForm) draw(shown grid.Grid) {
	isSameEditor := func(a, b grid.Column) bool { return a.ID == b.ID }
	if f.where == nil || f.where.project != shown.Project || !slices.EqualFunc(f.where.editors, shown.Editors, isSameEditor) {
		f.resetScope(shown)
	}
}

func (f *pasteForm) resetScope(shown grid.Grid) {
	f.where = f.newScopeChoice(shown)
	show(f.whereStage, f.where.content)
	refreshWrapped(f.root)
}

// keepToEditorsOf ticks only the editors that have a server of this name, so that mending it does not spread it.
func (c *scopeChoice) keepToEditorsOf(name string, shown grid.Grid) {
	row, exists := rowNamed(shown, strings.TrimSpace(name))
	if !exists {
		return
	}
	c.tick(func(editorID string) bool {
		_, hasIt := row.In(editorID)
		return hasIt
	})
}

func (f *pasteForm) preview() {
	if strings.TrimSpace(f.server.Text) == "" {
		f.open("Paste a command, a URL, an install link or a snippet.")
		return
	}
	f.showProblem("")
	pasted := servers.Pasted(f.name.Text, f.server.Text, f.extras.Text)
	wanted := addition{title: "Add a server", verb: "Add", form: f, plan: f.plan, onMade: f.finish}
	f.adder.proceed(wanted, f.where, func() (servers.Addition, error) { return pasted, nil })
}

func (f *pasteForm) plan(ctx context.Context, wanted servers.Addition) (*edits.Edit, error) {
	edit, err := f.adder.servers.PlanAdd(ctx, wanted)
	if errors.Is(err, servers.ErrNoName) { // whose text names a flag
		return nil, errors.New("this snippet does not name its server: fill in Name")
	}
	return edit, err
}

func (f *pasteForm) finish() {
	f.server.SetText("")
	f.name.SetText("")
	f.extras.SetText("")
	f.resetScope(f.snapshot.Grid)
	f.onAdded()
}
