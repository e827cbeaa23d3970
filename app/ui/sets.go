//go:build cgo

package ui

import (
	"context"
	"fmt"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers/sets"
	"mcpdesk/diagnose"
)

// setsMenu saves, uses and removes sets, from the Servers page and from the tray.
type setsMenu struct {
	*shell
	sets  sets.Service
	edits *editRunner
}

// items has a tick at each set that is just how the servers stand.
func (m *setsMenu) items() (items []*fyne.MenuItem) {
	var removals []*fyne.MenuItem
	for _, set := range m.snapshot.Sets {
		label := set.Name
		if set.Project != "" {
			label += " (" + filepath.Base(set.Project) + ")"
		}
		item := menuItem(label, func() { m.use(set.Name) })
		item.Checked = set.InUse
		items = append(items, item)
		removals = append(removals, menuItem(label, func() { m.askToRemove(set.Name) }))
	}
	save := menuItem("Save as a set…", m.askToSave)
	if len(items) == 0 {
		return []*fyne.MenuItem{save}
	}
	return append(items, fyne.NewMenuItemSeparator(), save, submenu("Remove a set", removals))
}

func (m *setsMenu) use(name string) {
	m.edits.apply(proposal{
		title: "Use the set " + name,
		doing: "Switching to " + name,
		plan:  func(context.Context) (*edits.Edit, error) { return m.sets.PlanUse(name, edits.Scope{}) },
	})
}

func (m *setsMenu) askToSave() {
	name := newField()
	name.PlaceHolder = "Such as work, or writing"
	where := newScopeChoice("Editors", m.snapshot.Grid)
	help := text(caption("A set keeps which servers are on now. It replaces any set of the same name."))
	form := &formDialog{dialogs: m.dialogs, title: "Save as a set", first: name}
	form.body = container.NewVBox(labelled("Name", name), where.content, help)
	form.choices = []choice{{"Save", func() { m.save(name.Text, where, form) }}}
	form.open("")
}

func (m *setsMenu) save(name string, where *scopeChoice, form *formDialog) {
	scope, err := where.scope()
	if err != nil {
		form.open(sentence(err.Error()))
		return
	}
	m.work.background(func() func() {
		set, err := m.sets.Save(name, scope)
		if err != nil {
			return func() { form.open(sentence(err.Error())) }
		}
		message := fmt.Sprintf("Saved the set %s, with %s on.", set.Name, diagnose.Counted(len(set.Servers()), "server"))
		return func() { m.status.say(message, true) }
	})
}

func (m *setsMenu) askToRemove(name string) {
	remove := func() {
		m.jobs.run("Removing the set", func(context.Context) (func(), error) {
			if err := m.sets.Remove(name); err != nil {
				return nil, err
			}
			return func() { m.status.say("Removed the set "+name+".", true) }, nil
		})
	}
	m.dialogs.ask("Remove the set "+name+"?", "No server is switched or removed.", choice{"Remove", remove}, choice{label: "Keep it"})
}
