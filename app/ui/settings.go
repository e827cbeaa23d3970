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
)

// settingsPage is a form drawn from the table of settings. Each change is saved at once.
type settingsPage struct {
	root    fyne.CanvasObject
	redraws []func(state.Settings)
}

func newSettingsPage(u *ui) *settingsPage {
	p := &settingsPage{}
	var groups []fyne.CanvasObject
	var titles []string
	var items [][]fyne.CanvasObject
	for _, setting := range state.SettingTable {
		if setting.Key == state.ProjectKey {
			continue // it is on the Setup page
		}
		if setting.Group != "" {
			titles, items = append(titles, setting.Group), append(items, nil)
		}
		items[len(items)-1] = append(items[len(items)-1], settingRow(setting.Title, setting.Help, 300, p.control(u, setting)))
	}
	for i, title := range titles {
		groups = append(groups, oneLine(strong(title)), card(rows(items[i])))
	}
	p.root = pageFrame("Settings", "Saved as you change them, in "+u.services.Home.ShortPath(u.services.Home.Dir)+".", container.NewVScroll(container.NewVBox(groups...)))
	return p
}

func (p *settingsPage) control(u *ui, setting state.Setting) fyne.CanvasObject {
	current := func(settings state.Settings) string { return fmt.Sprint(setting.Value(settings)) }
	save := func(value string) { u.set(setting.Key, value) }
	// Redrawing sets fields directly: a setter would call save as if the user had chosen.
	if _, isSwitch := setting.Value(state.Settings{}).(bool); isSwitch {
		check, show := newOnOff(func(on bool) { save(strconv.FormatBool(on)) })
		p.redraws = append(p.redraws, func(settings state.Settings) { show(current(settings) == "true") })
		return check
	}
	if setting.Choices != nil {
		choices := widget.NewSelect(setting.Choices, save)
		p.redraws = append(p.redraws, func(settings state.Settings) {
			choices.Selected = current(settings)
			choices.Refresh()
		})
		return choices
	}
	entry := newSettingEntry(save)
	p.redraws = append(p.redraws, func(settings state.Settings) { entry.showSaved(current(settings)) })
	if entry.PlaceHolder, entry.Password = "None", setting.Secret; !setting.Secret {
		return entry
	}
	return container.NewBorder(nil, nil, nil, widget.NewButton("New", func() { save(state.Generate) }), entry)
}

func (p *settingsPage) content() fyne.CanvasObject { return p.root }

func (p *settingsPage) draw(snapshot app.Snapshot) {
	for _, redraw := range p.redraws {
		redraw(snapshot.Settings)
	}
}

// set saves a setting. If it cannot, the controls go back to what is saved.
func (u *ui) set(key, value string) {
	u.background(func() func() {
		remark, err := u.services.Tickets.Configurator.Set(u.ctx, key, value)
		if err != nil {
			return func() {
				u.say(err.Error(), false)
				u.draw(u.snapshot)
			}
		}
		return func() { u.say(cmp.Or(remark, "The setting is saved."), true) }
	})
}
