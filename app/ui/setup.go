//go:build cgo

package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/edits"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
)

var editorColumns = columns{140, 85, 0, 130, 105, 100}

var levelTitles = map[string]string{"user": "For every project", "project": "In this project"}

// setupPage registers the ticket server with editors.
type setupPage struct {
	*shell
	registration *registration
	settings     *settingSaver
	root         fyne.CanvasObject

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

func newSetupPage(sh *shell, registration *registration, settings *settingSaver, control *containerControl) *setupPage {
	p := &setupPage{
		shell:        sh,
		registration: registration,
		settings:     settings,
		editors:      container.NewStack(),
		modeHelp:     oneLine(caption("")),
		container:    newContainerRow(sh, control),
		undo:         widget.NewButtonWithIcon("Undo", theme.ContentUndoIcon(), registration.undo),
	}
	p.project = newSettingEntry(p.saveProject)
	p.project.PlaceHolder = "None: register for every project"
	p.address = newSettingEntry(func(address string) { settings.save(p.chosenMode().URLKey(), address) })
	p.address.PlaceHolder = "Paste the host's URL"
	p.mode = widget.NewSelect(modeNames(), func(string) { p.followChosenMode() })
	p.mode.Selected = tickets.ModeStdio
	p.drawMode()

	body := spaced(card(padded(gap/3, 0, p.options())), card(p.editors))
	p.root = pageFrame("Setup", "Only our own entry is ever written.", container.NewVScroll(body),
		p.undo,
		widget.NewButtonWithIcon("Preview", theme.VisibilityIcon(), func() { registration.preview(p.entryFor()) }),
		primaryButton("Register with all IDEs", theme.ContentAddIcon(), p.registerAll))
	return p
}

func modeNames() []string {
	var names []string
	for _, mode := range tickets.Modes {
		names = append(names, mode.Name)
	}
	return names
}

func (p *setupPage) options() fyne.CanvasObject {
	chooseProject := widget.NewButtonWithIcon("Choose…", theme.FolderOpenIcon(), func() { p.dialogs.pickFolder(p.saveProject) })
	connection := columns{160, gap / 2, 0}.row(p.mode, layout.NewSpacer(), container.NewStack(p.modeHelp, p.address))
	grid := columns{120, 0}
	return container.NewVBox(
		grid.row(fieldLabel("Project folder"), withTrailing(p.project, chooseProject)),
		grid.row(fieldLabel("Connection"), connection),
		grid.row(fieldLabel("Container"), p.container.content),
	)
}

func (p *setupPage) content() fyne.CanvasObject { return p.root }

func (p *setupPage) draw(snapshot app.Snapshot) {
	p.drawEditors()
	p.drawMode()
	p.container.draw()
	mode := registeredModeOf(snapshot.Editors)
	if mode != "" && mode != p.registeredMode {
		p.mode.SetSelected(mode)
	}
	p.registeredMode = mode
	p.project.showSaved(snapshot.Settings.Project)
	enable(p.undo, snapshot.LastEdit != "")
	p.undo.SetText(strings.TrimSpace("Undo " + snapshot.LastEdit))
	p.root.Refresh()
}

// registeredModeOf is stdio if any editor uses that, and otherwise the mode of the last editor that is registered.
func registeredModeOf(editors []tickets.EditorStatus) string {
	mode := ""
	for _, editor := range editors {
		if editor.Registered && mode != tickets.ModeStdio {
			mode = editor.Mode
		}
	}
	return mode
}

func (p *setupPage) chosenMode() tickets.Mode {
	mode, _ := tickets.FindMode(p.mode.Selected) // it offers no other
	return mode
}

func (p *setupPage) followChosenMode() {
	p.address.SetText(p.address.saved) // what was being typed is another host's
	p.drawMode()
	p.drawEditors()
}

func (p *setupPage) drawMode() {
	mode := p.chosenMode()
	setText(p.modeHelp, caption(mode.Help))
	setting, err := state.FindSetting(mode.URLKey())
	hasAddress := err == nil
	reveal(p.modeHelp, !hasAddress)
	reveal(p.address, hasAddress)
	if hasAddress {
		p.address.showSaved(fmt.Sprint(setting.Value(p.snapshot.Settings)))
	}
}

func (p *setupPage) drawEditors() {
	items := []fyne.CanvasObject{p.editorsHeader()}
	var absent []fyne.CanvasObject
	for _, editor := range p.snapshot.Editors {
		if editor.Installed || editor.Registered || editor.Problem != "" {
			items = append(items, p.editorRow(editor))
		} else {
			absent = append(absent, p.editorRow(editor))
		}
	}
	items = append(items, absent...)
	show(p.editors, rows(items))
}

func (p *setupPage) editorsHeader() fyne.CanvasObject {
	header := editorColumns.header("Editor", "Installed", "Registered", "Mode", "Last seen")
	isRegistered := func(editor tickets.EditorStatus) bool { return editor.Registered }
	if slices.ContainsFunc(p.snapshot.Editors, isRegistered) {
		header.Add(quietButton("Remove all", func() { p.registration.unregister(p.scopeOf()) }))
	} else {
		header.Add(layout.NewSpacer()) // or the other titles would shift
	}
	return header
}

func (p *setupPage) editorRow(editor tickets.EditorStatus) fyne.CanvasObject {
	installed := muted("Not found")
	if editor.Installed {
		installed = plain("Yes")
	}
	registered := muted("No")
	if editor.Registered {
		registered = tinted(theme.ColorNameSuccess, plain(levelTitles[editor.Level]))
	}
	mode := editor.Mode
	if len(editor.Modes) > 1 {
		mode += fmt.Sprintf(" +%d", len(editor.Modes)-1)
	}
	row := padded(gap/6, 0, editorColumns.row(
		oneLine(strong(editor.Name)),
		oneLine(installed),
		oneLine(registered),
		oneLine(plain(mode)),
		oneLine(muted(editor.Activity())),
		p.editorButton(editor)))
	if editor.Problem == "" {
		return row
	}
	return container.NewVBox(row, text(errorCaption(p.shortPath(editor.Problem))))
}

// editorButton offers Remove only once the editor has the entry that Register would write.
func (p *setupPage) editorButton(editor tickets.EditorStatus) *widget.Button {
	hasChosenMode := editor.Registered && slices.Contains(editor.Modes, p.mode.Selected)
	wantsProjectEntry := p.snapshot.Settings.Project != "" && editor.HasProjectFile
	hasChosenLevel := editor.Level == "project" || !wantsProjectEntry
	if hasChosenMode && hasChosenLevel {
		return widget.NewButton("Remove", func() { p.registration.unregister(p.scopeOf(editor.ID)) })
	}
	return widget.NewButton("Register", func() { p.registration.register(p.entryFor(editor.ID)) })
}

func (p *setupPage) saveProject(folder string) { p.settings.save(state.ProjectKey, folder) }

func (p *setupPage) registerAll() { p.registration.register(p.entryFor()) }

// scopeOf is the editors named, or all of them, in the page's project.
func (p *setupPage) scopeOf(editors ...string) edits.Scope {
	return edits.Scope{Editors: editors, Project: p.project.Text}
}

// entryFor is what the page's fields ask for in the editors named, or in all of them.
func (p *setupPage) entryFor(editors ...string) wantedEntry {
	mode := p.chosenMode()
	entry := wantedEntry{scope: p.scopeOf(editors...), mode: mode.Name}
	if mode.URLKey() != "" {
		entry.address = p.address.Text // a click on a button leaves it unsaved
	}
	return entry
}
