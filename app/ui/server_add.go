//go:build cgo

package ui

import (
	"context"
	"strings"

	"fyne.io/fyne/v2/container"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/ideconfig"
)

// serverAdder adds a server that is typed or pasted, or the servers of an exported file.
type serverAdder struct {
	*shell
	servers   servers.Service
	edits     *editRunner
	diagnosis *diagnosePage
}

// addition is a form's servers, on their way to the preview.
type addition struct {
	servers.Addition
	form *formDialog
	verb string
	plan func(context.Context, servers.Addition) (*edits.Edit, error)
}

func (a *serverAdder) askForServer() {
	name := newField()
	name.PlaceHolder = "A snippet may bring its own"
	server := newTextArea()
	server.PlaceHolder = "A command, a URL, or the snippet from its README"
	server.SetMinRowsVisible(6)
	extras := newTextArea()
	extras.PlaceHolder = "NAME=value or Header: value, one on each line"
	extras.SetMinRowsVisible(2)
	where := newScopeChoice("Editors", a.snapshot.Grid)
	name.OnChanged = func(typed string) { a.keepToItsEditors(typed, where.editorChoice) }

	form := &formDialog{dialogs: a.dialogs, title: "Add a server", first: name}
	form.body = container.NewVBox(labelled("Name", name), labelled("Server", server), labelled("Extras", extras), where.content)
	form.choices = []choice{{"Preview", func() {
		wanted := servers.AdditionOf(name.Text, server.Text, extras.Text)
		a.proceed(addition{form: form, verb: "Add", plan: a.servers.PlanAdd}, where, func() (servers.Addition, error) { return wanted, nil })
	}}}
	form.open("")
}

// keepToItsEditors ticks only the editors that have a server of this name, so that mending it does not spread it.
func (a *serverAdder) keepToItsEditors(name string, editors *editorChoice) {
	row, exists := rowNamed(a.snapshot.Grid, strings.TrimSpace(name))
	if !exists {
		return
	}
	editors.tick(func(editorID string) bool {
		_, hasIt := row.In(editorID)
		return hasIt
	})
}

func (a *serverAdder) askForImport() {
	path := newField()
	path.PlaceHolder = "A file from Export, or any editor's config file"
	choose := newDialogButton("Choose…", func() { a.dialogs.pickFile(path.SetText) })
	where := newScopeChoice("Editors", a.snapshot.Grid)
	help := text(caption("You see every command before anything is written."))

	form := &formDialog{dialogs: a.dialogs, title: "Import servers", first: path}
	form.body = container.NewVBox(labelled("File", withTrailing(path, choose)), where.content, help)
	form.choices = []choice{{"Preview", func() {
		file := path.Text
		a.proceed(addition{form: form, verb: "Import", plan: a.servers.PlanImport}, where, func() (servers.Addition, error) {
			return a.servers.ReadImport(file)
		})
	}}}
	form.open("")
}

// proceed calls read off the UI thread. It asks for the values that are left blank, if any, and then previews.
func (a *serverAdder) proceed(wanted addition, where *scopeChoice, read func() (servers.Addition, error)) {
	refuse := func(err error) { wanted.form.open(sentence(err.Error())) }
	scope, err := where.scope()
	if err != nil {
		refuse(err)
		return
	}
	a.work.background(func() func() {
		given, err := read()
		if err != nil {
			return func() { refuse(err) }
		}
		wanted.Addition = given
		wanted.Scope = scope
		blanks, _ := a.servers.Blanks(wanted.Addition) // the plan gives the same error
		if len(blanks) == 0 {
			return func() { a.preview(wanted) }
		}
		return func() { a.askForBlanks(wanted, blanks) }
	})
}

func (a *serverAdder) askForBlanks(wanted addition, blanks []ideconfig.Blank) {
	body := container.NewVBox(text(plain("These values are left for you to fill in. One that you leave empty stays as it is.")))
	fields := make([]*textField, len(blanks))
	for i, blank := range blanks {
		fields[i] = newField()
		fields[i].Password = blank.Secret
		body.Add(columns{260, 0}.row(fieldLabel(flat(blank.Name)), fields[i]))
	}
	firstForm := wanted.form
	wanted.form = &formDialog{dialogs: a.dialogs, title: firstForm.title, body: body, first: fields[0], back: func() { firstForm.open("") }}
	wanted.form.choices = []choice{{"Preview", func() {
		wanted.Values = map[string]string{}
		for i, blank := range blanks {
			if value := strings.TrimSpace(fields[i].Text); value != "" {
				wanted.Values[blank.Name] = value
			}
		}
		a.preview(wanted)
	}}}
	wanted.form.open("")
}

func (a *serverAdder) preview(wanted addition) {
	a.edits.preview(proposal{
		title: wanted.form.title,
		verb:  wanted.verb,
		doing: "Adding",
		form:  wanted.form,
		plan:  func(ctx context.Context) (*edits.Edit, error) { return wanted.plan(ctx, wanted.Addition) },
		next:  func(names []string) choice { return choice{"Check it", func() { a.diagnosis.checkServers(names...) }} },
	})
}
