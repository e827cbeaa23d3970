package web

import (
	"cmp"
	"math"
	"net/http"

	"mcpdesk/server/desk"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/tools"
)

type logPage struct {
	tools.Records
	Book  journal.Book    `json:"book"`
	Total journal.Counter `json:"total"`
	Bars  []bar           `json:"-"`
	Older string          `json:"older,omitempty"`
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
	records, failure := viewer.Records(r.Context(), book, cmp.Or(before(r), math.MaxInt64), pageRows+1)
	page := logPage{Records: records, Book: book}
	if len(page.Entries) > pageRows {
		page.Entries, page.Older = page.Entries[:pageRows], olderThan(r, page.Entries[pageRows-1].ID)
	}
	for _, c := range page.Counters {
		percent := func(calls int64) float64 { return math.Ceil(1000*float64(calls)/float64(page.Counters[0].Calls)) / 10 }
		page.Bars = append(page.Bars, bar{c, percent(c.Calls - c.Failed - c.Denied), percent(c.Calls - c.Denied), percent(c.Calls)})
		page.Total.Calls, page.Total.Failed, page.Total.Denied = page.Total.Calls+c.Calls, page.Total.Failed+c.Failed, page.Total.Denied+c.Denied
	}
	return page, failure
}
