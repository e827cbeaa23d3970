package web

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"

	"mcpdesk/server/desk"
	"mcpdesk/server/tools"
)

const (
	pageRows       = 50
	maxActionBytes = 4 << 20
)

func (s Site) adminAction(w http.ResponseWriter, r *http.Request) {
	arguments, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxActionBytes))
	if err != nil {
		failure := failed(http.StatusRequestEntityTooLarge,
			"The body broke off, or exceeds the limit of 4 MiB.", "Send a smaller one.")
		respondJSON(w, failure, failure.Status)
		return
	}
	arguments = bytes.TrimPrefix(arguments, []byte("\ufeff")) // PowerShell sends a byte order mark
	result, failure := s.AdminAPI.Run(r.Context(), r.PathValue("action"), bytes.TrimSpace(arguments))
	if failure != nil {
		respondJSON(w, failure, StatusOf(w, &failure.Failure))
		return
	}
	respondJSON(w, result, http.StatusOK)
}

// cursorOf is the number below which a list continues, or 0 for its first page.
func cursorOf(r *http.Request) int64 {
	number, _ := strconv.ParseInt(r.URL.Query().Get("before"), 10, 64)
	return max(number, 0)
}

// olderLink links to the rest of a list, under the same filter.
func olderLink(r *http.Request, last int64) string {
	query := r.URL.Query()
	query.Set("before", strconv.FormatInt(last, 10))
	return "?" + query.Encode()
}

// newestLink links from a later page of a list to its first. On the first page it is empty.
func newestLink(r *http.Request) string {
	if cursorOf(r) == 0 {
		return ""
	}
	query := r.URL.Query()
	query.Del("before")
	return "?" + query.Encode()
}

// queryOf is a request's query with its question mark, or is empty.
func queryOf(r *http.Request) string {
	query := r.URL.Query().Encode()
	if query == "" {
		return ""
	}
	return "?" + query
}

type ticketsPage struct {
	Filter    desk.TicketFilter `json:"filter"`
	Tickets   []desk.Summary    `json:"tickets"`
	Older     string            `json:"older,omitempty"`
	Problem   string            `json:"problem,omitempty"` // with the filter
	ListQuery string            `json:"-"`                 // the list's query, which its links carry along
	Newest    string            `json:"-"`
}

func readTickets(r *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	query := r.URL.Query()
	filter := desk.TicketFilter{
		Status:      query.Get("status"),
		Attribution: query.Get("attribution"),
		Query:       query.Get("query"),
	}
	tickets, failure := viewer.Tickets(r.Context(), filter, cursorOf(r), pageRows+1)
	page := ticketsPage{Filter: filter, Tickets: tickets, ListQuery: queryOf(r), Newest: newestLink(r)}
	if failure != nil {
		page.Problem = failure.Error
	}
	if len(page.Tickets) > pageRows {
		page.Tickets = page.Tickets[:pageRows]
		page.Older = olderLink(r, page.Tickets[pageRows-1].Number())
	}
	return page, nil
}

type ticketPage struct {
	*desk.Ticket
	List string `json:"-"` // the page of the list that the viewer came from
}

func readTicket(r *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	id := r.PathValue("id")
	ticket, failure := viewer.Ticket(r.Context(), id)
	if ticket == nil && failure == nil {
		failure = failed(http.StatusNotFound, "There is no ticket "+desk.Quote(id)+".", "It may have been deleted.")
	}
	return ticketPage{ticket, "/admin" + queryOf(r)}, failure
}

type overviewPage struct {
	tools.Overview
	Tools  []tools.ToolRule `json:"-"`
	Export string           `json:"-"`
}

func readOverview(r *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	overview, failure := viewer.Overview(r.Context())
	export, _ := json.MarshalIndent(overview.Settings, "", "  ") // our own type always encodes
	return overviewPage{overview, viewer.Tools(), string(export)}, failure
}

type eventsPage struct {
	tools.Overview
	Broker tools.BrokerStatus `json:"broker"`
}

func readEvents(r *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	overview, failure := viewer.Overview(r.Context())
	if failure != nil {
		return nil, failure
	}
	broker, failure := viewer.BrokerStatus(r.Context())
	return eventsPage{overview, broker}, failure
}
