//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app/workbench"
	"mcpdesk/assets"
)

// serverChooser is the Workbench's Connect menu: a server to type in, those of the grid, and the recent ones.
type serverChooser struct {
	*shell
	workbench workbench.Service
	connect   func(workbench.Selector)
	recent    []workbench.Typed
}

func newServerChooser(sh *shell, service workbench.Service, connect func(workbench.Selector)) *serverChooser {
	c := &serverChooser{shell: sh, workbench: service, connect: connect}
	sh.work.background(c.readRecent)
	return c
}

// readRecent is called off the UI thread.
func (c *serverChooser) readRecent() func() {
	recent, _ := c.workbench.Recent() // keeping the next one reports a file that cannot be read
	return func() { c.recent = recent }
}

func (c *serverChooser) items() []*fyne.MenuItem {
	byName := func(name string) *fyne.MenuItem {
		return menuItem(flat(name), func() { c.connect(workbench.Selector{Name: name}) })
	}
	items := []*fyne.MenuItem{menuItem("A command or a URL…", func() { c.ask(workbench.Typed{}) })}
	for _, typed := range c.recent {
		items = append(items, menuItem(flat(c.shortPath(typed.Server)), func() { c.ask(typed) }))
	}
	items = append(items, fyne.NewMenuItemSeparator(), byName(assets.ServerName))
	for _, row := range c.snapshot.Grid.Servers {
		if row.Name != assets.ServerName {
			items = append(items, byName(row.Name))
		}
	}
	return items
}

// ask shows a recent server too before it is launched, as its keys were not kept.
func (c *serverChooser) ask(earlier workbench.Typed) {
	server := newFilledField(earlier.Server)
	server.PlaceHolder = "A command or a URL"
	extras := newLinesField(2)
	extras.PlaceHolder = "Optional: NAME=value or Header: value. Shift+Enter makes a new line"
	extras.SetText(earlier.Extras)
	folder := newFilledField(earlier.Folder)
	folder.PlaceHolder = "Optional: where the command starts"
	help := text(caption("It is added to no editor. The Connect menu remembers it, without its keys."))
	body := container.NewVBox(labelled("Server", server), labelled("Extras", extras), labelled("Folder", folder), help)

	form := &formDialog{dialogs: c.dialogs, title: "Connect to a server", body: body, first: server}
	form.choices = []choice{{"Connect", func() {
		c.connectTyped(workbench.Typed{Server: server.Text, Extras: extras.Text, Folder: folder.Text}, form)
	}}}
	form.open("")
}

func (c *serverChooser) connectTyped(typed workbench.Typed, form *formDialog) {
	c.jobs.run("Finding the server", func(ctx context.Context) (func(), error) {
		selector, err := c.workbench.SelectorOf(typed)
		if err == nil {
			_, err = c.workbench.Find(ctx, selector)
		}
		if err != nil {
			problem := sentence(err.Error())
			return func() { form.open(problem) }, nil
		}
		notKept := c.workbench.KeepRecent(typed)
		showRecent := c.readRecent()
		return func() {
			showRecent()
			c.connect(selector)
			if notKept != nil {
				c.status.say(notKept.Error(), false)
			}
		}, nil
	})
}
