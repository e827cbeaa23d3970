//go:build cgo

package ui

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/form"
	"mcpdesk/app/workbench"
)

// itemForm takes the arguments of the chosen tool, resource or prompt, as fields or as JSON.
type itemForm struct {
	*shell
	connection *workbench.Connection
	onRun      func(workbench.Request)
	content    fyne.CanvasObject
	// onResized follows each change of neededHeight.
	onResized func()

	title, problem *widget.RichText
	top, body      *fyne.Container
	scroll         *container.Scroll
	runButton      *dialogButton
	subscription   *widget.Button
	asJSON         *tickBox
	json           *linesField
	fields         *formView

	item   workbench.Item
	schema form.Form
	drafts map[string]draft // by the item's key
}

// draft is what was last typed for an item.
type draft struct {
	values map[string]string
	json   string
	isJSON bool
}

func newItemForm(sh *shell, connection *workbench.Connection, run func(workbench.Request), subscribe func(uri string)) *itemForm {
	f := &itemForm{shell: sh, connection: connection, onRun: run, drafts: map[string]draft{}}
	f.title, f.problem = oneLine(), text()
	f.problem.Hide()
	f.fields = newFormView(describedRow)
	f.json = newLinesField(3)
	f.json.TextStyle = fixedWidth
	f.json.onUsed = func() { f.onResized() }
	f.asJSON = newTickBox("As JSON", false)
	f.asJSON.OnChanged = f.switchView
	f.subscription = quietButton("Subscribe", func() { f.toggleSubscription(subscribe) })
	f.runButton = newDialogButton("Run", f.run) // which Enter presses too
	f.runButton.Icon = theme.MediaPlayIcon()
	f.runButton.Importance = widget.HighImportance

	f.top = tight(withTrailing(f.title, container.NewHBox(f.subscription, f.asJSON, f.runButton)), f.problem)
	f.body = tight()
	f.scroll = container.NewVScroll(withTrailing(f.body, atLeast(fyne.NewSize(gap/2, 0)))) // clear of the scroll bar
	f.content = listCard(withTopFirst(f.top, f.scroll))
	return f
}

// show keeps what was typed for each item, also when a restart has changed its schema.
func (f *itemForm) show(item workbench.Item) {
	if reflect.DeepEqual(item, f.item) {
		return
	}
	hadFocus := f.hasFocus() && keyOf(item) == keyOf(f.item)
	f.drafts[keyOf(f.item)] = draft{values: f.fields.values(), json: f.json.Text, isJSON: f.asJSON.Checked}
	f.item, f.schema = item, item.Form()
	f.fields = newFormView(f.fieldRow, fieldsOf(f.schema)...)
	kept := f.drafts[keyOf(item)]
	f.fields.fill(kept.values)
	f.followFocus()
	f.json.SetText(kept.json)
	f.asJSON.Checked = kept.isJSON

	setText(f.title, strong(flat(item.Name)))
	reveal(f.asJSON, item.Kind != workbench.KindResource)
	f.runButton.Text = "Run"
	if f.isReadable() {
		f.runButton.Text = "Read"
	}
	f.draw(f.connection.View())
	f.drawBody("")
	f.scroll.ScrollToTop()
	if hadFocus {
		f.focus()
	}
}

func (f *itemForm) isReadable() bool {
	return f.item.Kind == workbench.KindResource || f.item.Kind == workbench.KindTemplate
}

func (f *itemForm) drawBody(problem string) {
	const longestDescription = 2000
	f.body.Objects = nil
	if f.item.Description != "" {
		f.body.Add(text(caption(firstRunes(f.item.Description, longestDescription))))
	}
	switch {
	case f.asJSON.Checked:
		f.body.Add(padded(0, gap/2, f.json))
	case len(f.schema) > 0:
		f.body.Add(f.fields.content)
	case !f.isReadable():
		f.body.Add(text(caption("It takes no arguments.")))
	}
	f.showProblem(problem)
}

// showProblem takes the last problem away if this one is empty.
func (f *itemForm) showProblem(problem string) {
	setText(f.problem, errorCaption(sentence(flat(problem))))
	reveal(f.problem, problem != "")
	refreshWrapped(f.content)
	f.onResized()
}

// neededHeight is that at which nothing has to scroll.
func (f *itemForm) neededHeight() float32 {
	return f.top.MinSize().Height + f.body.MinSize().Height + 2*gap
}

func (f *itemForm) draw(view workbench.View) {
	label := "Subscribe"
	if uri, err := f.uri(); err == nil && slices.Contains(view.Subscriptions, uri) {
		label = "Unsubscribe"
	}
	isOffered := view.CanSubscribe && f.isReadable()
	if label != f.subscription.Text || isOffered != f.subscription.Visible() {
		f.subscription.Text = label
		reveal(f.subscription, isOffered)
		f.top.Refresh()
	}
}

func (f *itemForm) run() {
	request, err := f.request()
	if err != nil {
		f.showProblem(err.Error())
		return
	}
	f.showProblem("")
	f.onRun(request)
}
