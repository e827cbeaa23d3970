//go:build cgo

package ui

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
)

var (
	editorColumns = columns{150, 95, 0, 65, 120, 95}
	modeHelp      = map[string]string{
		app.ModeStdio: "Each editor launches the server by itself.",
		app.ModeHTTP:  "Editors call the running server.",
	}
)

// setupPage registers the ticket server with editors.
type setupPage struct {
	ui   *ui
	root fyne.CanvasObject

	editors *fyne.Container
	project *settingEntry
	mode    *widget.RadioGroup
	undo    *widget.Button
	// registeredMode is the mode of the entries at the last look. The choice follows it when it changes.
	registeredMode string
}

func newSetupPage(u *ui) *setupPage {
	p := &setupPage{ui: u, editors: container.NewStack()}
	p.project = newSettingEntry(func(folder string) { u.set(app.ProjectKey, folder) })
	p.project.PlaceHolder = "None: register for every project"
	help := oneLine(caption(""))
	p.mode = widget.NewRadioGroup([]string{app.ModeStdio, app.ModeHTTP}, func(mode string) { setText(help, caption(modeHelp[mode])) })
	p.mode.Horizontal, p.mode.Required = true, true
	p.mode.SetSelected(app.ModeStdio)
	p.undo = widget.NewButtonWithIcon("Undo", theme.ContentUndoIcon(), p.undoLast)

	form := columns{120, 0}
	options := container.NewVBox(
		form.row(oneLine(plain("Project folder")), container.NewBorder(nil, nil, nil, widget.NewButtonWithIcon("Choose…", theme.FolderOpenIcon(), p.chooseProject), p.project)),
		form.row(oneLine(plain("Connection")), container.NewBorder(nil, nil, p.mode, nil, help)),
	)
	body := spaced(card(p.editors), card(padded(gap/3, 0, options)), container.NewHBox(
		widget.NewButtonWithIcon("Preview changes", theme.VisibilityIcon(), p.preview),
		widget.NewButtonWithIcon("Unregister all", theme.DeleteIcon(), func() { p.unregister() }), p.undo))
	p.root = pageFrame("Setup", "Only our own entry is written. The rest of each file stays as it is.", container.NewVScroll(body),
		primaryButton("Register with all IDEs", theme.ContentAddIcon(), func() { p.register() }))
	return p
}

func (p *setupPage) content() fyne.CanvasObject { return p.root }

func (p *setupPage) draw(snapshot app.Snapshot) {
	items, mode := []fyne.CanvasObject{editorColumns.header("Editor", "Installed", "Registered", "Mode", "Last seen", "")}, ""
	for _, editor := range snapshot.Editors {
		items = append(items, p.editorRow(editor))
		if editor.Registered && mode != app.ModeStdio {
			mode = editor.Mode
		}
	}
	show(p.editors, rows(items))
	if mode != "" && mode != p.registeredMode {
		p.mode.SetSelected(mode)
	}
	p.registeredMode = mode
	p.project.showSaved(snapshot.Settings.Project)
	enable(p.undo, snapshot.LastEdit != "")
	p.undo.SetText(strings.TrimSpace("Undo " + snapshot.LastEdit))
	p.root.Refresh()
}

func (p *setupPage) editorRow(editor app.EditorStatus) fyne.CanvasObject {
	installed, registered := tinted(colorMuted, plain("Not found")), tinted(colorMuted, plain("No"))
	if editor.Installed {
		installed = plain("Yes")
	}
	action := widget.NewButton("Register", func() { p.register(editor.ID) })
	if editor.Registered {
		registered = tinted(theme.ColorNameSuccess, plain(map[string]string{"user": "For every project", "project": "In this project"}[editor.Level]))
		if editor.Level == "project" || p.ui.snapshot.Settings.Project == "" || !editor.HasProjectFile {
			action = widget.NewButton("Remove", func() { p.unregister(editor.ID) })
		}
	}
	row := padded(gap/6, 0, editorColumns.row(oneLine(strong(editor.Name)), oneLine(installed), oneLine(registered), oneLine(plain(editor.Mode)), oneLine(tinted(colorMuted, plain(editor.Activity()))), action))
	if editor.Problem == "" {
		return row
	}
	return container.NewVBox(row, text(tinted(theme.ColorNameError, caption(p.ui.desk.ShortPath(editor.Problem)))))
}

func (p *setupPage) chooseProject() {
	picker := dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			p.ui.fail("Choosing a folder failed", err)
		} else if folder != nil {
			p.ui.set(app.ProjectKey, folder.Path())
		}
	}, p.ui.window)
	picker.Show()
	picker.Resize(p.ui.window.Canvas().Size().SubtractWidthHeight(8*gap, 8*gap))
}

type planner func(context.Context) (*app.Edit, error)

func (p *setupPage) planRegister(editors []string) planner {
	scope, mode := app.Scope{Editors: editors, Project: p.project.Text}, p.mode.Selected
	return func(ctx context.Context) (*app.Edit, error) { return p.ui.desk.PlanRegister(ctx, scope, mode) }
}

// register and unregister act on the editors named, or on all of them.
func (p *setupPage) register(editors ...string) {
	p.apply("Registering", "Register", p.planRegister(editors), choice{"Diagnose", func() {
		p.ui.open(p.ui.diagnosis)
		p.ui.diagnosis.run()
	}})
}

func (p *setupPage) unregister(editors ...string) {
	scope := app.Scope{Editors: editors, Project: p.project.Text}
	p.apply("Unregistering", "Unregister", func(ctx context.Context) (*app.Edit, error) { return p.ui.desk.PlanUnregister(ctx, scope, "") })
}

func (p *setupPage) apply(doing, title string, plan planner, next ...choice) {
	u := p.ui
	p.edit(doing, title, func(ctx context.Context) (app.EditReport, error) {
		edit, err := plan(ctx)
		if err != nil {
			return app.EditReport{}, err
		}
		question := edit.ConsentQuestion()
		return u.desk.Apply(edit, question != "" && u.agrees(ctx, "That name is taken", question, "Yes"))
	}, next...)
}

func (p *setupPage) undoLast() {
	p.edit("Undoing", "Undo", func(context.Context) (app.EditReport, error) { return p.ui.desk.Undo() })
}

func (p *setupPage) preview() {
	plan := p.planRegister(nil)
	p.edit("Planning", "Preview", func(ctx context.Context) (app.EditReport, error) {
		edit, err := plan(ctx)
		if err != nil {
			return app.EditReport{}, err
		}
		return edit.Preview(), nil
	}, choice{"Register", func() { p.register() }})
}

func (p *setupPage) edit(doing, title string, run func(context.Context) (app.EditReport, error), next ...choice) {
	p.ui.job(doing, func(ctx context.Context) (func(), error) {
		report, err := run(ctx)
		if err != nil {
			return nil, err
		}
		return func() {
			p.ui.say(report.Summary(), report.OK)
			p.ui.showEdit(title, report, next...)
		}, nil
	})
}
