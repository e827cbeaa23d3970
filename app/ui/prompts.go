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
	*shell
	library prompts.Library
	root    fyne.CanvasObject

	search  *textField
	list    *widget.List
	preview *fyne.Container

	all, matching []assets.Prompt
	chosenID      string
	chosenEditor  string // by name
}

func newPromptsPage(sh *shell, library prompts.Library) *promptsPage {
	p := &promptsPage{shell: sh, library: library, search: newField(), preview: container.NewStack()}
	p.search.PlaceHolder = "Search"
	p.search.OnChanged = func(string) { p.filter() }
	p.list = widget.NewList(func() int { return len(p.matching) }, blankCell, p.drawRow)
	p.list.HideSeparators = true
	p.list.OnSelected = func(row widget.ListItemID) { p.drawPreview(p.matching[row]) }

	finder := withTop(padded(gap/6, 0, p.search), p.list)
	body := columns{300, gap, 0}.row(card(finder), layout.NewSpacer(), card(p.preview))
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

func (p *promptsPage) drawRow(row widget.ListItemID, object fyne.CanvasObject) {
	setText(object.(*widget.RichText), plain(promptTitle(p.matching[row])))
}

func promptTitle(prompt assets.Prompt) string { return prompt.ID + ". " + prompt.Title }

func (p *promptsPage) filter() {
	p.matching = promptsMatching(p.all, p.search.Text)
	p.list.UnselectAll()
	p.list.Refresh()
	if len(p.matching) == 0 {
		show(p.preview, emptyState("No prompt matches", "Try other words, or write your own."))
		return
	}
	isChosen := func(prompt assets.Prompt) bool { return prompt.ID == p.chosenID }
	row := max(0, slices.IndexFunc(p.matching, isChosen))
	p.list.Select(row)
	if row == 0 {
		p.list.ScrollToTop() // a list that has no size yet scrolls past the row that it selects
	}
}

func promptsMatching(all []assets.Prompt, search string) []assets.Prompt {
	search = strings.ToLower(strings.TrimSpace(search))
	var matching []assets.Prompt
	for _, prompt := range all {
		words := strings.ToLower(prompt.Title + "\n" + prompt.Teaches + "\n" + prompt.Text)
		if strings.Contains(words, search) {
			matching = append(matching, prompt)
		}
	}
	return matching
}

func (p *promptsPage) drawPreview(prompt assets.Prompt) {
	p.chosenID = prompt.ID
	about := []*widget.TextSegment{strong(prompt.Title), caption(prompt.Teaches)}
	if len(prompt.Tools) > 0 {
		about = append(about, caption("Needs "+strings.Join(prompt.Tools, " and ")+"."))
	}
	top := container.NewVBox(text(about...), widget.NewSeparator())
	bottom := padded(gap/3, gap/3, p.buttonsFor(prompt))
	show(p.preview, container.NewBorder(top, bottom, nil, nil, container.NewVScroll(text(plain(prompt.Text)))))
	p.preview.Refresh()
}

func (p *promptsPage) buttonsFor(prompt assets.Prompt) fyne.CanvasObject {
	receiver := p.editorSelect()
	buttons := container.NewVBox(container.NewHBox(
		primaryButton("Copy", theme.ContentCopyIcon(), func() { p.copy(prompt) }),
		widget.NewButton("Send to", func() { p.send(prompt, prompts.Editors()[receiver.SelectedIndex()]) }),
		receiver))
	if prompts.IsOwn(prompt.ID) {
		buttons.Add(container.NewHBox(
			widget.NewButtonWithIcon("Edit", theme.DocumentCreateIcon(), func() { p.edit(prompt, "") }),
			widget.NewButtonWithIcon("Delete", theme.DeleteIcon(), func() { p.askToDelete(prompt) })))
	}
	return buttons
}

func (p *promptsPage) editorSelect() *widget.Select {
	list := &widget.Select{PlaceHolder: "Send to an editor"}
	for _, editor := range prompts.Editors() {
		list.Options = append(list.Options, editor.Name)
	}
	list.Selected = cmp.Or(p.chosenEditor, list.Options[0])
	list.OnChanged = func(name string) { p.chosenEditor = name }
	return list
}

func (p *promptsPage) copy(prompt assets.Prompt) {
	p.clipboard.copy(prompt.Text, "“"+prompt.Title+"”")
}

// send copies the prompt too, since no link says whether it arrived.
func (p *promptsPage) send(prompt assets.Prompt, editor *editors.Editor) {
	p.clipboard.copyQuietly(prompt.Text)
	p.jobs.run("Sending the prompt", func(context.Context) (func(), error) {
		if err := prompts.Send(editor.ID, prompt.Text); err != nil {
			return nil, fmt.Errorf("%w. The prompt is on the clipboard", err)
		}
		return func() { p.status.say("Sent to "+editor.Name+". It is on the clipboard too.", true) }, nil
	})
}

// edit opens the form. problem says why the last try to save it failed.
func (p *promptsPage) edit(prompt assets.Prompt, problem string) {
	title := newField()
	title.PlaceHolder = "Title"
	title.SetText(prompt.Title)

	body := newTextArea()
	body.PlaceHolder = "What to ask the chat"
	body.Wrapping = fyne.TextWrapWord
	body.SetText(prompt.Text)
	body.SetMinRowsVisible(8)

	fields := container.NewVBox(title, body)
	if problem != "" {
		fields.Add(text(errorCaption(problem)))
	}
	save := func() {
		prompt.Title = title.Text
		prompt.Text = body.Text
		p.save(prompt)
	}
	p.dialogs.open("Your prompt", questionWidth, fields, choice{label: "Cancel"}, choice{"Save", save})
	p.window.Canvas().Focus(title)
}

func (p *promptsPage) save(prompt assets.Prompt) {
	p.work.background(func() func() {
		saved, err := p.library.Save(prompt)
		if err != nil {
			return func() { p.edit(prompt, sentence(err.Error())) }
		}
		return func() {
			p.search.SetText("")
			p.chosenID = saved.ID
			p.filter()
			p.chosenID = saved.ID // if the snapshot does not have it yet, the next one selects it
			p.status.say("Saved “"+saved.Title+"”. It is in the tray's menu too.", true)
		}
	})
}

func (p *promptsPage) askToDelete(prompt assets.Prompt) {
	p.dialogs.ask("Delete this prompt?", prompt.Title,
		choice{"Delete", func() { p.delete(prompt) }},
		choice{label: "Keep it"})
}

func (p *promptsPage) delete(prompt assets.Prompt) {
	p.jobs.run("Deleting the prompt", func(context.Context) (func(), error) {
		if err := p.library.Delete(prompt.ID); err != nil {
			return nil, err
		}
		return func() { p.status.say("Deleted “"+prompt.Title+"”.", true) }, nil
	})
}
