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
	pageRows      = 50
	maxChoreBytes = 4 << 20
)

func (s site) chore(w http.ResponseWriter, r *http.Request) {
	arguments, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxChoreBytes))
	if err != nil {
		failure := failed(http.StatusRequestEntityTooLarge, "The body broke off, or exceeds the limit of 4 MiB.", "Send a smaller one.")
		respondJSON(w, failure, failure.Status)
		return
	}
	result, failure := s.service.Chore(r.Context(), r.PathValue("chore"), bytes.TrimSpace(bytes.TrimPrefix(arguments, []byte("\ufeff"))))
	if failure != nil {
		respondJSON(w, failure, StatusOf(w, &failure.Failure))
		return
	}
	respondJSON(w, result, http.StatusOK)
}

// before is where a list goes on from, or 0 for its start.
func before(r *http.Request) int64 {
	number, _ := strconv.ParseInt(r.URL.Query().Get("before"), 10, 64)
	return max(number, 0)
}

// olderThan links to the rest of a list, under the same filter.
func olderThan(r *http.Request, last int64) string {
	query := r.URL.Query()
	query.Set("before", strconv.FormatInt(last, 10))
	return "?" + query.Encode()
}

type ticketsPage struct {
	Filter  desk.TicketFilter `json:"filter"`
	Tickets []desk.Summary    `json:"tickets"`
	Older   string            `json:"older,omitempty"`
	Problem string            `json:"problem,omitempty"` // with the filter
}

func readTickets(r *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	query := r.URL.Query()
	page := ticketsPage{Filter: desk.TicketFilter{Status: query.Get("status"), Attribution: query.Get("attribution"), Query: query.Get("query")}}
	var failure *tools.Failure
	if page.Tickets, failure = viewer.Tickets(r.Context(), page.Filter, before(r), pageRows+1); failure != nil {
		page.Problem = failure.Error
	}
	if len(page.Tickets) > pageRows {
		last, _ := desk.TicketNumber(page.Tickets[pageRows-1].ID)
		page.Tickets, page.Older = page.Tickets[:pageRows], olderThan(r, last)
	}
	return page, nil
}

func readTicket(r *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	ticket, failure := viewer.Ticket(r.Context(), r.PathValue("id"))
	if ticket == nil && failure == nil {
		failure = failed(http.StatusNotFound, "There is no ticket "+desk.Quote(r.PathValue("id"))+".", "It may have been deleted.")
	}
	return ticket, failure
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
