//go:build cgo

package ui

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/assets"
)

// page is one of the window's pages.
type page interface {
	content() fyne.CanvasObject
	// draw follows a new snapshot.
	draw(app.Snapshot)
}

type sidebarItem struct {
	title string
	icon  fyne.Resource
	page  page
	// onOpen, if it is not nil, reads what the page does not keep fresh while it is out of sight.
	onOpen func()
	// onChosen, if it is not nil, comes first when the user presses the page's button or its shortcut.
	onChosen func()
	// onLeave, if it is not nil, stops what the page does only while it is in sight.
	onLeave func()

	button *widget.Button
	row    fyne.CanvasObject
}

func (i *sidebarItem) isAdvanced() bool {
	_, isAdvanced := i.page.(advancedPage)
	return isAdvanced
}

// sidebar has a button for each page, and knows which page is in front.
type sidebar struct {
	work         *worker
	window       *mainWindow
	dialogs      *dialogs
	configurator tickets.Configurator

	buttons *fyne.Container
	stage   *fyne.Container // holds the page in front

	items         []*sidebarItem
	current       page
	showsAdvanced bool
}

func newSidebar(work *worker, window *mainWindow, dialogs *dialogs, configurator tickets.Configurator) *sidebar {
	return &sidebar{
		work:         work,
		window:       window,
		dialogs:      dialogs,
		configurator: configurator,
		buttons:      container.NewVBox(),
		stage:        container.NewStack(),
	}
}

// add gives the page a button, and the next digit as its shortcut. Advanced pages are indented, and count apart, with Shift.
func (s *sidebar) add(item sidebarItem) {
	open := func() {
		if item.onChosen != nil {
			item.onChosen()
		}
		s.open(item.page)
	}
	item.button = widget.NewButtonWithIcon(item.title, item.icon, open)
	item.button.Alignment = widget.ButtonAlignLeading
	s.items = append(s.items, &item)

	number := 0
	for _, other := range s.items {
		if other.isAdvanced() == item.isAdvanced() {
			number++
		}
	}
	key := fyne.KeyName(strconv.Itoa(number))
	if item.isAdvanced() {
		item.row = container.New(layout.NewCustomPaddedLayout(0, 0, 2*gap, 0), item.button)
		addShiftedShortcut(s.window.Canvas(), key, open)
	} else {
		item.row = item.button
		addShortcut(s.window.Canvas(), key, open)
	}
	s.buttons.Add(item.row)
}

func (s *sidebar) isOpen(p page) bool { return p == s.current }

// open brings a page to the front.
func (s *sidebar) open(wanted page) {
	s.dialogs.closeReport()
	isDialogOpen := s.window.Canvas().Overlays().Top() != nil
	if !s.isOpen(wanted) && !s.hasFocus() && !isDialogOpen {
		s.window.Canvas().Unfocus() // which saves a setting, and keeps the keys from a control that is out of sight
	}
	if s.current != nil && !s.isOpen(wanted) {
		if leave := s.itemOf(s.current).onLeave; leave != nil {
			leave()
		}
	}
	s.current = wanted
	item := s.itemOf(wanted)
	if item.isAdvanced() && !s.showsAdvanced {
		s.turnOnAdvancedPages()
	}
	s.drawButtons()
	show(s.stage, wanted.content())
	if item.onOpen != nil {
		item.onOpen()
	}
}

func (s *sidebar) hasFocus() bool {
	focused := s.window.Canvas().Focused()
	return slices.ContainsFunc(s.items, func(item *sidebarItem) bool { return focused == item.button })
}

func (s *sidebar) itemOf(p page) *sidebarItem {
	i := slices.IndexFunc(s.items, func(item *sidebarItem) bool { return item.page == p })
	return s.items[i]
}

func (s *sidebar) turnOnAdvancedPages() {
	s.work.spawn(func() {
		_, _ = s.configurator.Set(s.work.ctx, state.AdvancedPagesKey, "true") // the banner tells of a file that cannot be read
	})
}

func (s *sidebar) drawPages(snapshot app.Snapshot) {
	for _, item := range s.items {
		item.page.draw(snapshot)
	}
}

func (s *sidebar) draw(settings state.Settings) {
	s.showsAdvanced = settings.AdvancedPages
	s.drawButtons()
}

func (s *sidebar) drawButtons() {
	for _, item := range s.items {
		isOpen := s.isOpen(item.page)
		reveal(item.row, isOpen || s.showsAdvanced || !item.isAdvanced())
		item.button.Importance = widget.LowImportance
		if isOpen {
			item.button.Importance = widget.MediumImportance
		}
	}
	s.buttons.Refresh()
}

func brand() fyne.CanvasObject {
	logo := canvas.NewImageFromResource(appIcon)
	logo.SetMinSize(fyne.NewSquareSize(26))
	name := widget.NewRichText(strong(assets.AppName))
	return padded(gap/3, gap/3, container.NewHBox(container.NewCenter(logo), container.NewCenter(name)))
}
