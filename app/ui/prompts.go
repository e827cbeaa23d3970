//go:build cgo

package ui

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/tickets/prompts"
	"mcpdesk/assets"
	"mcpdesk/ideconfig/editors"
)

// promptsPage lists the prompts beside a preview of one.
type promptsPage struct {
	receiver string // the editor that was last chosen

	ui   *ui
	root fyne.CanvasObject

	search  *textField
	list    *widget.List
	preview *fyne.Container

	all, matching []assets.Prompt
	chosen        string // an id
}

func newPromptsPage(u *ui) *promptsPage {
	p := &promptsPage{ui: u, search: newField(), preview: container.NewStack()}
	p.search.PlaceHolder, p.search.OnChanged = "Search", func(string) { p.filter() }
	p.list = widget.NewList(func() int { return len(p.matching) }, func() fyne.CanvasObject { return oneLine(plain(" ")) },
		func(row widget.ListItemID, object fyne.CanvasObject) {
			setText(object.(*widget.RichText), plain(promptTitle(p.matching[row])))
		})
	p.list.HideSeparators = true
	p.list.OnSelected = func(row widget.ListItemID) { p.drawPreview(p.matching[row]) }
	body := columns{300, gap, 0}.row(card(container.NewBorder(padded(gap/6, 0, p.search), nil, nil, nil, p.list)), layout.NewSpacer(), card(p.preview))
	p.root = pageFrame("Prompts", "Ready to paste into any chat that has the server's tools.", body,
		widget.NewButtonWithIcon("New prompt", theme.ContentAddIcon(), func() { p.edit(assets.Prompt{}, "") }))
	return p
}

func (p *promptsPage) content() fyne.CanvasObject { return p.root }

func (p *promptsPage) draw(snapshot app.Snapshot) {
	if !reflect.DeepEqual(p.all, snapshot.Prompts) {
		p.all = snapshot.Prompts
		p.filter()
	}
}

func promptTitle(prompt assets.Prompt) string { return prompt.ID + ". " + prompt.Title }

func (p *promptsPage) filter() {
	wanted := strings.ToLower(strings.TrimSpace(p.search.Text))
	p.matching = slices.DeleteFunc(slices.Clone(p.all), func(prompt assets.Prompt) bool {
		return !strings.Contains(strings.ToLower(prompt.Title+"\n"+prompt.Teaches+"\n"+prompt.Text), wanted)
	})
	p.list.UnselectAll()
	p.list.Refresh()
	if len(p.matching) == 0 {
		show(p.preview, emptyState("No prompt matches", "Try other words, or write your own."))
		return
	}
	row := max(0, slices.IndexFunc(p.matching, func(prompt assets.Prompt) bool { return prompt.ID == p.chosen }))
	p.list.Select(row)
	if row == 0 {
		p.list.ScrollToTop() // a list that has no size yet scrolls past the row that it selects
	}
}

func (p *promptsPage) drawPreview(prompt assets.Prompt) {
	p.chosen = prompt.ID
	about := text(strong(prompt.Title), caption(prompt.Teaches))
	if len(prompt.Tools) > 0 {
		about = text(strong(prompt.Title), caption(prompt.Teaches), caption("Needs "+strings.Join(prompt.Tools, " and ")+"."))
	}
	send := container.NewHBox(primaryButton("Copy", theme.ContentCopyIcon(), func() { p.ui.copyPrompt(prompt) }))
	receivers := &widget.Select{PlaceHolder: "Send to an editor"}
	for _, editor := range prompts.Editors() {
		receivers.Options = append(receivers.Options, editor.Name)
	}
	receivers.Selected = cmp.Or(p.receiver, receivers.Options[0])
	receivers.OnChanged = func(name string) { p.receiver = name }
	send.Add(widget.NewButton("Send to", func() { p.send(prompt, prompts.Editors()[receivers.SelectedIndex()]) }))
	send.Add(receivers)
	actions := container.NewVBox(send)
	if prompts.IsOwn(prompt.ID) {
		actions.Add(container.NewHBox(
			widget.NewButtonWithIcon("Edit", theme.DocumentCreateIcon(), func() { p.edit(prompt, "") }),
			widget.NewButtonWithIcon("Delete", theme.DeleteIcon(), func() { p.remove(prompt) })))
	}
	show(p.preview, container.NewBorder(container.NewVBox(about, widget.NewSeparator()), padded(gap/3, gap/3, actions), nil, nil,
		container.NewVScroll(text(plain(prompt.Text)))))
	p.preview.Refresh()
}

func (u *ui) copy(content, what string) {
	u.fyne.Clipboard().SetContent(content)
	u.announce("Copied "+what+" to the clipboard.", true)
}

func (u *ui) copyPrompt(prompt assets.Prompt) { u.copy(prompt.Text, "“"+prompt.Title+"”") }

// send copies the prompt too, since no link says whether it arrived.
func (p *promptsPage) send(prompt assets.Prompt, editor *editors.Editor) {
	p.ui.fyne.Clipboard().SetContent(prompt.Text)
	p.ui.job("Sending the prompt", func(context.Context) (func(), error) {
		if err := prompts.Send(editor.ID, prompt.Text); err != nil {
			return nil, fmt.Errorf("%w. The prompt is on the clipboard", err)
		}
		return func() { p.ui.say("Sent to "+editor.Name+". It is on the clipboard too.", true) }, nil
	})
}

// edit opens the form. If the prompt cannot be saved, the form comes back with the reason and what was typed.
func (p *promptsPage) edit(prompt assets.Prompt, problem string) {
	u, title, body := p.ui, newField(), newTextArea()
	title.PlaceHolder, body.PlaceHolder, body.Wrapping = "Title", "What to ask the chat", fyne.TextWrapWord
	title.SetText(prompt.Title)
	body.SetText(prompt.Text)
	body.SetMinRowsVisible(8)
	form := container.NewVBox(title, body)
	if problem != "" {
		form.Add(text(tinted(theme.ColorNameError, caption(problem))))
	}
	u.openDialog("Your prompt", questionWidth, form, choice{label: "Cancel"}, choice{"Save", func() {
		prompt.Title, prompt.Text = title.Text, body.Text
		u.background(func() func() {
			saved, err := u.services.Prompts.Save(prompt)
			if err != nil {
				return func() { p.edit(prompt, sentence(err.Error())) }
			}
			return func() {
				p.search.SetText("")
				p.chosen = saved.ID
				p.filter()
				p.chosen = saved.ID // if the snapshot does not have it yet, the next one selects it
				u.say("Saved “"+saved.Title+"”. It is in the tray's menu too.", true)
			}
		})
	}})
	u.window.Canvas().Focus(title)
}

func (p *promptsPage) remove(prompt assets.Prompt) {
	u := p.ui
	u.choose("Delete this prompt?", prompt.Title, choice{"Delete", func() {
		u.job("Deleting the prompt", func(context.Context) (func(), error) {
			if err := u.services.Prompts.Delete(prompt.ID); err != nil {
				return nil, err
			}
			return func() { u.say("Deleted “"+prompt.Title+"”.", true) }, nil
		})
	}}, choice{label: "Keep it"})
}
