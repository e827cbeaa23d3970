//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const switchWidth = 42

// tableItem is what a row of a table shows.
type tableItem interface {
	// key tells the item from the others, and stays the same when it changes.
	key() string
	cells() []*widget.TextSegment
}

// table is a list in which one row can be chosen, by a click or by the arrow keys. It has widgets only for what is in sight.
type table[T tableItem] struct {
	content fyne.CanvasObject
	// onChosen, if it is not nil, follows a click on a row and a move to it.
	onChosen func(T)
	// onPressed, if it is not nil, follows Space and Enter, and a click on the row's switch or on a row that has none.
	onPressed func(T)

	widths columns
	isOn   func(T) bool // nil if the rows have no switch
	list   *gridList
	empty  *fyne.Container

	items     []T
	chosenKey string
	hasFocus  bool
}

// newTable gives each row a switch, unless isOn is nil.
func newTable[T tableItem](widths columns, titles []string, isOn func(T) bool) *table[T] {
	t := &table[T]{widths: widths, isOn: isOn, empty: container.NewStack()}
	t.list = &gridList{onKey: t.typedKey, onFocus: t.setFocus}
	t.list.Length = func() int { return len(t.items) }
	t.list.CreateItem = t.newRow
	t.list.UpdateItem = t.fillRow
	t.list.OnSelected = t.list.Unselect
	t.list.ExtendBaseWidget(t.list)
	header := padded(-gap/4, 0, t.besideSwitch(tight(), widths.header(titles...)))
	t.content = withTop(tight(header, widget.NewSeparator()), container.NewStack(t.list, t.empty))
	return t
}

func (t *table[T]) besideSwitch(toggle, rest fyne.CanvasObject) *fyne.Container {
	if t.isOn == nil {
		return container.NewStack(rest)
	}
	return columns{switchWidth, 0}.row(toggle, rest)
}

// tableRow is the widgets of one line. The list reuses it for whichever item scrolls into sight.
type tableRow struct {
	widget.BaseWidget
	body          fyne.CanvasObject
	toggle, cells *gridSpot
}

func (r *tableRow) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.body) }

func (t *table[T]) newRow() fyne.CanvasObject {
	cells := t.widths.row()
	for range t.widths {
		cells.Objects = append(cells.Objects, blankCell())
	}
	row := &tableRow{toggle: newGridSpot(newSwitchFace()), cells: newGridSpot(cells)}
	row.body = atLeast(fyne.NewSize(0, gridRowHeight), t.besideSwitch(row.toggle, row.cells))
	row.ExtendBaseWidget(row)
	return row
}

func (t *table[T]) fillRow(index int, object fyne.CanvasObject) {
	if index >= len(t.items) {
		return
	}
	item, row := t.items[index], object.(*tableRow)
	setCells(row.cells.content, item.cells()...)
	row.cells.label = item.key()
	row.cells.isChosen = item.key() == t.chosenKey
	row.cells.hasCursor = t.hasFocus && index == max(0, t.indexOf(t.chosenKey))
	row.cells.onTapped = func() { t.click(item, t.isOn == nil) }
	if t.isOn != nil {
		row.toggle.label = "Switch of " + item.key()
		row.toggle.content.(*switchFace).isOn = t.isOn(item)
		row.toggle.onTapped = func() { t.press(item) }
	}
	row.Refresh()
}

// show keeps the chosen item chosen. A list that is scrolled stays on the rows that it shows.
// One at its top shows the new rows there, until they would push the chosen one out of sight.
func (t *table[T]) show(items []T, whenEmpty fyne.CanvasObject) {
	rowPitch := gridRowHeight + theme.Padding()
	offset := t.list.GetScrollOffset()
	topRow := int(offset / rowPitch)
	chosenRow := t.indexOf(t.chosenKey)
	isChosenAtTop := offset == 0 && chosenRow >= 0 && float32(chosenRow)*rowPitch < t.list.Size().Height
	before := t.items
	t.items = items
	if offset > 0 && topRow < len(before) {
		if movedTo := t.indexOf(before[topRow].key()); movedTo >= 0 {
			offset += float32(movedTo-topRow) * rowPitch
		}
	}
	t.list.Refresh()
	t.list.ScrollToOffset(offset)
	if movedTo := t.indexOf(t.chosenKey); isChosenAtTop && movedTo != chosenRow {
		t.list.ScrollTo(movedTo)
	}
	reveal(t.empty, len(items) == 0)
	showWrapped(t.empty, whenEmpty)
}

// reset is for items that have nothing to do with the last ones.
func (t *table[T]) reset() {
	t.list.ScrollToOffset(0)
	t.chosenKey = ""
	t.show(nil, tight())
}
