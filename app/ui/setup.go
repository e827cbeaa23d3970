//go:build cgo

package ui

import (
	"fmt"
	"slices"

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

// setupView registers the ticket server with editors.
type setupView struct {
	*shell
	registration *registration
	settings     *settingSaver
	content      fyne.CanvasObject

	editors   *fyne.Container
	project   *settingEntry
	mode      *widget.Select
	modeHelp  *widget.RichText
	address   *settingEntry // of a remote mode's host
	container *containerRow
	// registeredMode is the mode of the entries at the last look. The choice follows it when it changes.
	registeredMode string
}

func newSetupView(sh *shell, registration *registration, settings *settingSaver, control *containerControl) *setupView {
	v := &setupView{
		shell:        sh,
		registration: registration,
		settings:     settings,
		editors:      container.NewStack(),
		modeHelp:     oneLine(caption("")),
		container:    newContainerRow(sh, control),
	}
	v.project = newSettingEntry(v.saveProject)
	v.project.PlaceHolder = "None: register for every project"
	v.address = newSettingEntry(func(address string) { settings.save(v.chosenMode().URLKey(), address) })
	v.address.PlaceHolder = "Paste the host's URL"
	v.mode = widget.NewSelect(modeNames(), func(string) { v.followChosenMode() })
	v.mode.Selected = tickets.ModeStdio
	v.drawMode()

	body := spaced(card(padded(gap/3, 0, v.options())), card(v.editors))
	v.content = container.NewVScroll(body)
	return v
}

func modeNames() []string {
	var names []string
	for _, mode := range tickets.Modes {
		names = append(names, mode.Name)
	}
	return names
}

func (v *setupView) options() fyne.CanvasObject {
	chooseProject := widget.NewButtonWithIcon("Choose…", theme.FolderOpenIcon(), func() { v.dialogs.pickFolder(v.saveProject) })
	connection := columns{160, gap / 2, 0}.row(v.mode, layout.NewSpacer(), container.NewStack(v.modeHelp, v.address))
	preview := widget.NewButtonWithIcon("Preview", theme.VisibilityIcon(), func() { v.registration.preview(v.entryFor()) })
	grid := columns{120, 0}
	return container.NewVBox(
		grid.row(fieldLabel("Project folder"), withTrailing(v.project, chooseProject)),
		grid.row(fieldLabel("Connection"), withTrailing(connection, preview)),
		grid.row(fieldLabel("Container"), v.container.content),
	)
}

func (v *setupView) draw(snapshot app.Snapshot) {
	v.drawEditors()
	v.drawMode()
	v.container.draw()
	mode := registeredModeOf(snapshot.Editors)
	if mode != "" && mode != v.registeredMode {
		v.mode.SetSelected(mode)
	}
	v.registeredMode = mode
	v.project.showSaved(snapshot.Settings.Project)
	v.content.Refresh()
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

func (v *setupView) chosenMode() tickets.Mode {
	mode, _ := tickets.FindMode(v.mode.Selected) // it offers no other
	return mode
}

func (v *setupView) followChosenMode() {
	v.address.SetText(v.address.saved) // what was being typed is another host's
	v.drawMode()
	v.drawEditors()
}

func (v *setupView) drawMode() {
	mode := v.chosenMode()
	setText(v.modeHelp, caption(mode.Help))
	setting, err := state.FindSetting(mode.URLKey())
	hasAddress := err == nil
	reveal(v.modeHelp, !hasAddress)
	reveal(v.address, hasAddress)
	if hasAddress {
		v.address.showSaved(fmt.Sprint(setting.Value(v.snapshot.Settings)))
	}
}

func (v *setupView) drawEditors() {
	items := []fyne.CanvasObject{v.editorsHeader()}
	var absent []fyne.CanvasObject
	for _, editor := range v.snapshot.Editors {
		if editor.Installed || editor.Registered || editor.Problem != "" {
			items = append(items, v.editorRow(editor))
		} else {
			absent = append(absent, v.editorRow(editor))
		}
	}
	items = append(items, absent...)
	show(v.editors, rows(items))
}

func (v *setupView) editorsHeader() fyne.CanvasObject {
	header := editorColumns.header("Editor", "Installed", "Registered", "Mode", "Last seen")
	isRegistered := func(editor tickets.EditorStatus) bool { return editor.Registered }
	if slices.ContainsFunc(v.snapshot.Editors, isRegistered) {
		header.Add(quietButton("Remove all", func() { v.registration.unregister(v.scopeOf()) }))
	} else {
		header.Add(layout.NewSpacer()) // or the other titles would shift
	}
	return header
}

func (v *setupView) editorRow(editor tickets.EditorStatus) fyne.CanvasObject {
	installed := muted("Not found")
	if editor.Installed {
		installed = plain("Yes")
	}
	registered := muted("No")
	if editor.Registered {
		registered = tinted(theme.ColorNameSuccess, plain(levelTitle(editor.Level)))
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
		v.editorButton(editor)))
	if editor.Problem == "" {
		return row
	}
	return container.NewVBox(row, text(errorCaption(v.shortPath(editor.Problem))))
}

// editorButton offers Remove only once the editor has the entry that Register would write.
func (v *setupView) editorButton(editor tickets.EditorStatus) *widget.Button {
	hasChosenMode := editor.Registered && slices.Contains(editor.Modes, v.mode.Selected)
	wantsProjectEntry := v.snapshot.Settings.Project != "" && editor.HasProjectFile
	hasChosenLevel := editor.Level == "project" || !wantsProjectEntry
	if hasChosenMode && hasChosenLevel {
		return widget.NewButton("Remove", func() { v.registration.unregister(v.scopeOf(editor.ID)) })
	}
	return widget.NewButton("Register", func() { v.registerWith(editor.ID) })
}

func (v *setupView) saveProject(folder string) { v.settings.save(state.ProjectKey, folder) }

func (v *setupView) registerAll() { v.registration.register(v.entryFor()) }

func (v *setupView) registerWith(editorID string) { v.registration.register(v.entryFor(editorID)) }

// scopeOf is the editors named, or all of them, in the page's project.
func (v *setupView) scopeOf(editors ...string) edits.Scope {
	return edits.Scope{Editors: editors, Project: v.project.Text}
}

// entryFor is what the page's fields ask for in the editors named, or in all of them.
func (v *setupView) entryFor(editors ...string) wantedEntry {
	mode := v.chosenMode()
	entry := wantedEntry{scope: v.scopeOf(editors...), mode: mode.Name}
	if mode.URLKey() != "" {
		entry.address = v.address.Text // a click on a button leaves it unsaved
	}
	return entry
}
