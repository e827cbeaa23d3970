//go:build cgo

package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/edits"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
)

var editorColumns = columns{140, 85, 0, 130, 105, 100}

// setupPage registers the ticket server with editors.
type setupPage struct {
	ui   *ui
	root fyne.CanvasObject

	editors   *fyne.Container
	project   *settingEntry
	mode      *widget.Select
	modeHelp  *widget.RichText
	address   *settingEntry // of a remote mode's host
	container *containerRow
	undo      *widget.Button
	// registeredMode is the mode of the entries at the last look. The choice follows it when it changes.
	registeredMode string
}

func newSetupPage(u *ui) *setupPage {
	p := &setupPage{ui: u, editors: container.NewStack()}
	p.project = newSettingEntry(func(folder string) { u.set(state.ProjectKey, folder) })
	p.project.PlaceHolder = "None: register for every project"
	p.modeHelp, p.container = oneLine(caption("")), newContainerRow(u)
	p.address = newSettingEntry(func(address string) { u.set(p.chosenMode().URLKey(), address) })
	p.address.PlaceHolder = "Paste the host's URL"
	var modes []string
	for _, mode := range tickets.Modes {
		modes = append(modes, mode.Name)
	}
	p.mode = widget.NewSelect(modes, func(string) {
		p.address.SetText(p.address.saved) // what was being typed is another host's
		p.drawMode()
		p.drawEditors()
	})
	p.mode.Selected = tickets.ModeStdio
	p.drawMode()
	p.undo = widget.NewButtonWithIcon("Undo", theme.ContentUndoIcon(), u.undoLast)

	form := columns{120, 0}
	options := container.NewVBox(
		form.row(oneLine(plain("Project folder")), container.NewBorder(nil, nil, nil, widget.NewButtonWithIcon("Choose…", theme.FolderOpenIcon(), p.chooseProject), p.project)),
		form.row(oneLine(plain("Connection")), columns{160, gap / 2, 0}.row(p.mode, layout.NewSpacer(), container.NewStack(p.modeHelp, p.address))),
		form.row(oneLine(plain("Container")), p.container.content),
	)
	body := spaced(card(padded(gap/3, 0, options)), card(p.editors))
	p.root = pageFrame("Setup", "Only our own entry is ever written.", container.NewVScroll(body),
		p.undo, widget.NewButtonWithIcon("Preview", theme.VisibilityIcon(), p.preview),
		primaryButton("Register with all IDEs", theme.ContentAddIcon(), func() { p.register() }))
	return p
}

func (p *setupPage) content() fyne.CanvasObject { return p.root }

func (p *setupPage) draw(snapshot app.Snapshot) {
	mode := ""
	for _, editor := range snapshot.Editors {
		if editor.Registered && mode != tickets.ModeStdio {
			mode = editor.Mode
		}
	}
	p.drawEditors()
	p.drawMode()
	p.container.draw()
	if mode != "" && mode != p.registeredMode {
		p.mode.SetSelected(mode)
	}
	p.registeredMode = mode
	p.project.showSaved(snapshot.Settings.Project)
	enable(p.undo, snapshot.LastEdit != "")
	p.undo.SetText(strings.TrimSpace("Undo " + snapshot.LastEdit))
	p.root.Refresh()
}

func (p *setupPage) chosenMode() tickets.Mode {
	mode, _ := tickets.FindMode(p.mode.Selected) // it offers no other
	return mode
}

func (p *setupPage) drawMode() {
	mode := p.chosenMode()
	setText(p.modeHelp, caption(mode.Help))
	setting, noAddress := state.FindSetting(mode.URLKey())
	reveal(p.modeHelp, noAddress != nil)
	if reveal(p.address, noAddress == nil); noAddress == nil {
		p.address.showSaved(fmt.Sprint(setting.Value(p.ui.snapshot.Settings)))
	}
}

func (p *setupPage) drawEditors() {
	header := editorColumns.header("Editor", "Installed", "Registered", "Mode", "Last seen")
	if slices.ContainsFunc(p.ui.snapshot.Editors, func(editor tickets.EditorStatus) bool { return editor.Registered }) {
		header.Add(&widget.Button{Text: "Remove all", Importance: widget.LowImportance, OnTapped: func() { p.unregister() }})
	} else {
		header.Add(layout.NewSpacer()) // or the other titles would shift
	}
	items := []fyne.CanvasObject{header}
	var absent []fyne.CanvasObject
	for _, editor := range p.ui.snapshot.Editors {
		if editor.Installed || editor.Registered || editor.Problem != "" {
			items = append(items, p.editorRow(editor))
		} else {
			absent = append(absent, p.editorRow(editor))
		}
	}
	items = append(items, absent...)
	show(p.editors, rows(items))
}

func (p *setupPage) editorRow(editor tickets.EditorStatus) fyne.CanvasObject {
	installed, registered := tinted(colorMuted, plain("Not found")), tinted(colorMuted, plain("No"))
	if editor.Installed {
		installed = plain("Yes")
	}
	action := widget.NewButton("Register", func() { p.register(editor.ID) })
	if editor.Registered {
		registered = tinted(theme.ColorNameSuccess, plain(map[string]string{"user": "For every project", "project": "In this project"}[editor.Level]))
		if slices.Contains(editor.Modes, p.mode.Selected) && (editor.Level == "project" || p.ui.snapshot.Settings.Project == "" || !editor.HasProjectFile) {
			action = widget.NewButton("Remove", func() { p.unregister(editor.ID) })
		}
	}
	mode := editor.Mode
	if len(editor.Modes) > 1 {
		mode += fmt.Sprintf(" +%d", len(editor.Modes)-1)
	}
	row := padded(gap/6, 0, editorColumns.row(oneLine(strong(editor.Name)), oneLine(installed), oneLine(registered), oneLine(plain(mode)), oneLine(tinted(colorMuted, plain(editor.Activity()))), action))
	if editor.Problem == "" {
		return row
	}
	return container.NewVBox(row, text(tinted(theme.ColorNameError, caption(p.ui.services.Home.ShortPath(editor.Problem)))))
}

func (p *setupPage) chooseProject() {
	picker := dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			p.ui.fail("Choosing a folder failed", err)
		} else if folder != nil {
			p.ui.set(state.ProjectKey, folder.Path())
		}
	}, p.ui.window)
	p.ui.showPicker(picker)
}

func (p *setupPage) planRegister(editors []string) planner {
	scope, mode, address := edits.Scope{Editors: editors, Project: p.project.Text}, p.chosenMode(), ""
	if mode.URLKey() != "" {
		address = p.address.Text // a click on a button leaves it unsaved
	}
	return func(ctx context.Context) (*edits.Edit, error) {
		return p.ui.services.Tickets.Registrar.Plan(ctx, scope, mode.Name, address)
	}
}

// register and unregister act on the editors named, or on all of them.
func (p *setupPage) register(editors ...string) {
	p.ui.applyEdit("Registering", "Register", p.planRegister(editors), p.proof())
}

func (p *setupPage) proof() choice { return choice{"Diagnose", p.ui.diagnosis.run} }

func (p *setupPage) unregister(editors ...string) {
	scope := edits.Scope{Editors: editors, Project: p.project.Text}
	p.ui.applyEdit("Unregistering", "Unregister", func(ctx context.Context) (*edits.Edit, error) { return p.ui.services.Withdraw.PlanOurs(ctx, scope) })
}

func (p *setupPage) preview() {
	p.ui.previewEdit("Preview", "Register", p.planRegister(nil), p.proof())
}
