//go:build cgo

package ui

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/tickets"
	"mcpdesk/runtime/ticketapi"
)

var ticketColumns = columns{100, 0, 200, 80}

var statusColors = map[string]fyne.ThemeColorName{
	"open":    theme.ColorNamePrimary,
	"pending": theme.ColorNameWarning,
	"solved":  theme.ColorNameSuccess,
}

// ticketTable lists tickets, newest first, fifty at a time.
type ticketTable struct {
	*shell
	desk    tickets.Desk
	content fyne.CanvasObject

	filter *widget.Select
	more   *widget.Button
	list   *widget.List
	empty  *fyne.Container

	shown   ticketapi.TicketPage
	request int    // numbers the loads, so that a slow one cannot overwrite a later one
	source  string // what the rows were read from
}

func newTicketTable(sh *shell, desk tickets.Desk) *ticketTable {
	t := &ticketTable{shell: sh, desk: desk, empty: container.NewStack()}
	t.filter = widget.NewSelect(tickets.Statuses, func(string) { t.reload() })
	t.filter.Selected = tickets.Statuses[0]
	t.more = widget.NewButton("Show older", func() { t.load(t.shown.NextCursor) })
	t.more.Hide()
	t.list = widget.NewList(
		func() int { return len(t.shown.Tickets) },
		func() fyne.CanvasObject { return ticketColumns.row(blankCell(), blankCell(), blankCell(), blankCell()) },
		t.drawRow)
	t.list.OnSelected = func(row widget.ListItemID) {
		t.list.UnselectAll()
		t.showThread(t.shown.Tickets[row].ID)
	}
	refresh := widget.NewButtonWithIcon("Refresh", theme.ViewRefreshIcon(), t.reload)
	bar := container.NewHBox(widget.NewRichText(strong("Tickets")), layout.NewSpacer(), t.more, t.filter, refresh)
	table := withTop(ticketColumns.header("Id", "Subject", "Email", "Status"), container.NewStack(t.list, t.empty))
	t.content = withTop(padded(gap/3, 0, bar), card(table))
	return t
}

func (t *ticketTable) drawRow(row widget.ListItemID, object fyne.CanvasObject) {
	ticket := t.shown.Tickets[row]
	setCells(object,
		plain(ticket.ID),
		plain(singleSpaced(ticket.Subject)),
		plain(ticket.Requester),
		tinted(statusColors[ticket.Status], strong(ticket.Status)))
}

// follow reloads when the app starts to talk to another server, or when the store has been written to.
func (t *ticketTable) follow(snapshot app.Snapshot, isInSight bool) {
	source := fmt.Sprint(snapshot.Probe, snapshot.Server.StoreID, snapshot.Container.StoreID, snapshot.StoreWritten)
	showsOlder := len(t.shown.Tickets) > ticketapi.PageSize // which a reload would drop
	if source != t.source && isInSight && !showsOlder {
		t.reload()
	}
	t.source = source
}

func (t *ticketTable) reload() { t.load("") }

// load reads the first page, or adds the one after cursor.
func (t *ticketTable) load(cursor string) {
	t.request++
	request := t.request
	status := t.filter.Selected
	t.work.background(func() func() {
		page, err := t.desk.Tickets(t.work.ctx, status, cursor)
		return func() {
			if request != t.request {
				return
			}
			if cursor == "" {
				t.drawPage(page, err)
			} else {
				t.drawOlder(page, err)
			}
		}
	})
}

func (t *ticketTable) drawOlder(page ticketapi.TicketPage, err error) {
	firstNew := len(t.shown.Tickets)
	if err == nil {
		page.Tickets = append(t.shown.Tickets, page.Tickets...)
	}
	t.drawPage(page, err)
	t.list.ScrollTo(firstNew)
}

func (t *ticketTable) drawPage(page ticketapi.TicketPage, err error) {
	t.shown = page
	if err != nil {
		show(t.empty, emptyState("The tickets cannot be read", sentence(t.shortPath(err.Error()))))
	} else {
		show(t.empty, emptyState("No ticket has this status", "Choose another, or run the CRUD test to make one."))
	}
	reveal(t.empty, len(page.Tickets) == 0)
	reveal(t.more, page.NextCursor != "")
	t.content.Refresh()
}

func (t *ticketTable) showThread(id string) {
	t.jobs.run("Reading the ticket", func(ctx context.Context) (func(), error) {
		ticket, err := t.desk.Ticket(ctx, id)
		if err != nil {
			return nil, err
		}
		return func() { t.dialogs.showReport(ticket.ID+" ("+ticket.Status+")", questionWidth, threadView(ticket)) }, nil
	})
}

// threadView shortens a long thread: laying one out at the server's limits would stall the window.
func threadView(ticket ticketapi.Ticket) fyne.CanvasObject {
	const mostMessages = 50
	const mostCharacters = 4000
	thread := ticket.Thread()
	isShortened := len(thread) > mostMessages
	items := []fyne.CanvasObject{text(strong(ticket.Subject))}
	for _, message := range thread[:min(len(thread), mostMessages)] {
		body := firstRunes(message.Body, mostCharacters)
		if body != message.Body {
			isShortened = true
		}
		byline := message.Author + ", " + message.At.Local().Format("2 Jan 2006 15:04")
		items = append(items, text(caption(byline), plain(body)))
	}
	if isShortened {
		items = append(items, text(caption("This is shortened. `mcpdesk tickets "+ticket.ID+"` prints all of it.")))
	}
	return rows(items)
}
