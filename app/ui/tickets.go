//go:build cgo

package ui

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/tickets"
	"mcpdesk/runtime/ticketapi"
)

var (
	ticketColumns = columns{100, 0, 200, 80}
	statusColors  = map[string]fyne.ThemeColorName{"open": theme.ColorNamePrimary, "pending": theme.ColorNameWarning, "solved": theme.ColorNameSuccess}
)

// ticketTable lists tickets, newest first, fifty at a time.
type ticketTable struct {
	ui      *ui
	content fyne.CanvasObject

	filter *widget.Select
	more   *widget.Button
	list   *widget.List
	empty  *fyne.Container

	shown   ticketapi.TicketPage
	request int    // numbers the loads, so that a slow one cannot overwrite a later one
	source  string // what the rows were read from
}

func newTicketTable(u *ui) *ticketTable {
	t := &ticketTable{ui: u, empty: container.NewStack()}
	t.filter = widget.NewSelect(tickets.Statuses, func(string) { t.reload() })
	t.filter.Selected = tickets.Statuses[0]
	t.more = widget.NewButton("Show older", func() { t.load(t.shown.NextCursor) })
	t.more.Hide()
	t.list = widget.NewList(func() int { return len(t.shown.Tickets) }, func() fyne.CanvasObject {
		return ticketColumns.row(oneLine(plain(" ")), oneLine(plain(" ")), oneLine(plain(" ")), oneLine(plain(" ")))
	}, t.drawRow)
	t.list.OnSelected = func(row widget.ListItemID) {
		t.list.UnselectAll()
		t.showThread(t.shown.Tickets[row].ID)
	}
	bar := container.NewHBox(widget.NewRichText(strong("Tickets")), layout.NewSpacer(), t.more, t.filter,
		widget.NewButtonWithIcon("Refresh", theme.ViewRefreshIcon(), t.reload))
	table := container.NewBorder(ticketColumns.header("Id", "Subject", "Email", "Status"), nil, nil, nil, container.NewStack(t.list, t.empty))
	t.content = container.NewBorder(padded(gap/3, 0, bar), nil, nil, nil, card(table))
	return t
}

func (t *ticketTable) drawRow(row widget.ListItemID, object fyne.CanvasObject) {
	ticket, cells := t.shown.Tickets[row], object.(*fyne.Container).Objects
	for i, cell := range []*widget.TextSegment{
		plain(ticket.ID), plain(strings.Join(strings.Fields(ticket.Subject), " ")), plain(ticket.Requester), tinted(statusColors[ticket.Status], strong(ticket.Status)),
	} {
		setText(cells[i].(*widget.RichText), cell)
	}
}

// follow reloads when the app starts to talk to another server, or when the store has been written to.
func (t *ticketTable) follow(snapshot app.Snapshot) {
	source := fmt.Sprint(snapshot.Probe, snapshot.Server.StoreID, snapshot.Container.StoreID, snapshot.StoreWritten)
	if source != t.source && t.ui.current == t.ui.test && !t.ui.services.Instance.InTray() && len(t.shown.Tickets) <= ticketapi.PageSize {
		t.reload()
	}
	t.source = source
}

func (t *ticketTable) reload() { t.load("") }

// load reads the first page, or adds the one after cursor.
func (t *ticketTable) load(cursor string) {
	t.request++
	request, status := t.request, t.filter.Selected
	t.ui.background(func() func() {
		page, err := t.ui.services.Tickets.Desk.Tickets(t.ui.ctx, status, cursor)
		return func() {
			if request != t.request {
				return
			}
			if cursor != "" && err == nil {
				page.Tickets = append(t.shown.Tickets, page.Tickets...)
			}
			firstNew := len(t.shown.Tickets)
			t.shown = page
			t.drawPage(err)
			if cursor != "" {
				t.list.ScrollTo(firstNew)
			}
		}
	})
}

func (t *ticketTable) drawPage(err error) {
	if err != nil {
		show(t.empty, emptyState("The tickets cannot be read", sentence(t.ui.services.Home.ShortPath(err.Error()))))
	} else {
		show(t.empty, emptyState("No ticket has this status", "Choose another, or run the CRUD test to make one."))
	}
	reveal(t.empty, len(t.shown.Tickets) == 0)
	reveal(t.more, t.shown.NextCursor != "")
	t.content.Refresh()
}

func (t *ticketTable) showThread(id string) {
	t.ui.job("Reading the ticket", func(ctx context.Context) (func(), error) {
		ticket, err := t.ui.services.Tickets.Desk.Ticket(ctx, id)
		if err != nil {
			return nil, err
		}
		return func() {
			// Laying out a thread at the server's limits would stall the window.
			const mostMessages, mostCharacters = 50, 4000
			items, thread := []fyne.CanvasObject{text(strong(ticket.Subject))}, ticket.Thread()
			whole := len(thread) <= mostMessages
			for _, message := range thread[:min(len(thread), mostMessages)] {
				body := fmt.Sprintf("%.*s", mostCharacters, message.Body)
				whole = whole && body == message.Body
				items = append(items, text(caption(message.Author+", "+message.At.Local().Format("2 Jan 2006 15:04")), plain(body)))
			}
			if !whole {
				items = append(items, text(caption("This is shortened. `mcpdesk tickets "+ticket.ID+"` prints all of it.")))
			}
			t.ui.showReport(ticket.ID+" ("+ticket.Status+")", questionWidth, rows(items))
		}, nil
	})
}
