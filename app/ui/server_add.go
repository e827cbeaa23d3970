//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2/container"

	"mcpdesk/app/catalog/recipe"
	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/ideconfig"
)

// serverAdder takes pasted or imported servers to their preview, and asks for the values that they leave blank.
type serverAdder struct {
	*shell
	servers   servers.Service
	edits     *editRunner
	diagnosis *diagnosePage
}

// addition is a form's servers, on their way to the preview.
type addition struct {
	servers.Addition
	title, verb string
	form        proposalForm
	plan        func(context.Context, servers.Addition) (*edits.Edit, error)
	// onMade may be nil.
	onMade func()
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
		wanted := addition{title: form.title, verb: "Import", form: form, plan: a.servers.PlanImport}
		a.proceed(wanted, where, func() (servers.Addition, error) { return a.servers.ReadImport(file) })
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
	var needs []recipe.Need
	for _, blank := range blanks {
		needs = append(needs, recipe.NeedOf(blank))
	}
	fields := newNeedFields(needs)
	help := text(plain("Give your own values. An example such as YOUR_API_KEY is never written. A variable may be left empty."))

	firstForm := wanted.form
	form := &formDialog{dialogs: a.dialogs, title: wanted.title, first: fields[0].control, back: func() { firstForm.open("") }}
	form.body = container.NewVBox(help, fields.view())
	form.choices = []choice{{"Preview", func() {
		wanted.Values = fields.values()
		if problem := askForMissing(fields.unanswered()); problem != "" {
			form.open(problem)
			return
		}
		a.preview(wanted)
	}}}
	wanted.form = form
	form.open("")
}

func (a *serverAdder) preview(wanted addition) {
	a.edits.preview(proposal{
		title:  wanted.title,
		verb:   wanted.verb,
		doing:  "Adding",
		form:   wanted.form,
		plan:   func(ctx context.Context) (*edits.Edit, error) { return wanted.plan(ctx, wanted.Addition) },
		next:   a.offerCheck,
		onMade: wanted.onMade,
	})
}

func (a *serverAdder) offerCheck(names []string) choice {
	return choice{"Check it", func() { a.diagnosis.checkServers(names...) }}
}
