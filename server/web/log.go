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

func barOf(counter journal.Counter, mostCalls int64) bar {
	percent := func(calls int64) float64 { return math.Ceil(1000*float64(calls)/float64(mostCalls)) / 10 }
	return bar{
		Counter:   counter,
		OKEnd:     percent(counter.Calls - counter.Failed - counter.Denied),
		FailedEnd: percent(counter.Calls - counter.Denied),
		DeniedEnd: percent(counter.Calls),
	}
}

func readLog(r *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	query := r.URL.Query()
	books := []journal.Book{journal.Audit, journal.Trace, journal.Errors}
	book, err := desk.OneOf("book", cmp.Or(query.Get("book"), string(journal.Audit)), books)
	if err != nil {
		return nil, failed(http.StatusNotFound, "The log has no such book.", "Choose audit, trace or errors.")
	}
	filter := journal.Filter{
		Tool:      query.Get("tool"),
		Principal: query.Get("principal"),
		Outcome:   query.Get("outcome"),
		TicketID:  query.Get("ticket_id"),
	}
	records, failure := viewer.Records(r.Context(), book, filter, cmp.Or(cursorOf(r), math.MaxInt64), pageRows)
	page := logPage{Records: records, Book: book, Filter: filter, Newest: newestLink(r)}
	if page.HasMore {
		page.Older = olderLink(r, page.Entries[len(page.Entries)-1].ID)
	}
	for _, counter := range page.Counters {
		page.Bars = append(page.Bars, barOf(counter, page.Counters[0].Calls)) // the busiest tool comes first
		page.Total.Calls += counter.Calls
		page.Total.Failed += counter.Failed
		page.Total.Denied += counter.Denied
	}
	return page, failure
}
