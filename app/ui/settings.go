//go:build cgo

package ui

import (
	"cmp"
	"fmt"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
)

// settingSaver saves a setting as soon as the user changes it.
type settingSaver struct {
	*shell
	configurator tickets.Configurator
	// revertControls puts the controls back to what is saved.
	revertControls func()
}

func (s *settingSaver) save(key, value string) {
	s.work.background(func() func() {
		remark, err := s.configurator.Set(s.work.ctx, key, value)
		if err != nil {
			return func() {
				s.status.say(err.Error(), false)
				s.revertControls()
			}
		}
		return func() { s.status.say(cmp.Or(remark, "The setting is saved."), true) }
	})
}

// settingsPage is a form drawn from the table of settings.
type settingsPage struct {
	root     fyne.CanvasObject
	controls []settingControl
}

type settingControl struct {
	setting state.Setting
	// showSaved does not save the value again, as the widget's own setter would.
	showSaved func(value string)
}

type settingGroup struct {
	title    string
	settings []state.Setting
}

func newSettingsPage(saver *settingSaver, folder string) *settingsPage {
	p := &settingsPage{}
	var parts []fyne.CanvasObject
	for _, group := range settingGroups() {
		var items []fyne.CanvasObject
		for _, setting := range group.settings {
			control, showSaved := newSettingWidget(setting, func(value string) { saver.save(setting.Key, value) })
			p.controls = append(p.controls, settingControl{setting: setting, showSaved: showSaved})
			items = append(items, settingRow(setting.Title, setting.Help, 300, control))
		}
		parts = append(parts, oneLine(strong(group.title)), card(rows(items)))
	}
	body := container.NewVScroll(container.NewVBox(parts...))
	p.root = pageFrame("Settings", "Saved as you change them, in "+folder+".", body)
	return p
}

// settingGroups splits the table, in which only the first setting of a group names it.
func settingGroups() []*settingGroup {
	var groups []*settingGroup
	for _, setting := range state.SettingTable {
		if setting.Key == state.ProjectKey {
			continue // it is the scope on the Servers page
		}
		if setting.Group != "" {
			groups = append(groups, &settingGroup{title: setting.Group})
		}
		last := groups[len(groups)-1]
		last.settings = append(last.settings, setting)
	}
	return groups
}

func newSettingWidget(setting state.Setting, save func(string)) (control fyne.CanvasObject, showSaved func(string)) {
	if _, isSwitch := setting.Value(state.Settings{}).(bool); isSwitch {
		check, showState := newOnOff(func(on bool) { save(strconv.FormatBool(on)) })
		return check, func(value string) { showState(value == "true") }
	}
	if setting.Choices != nil {
		list := widget.NewSelect(setting.Choices, save)
		return list, func(value string) {
			list.Selected = value
			list.Refresh()
		}
	}
	entry := newSettingEntry(save)
	entry.PlaceHolder = "None"
	if !setting.Secret {
		return entry, entry.showSaved
	}
	entry.Password = true
	generate := widget.NewButton("New", func() { save(state.Generate) })
	return withTrailing(entry, generate), entry.showSaved
}

func (p *settingsPage) content() fyne.CanvasObject { return p.root }

func (p *settingsPage) draw(snapshot app.Snapshot) {
	for _, control := range p.controls {
		control.showSaved(fmt.Sprint(control.setting.Value(snapshot.Settings)))
	}
}
