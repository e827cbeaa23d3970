//go:build cgo

package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize/english"

	"mcpdesk/app/toolbook"
	"mcpdesk/app/workbench"
)

// itemBrowser is a list of tools, resources or prompts, beside the chosen one's form and its result.
type itemBrowser struct {
	*shell
	content *fyne.Container
	filter  *textField
	table   *table[itemRow]
	form    *itemForm
	runs    *runPanel

	panes        fyne.CanvasObject
	formSplit    *container.Split
	fittedOffset float64 // as fitForm last left the divider
	underForm    *fyne.Container
	failure      *streamView // of a start
	failureCard  fyne.CanvasObject
	noItems      *fyne.Container

	view  workbench.View
	group itemGroup
	// lastChosen has a key for each group's noun.
	lastChosen map[string]string
}

func newItemBrowser(sh *shell, form *itemForm, runs *runPanel) *itemBrowser {
	b := &itemBrowser{shell: sh, form: form, runs: runs, group: itemGroups[0], lastChosen: map[string]string{}}
	b.table = newTable[itemRow](columns{0}, []string{""}, nil)
	b.table.onChosen = b.choose
	b.table.onPressed = func(itemRow) { form.focus() }
	b.filter = newField()
	b.filter.OnChanged = func(string) { b.drawList() }
	b.filter.OnSubmitted = func(string) { b.table.typedKey(&fyne.KeyEvent{Name: fyne.KeyReturn}) }
	list := withTopFirst(padded(gap/4, 0, b.filter), container.NewStack(b.table.list, b.table.empty))

	b.failure = newStreamView(sh, workbench.Stderr, "It wrote nothing to stderr.")
	title := withTrailing(verdict("The server did not start", false), copyButton(b.failure.copy))
	b.failureCard = listCard(withTopFirst(tight(title, widget.NewSeparator()), b.failure.code.content))

	b.underForm = container.NewStack(runs.content)
	b.formSplit = container.NewVSplit(form.content, b.underForm)
	b.fittedOffset = b.formSplit.Offset
	form.onResized = b.fitForm
	panes := container.NewHSplit(listCard(list), b.formSplit)
	panes.Offset = 0.29
	b.panes = panes
	b.noItems = container.NewStack()
	b.content = container.NewStack(b.noItems)
	return b
}

// fitForm leaves the result all the room that the form does not need, until the user moves the divider.
func (b *itemBrowser) fitForm() {
	const largestShare = 0.55
	room := b.formSplit.Size().Height
	if room > 0 && b.formSplit.Offset == b.fittedOffset {
		b.fittedOffset = min(float64(b.form.neededHeight()/room), largestShare)
		b.formSplit.SetOffset(b.fittedOffset)
	}
}

func (b *itemBrowser) focus() {
	if len(b.table.items) > 0 {
		b.window.Canvas().Focus(b.table.list) // the table knows its canvas only once it has been painted
	}
}

func (b *itemBrowser) showGroup(group itemGroup) {
	if group.noun == b.group.noun {
		return
	}
	b.group = group
	b.table.reset()
	b.filter.Text = "" // without its OnChanged
	b.drawList()
}

// reveal chooses the item, if the present group has it.
func (b *itemBrowser) reveal(item workbench.Item) {
	b.filter.SetText("")
	if place := b.table.indexOf(keyOf(item)); place >= 0 {
		b.table.choose(b.table.items[place])
	}
}

func (b *itemBrowser) choose(row itemRow) {
	b.lastChosen[b.group.noun] = row.key()
	if row.key() != keyOf(b.form.item) {
		b.runs.follow(row.Item)
	}
	b.form.show(row.Item)
}

func (b *itemBrowser) draw(view workbench.View) {
	isListedAnew := view.Listings != b.view.Listings
	b.view = view
	if isListedAnew {
		b.drawList()
	}
	b.form.draw(view)
	b.runs.draw(view)

	hasItems := len(b.group.items(view)) > 0
	switch {
	case hasItems && view.FailedToStart:
		showIfOther(b.content, b.panes)
		showIfOther(b.underForm, b.failureCard)
	case hasItems:
		showIfOther(b.content, b.panes)
		showIfOther(b.underForm, b.runs.content)
	case view.FailedToStart:
		showIfOther(b.content, b.failureCard)
	default:
		show(b.noItems, card(b.whyNoItems()))
		showIfOther(b.content, b.noItems)
	}
	if isListedAnew {
		b.fitForm() // the first list comes before the panes have a size
	}
	if view.FailedToStart {
		b.failure.draw(view.Output, view.Problem)
	}
}

func (b *itemBrowser) whyNoItems() fyne.CanvasObject {
	plural := b.group.noun + "s"
	switch {
	case b.view.Listings == 0:
		return emptyState("Starting the server…", "Output shows what it has said so far.")
	case b.view.ListProblem != "" && b.group.noun != string(workbench.KindTool):
		return emptyState("No "+plural+" could be listed", flat(b.view.ListProblem))
	}
	return emptyState("This server has no "+plural, "If you have added one, press Restart.")
}

// drawList keeps the chosen item if it is still listed, and otherwise chooses the first.
func (b *itemBrowser) drawList() {
	all := b.group.items(b.view)
	query := strings.ToLower(strings.TrimSpace(b.filter.Text))
	var rows []itemRow
	for _, item := range all {
		if strings.Contains(strings.ToLower(item.Name+" "+item.Title), query) {
			isOfItem := func(change toolbook.Change) bool { return item.Kind == workbench.KindTool && change.Tool == item.Name }
			rows = append(rows, itemRow{Item: item, hasChanged: slices.ContainsFunc(b.view.ToolChanges, isOfItem)})
		}
	}
	b.filter.SetPlaceHolder("Filter " + withCommas(len(all)) + " " + english.PluralWord(len(all), b.group.noun, ""))
	b.filter.Refresh()
	b.table.show(rows, emptyState("Nothing fits", "Shorten the filter."))
	if len(rows) > 0 {
		b.table.choose(rows[max(0, b.table.indexOf(b.lastChosen[b.group.noun]))])
	}
}
