package web

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"net/url"

	"mcpdesk/server/desk"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/tools"
)

type logPage struct {
	tools.Records
	Book   journal.Book    `json:"book"`
	Filter journal.Filter  `json:"filter"`
	Total  journal.Counter `json:"total"`
	Bars   []bar           `json:"-"`
	Older  string          `json:"older,omitempty"`
	Newest string          `json:"-"`
}

// IsFiltered reports whether some entries may be left out.
func (p logPage) IsFiltered() bool { return p.Filter != journal.Filter{} }

// LinkWith links to the first page of this view, with one parameter changed.
func (p logPage) LinkWith(name, value string) string {
	query := url.Values{
		"book":      {string(p.Book)},
		"tool":      {p.Filter.Tool},
		"principal": {p.Filter.Principal},
		"outcome":   {p.Filter.Outcome},
		"ticket_id": {p.Filter.TicketID},
	}
	query.Set(name, value)
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return "?" + query.Encode() + "#books"
}

// bar is a counter's line of the chart. Its parts end at these percentages of the busiest tool's calls.
type bar struct {
	journal.Counter
	OKEnd, FailedEnd, DeniedEnd float64
}

func readLog(r *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	book, err := desk.OneOf("book", cmp.Or(r.URL.Query().Get("book"), string(journal.Audit)), []journal.Book{journal.Audit, journal.Trace, journal.Errors})
	if err != nil {
		return nil, failed(http.StatusNotFound, "The log has no such book.", "Choose audit, trace or errors.")
	}
	query := r.URL.Query()
	filter := journal.Filter{
		Tool: query.Get("tool"), Principal: query.Get("principal"), Outcome: query.Get("outcome"), TicketID: query.Get("ticket_id"),
	}
	records, failure := viewer.Records(r.Context(), book, filter, cmp.Or(before(r), math.MaxInt64), pageRows)
	page := logPage{Records: records, Book: book, Filter: filter, Newest: newest(r)}
	if page.HasMore {
		page.Older = olderThan(r, page.Entries[len(page.Entries)-1].ID)
	}
	for _, c := range page.Counters {
		percent := func(calls int64) float64 { return math.Ceil(1000*float64(calls)/float64(page.Counters[0].Calls)) / 10 }
		page.Bars = append(page.Bars, bar{c, percent(c.Calls - c.Failed - c.Denied), percent(c.Calls - c.Denied), percent(c.Calls)})
		page.Total.Calls, page.Total.Failed, page.Total.Denied = page.Total.Calls+c.Calls, page.Total.Failed+c.Failed, page.Total.Denied+c.Denied
	}
	return page, failure
}
