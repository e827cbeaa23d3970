package tools

import (
	"context"
	"time"

	"mcpdesk/server/internal/journal"
)

// Records is the counters, and the newest entries of one book.
type Records struct {
	Counters []journal.Counter `json:"counters"`
	Entries  []journal.Entry   `json:"entries"`
	Tracing  bool              `json:"tracing"`
	// Runs is the same entries, with repeats folded.
	Runs    []Run `json:"-"`
	HasMore bool  `json:"-"`
}

// Run is an entry, and the repeats of it that came just before.
type Run struct {
	journal.Entry
	Count int
	Since time.Time
}

// add takes the next older entry, unless that would make more than maxRuns.
func (r *Records) add(entry journal.Entry, maxRuns int) (added bool) {
	last := len(r.Runs) - 1
	switch {
	case last >= 0 && entry.Repeats(r.Runs[last].Entry):
		r.Runs[last].Count++
		r.Runs[last].Since = entry.At
	case len(r.Runs) < maxRuns:
		r.Runs = append(r.Runs, Run{Entry: entry, Count: 1, Since: entry.At})
	default:
		return false
	}
	r.Entries = append(r.Entries, entry)
	return true
}

// Records reads up to maxRuns runs of the matching entries that precede an id. Only an admin may ask.
func (v Viewer) Records(
	ctx context.Context, book journal.Book, filter journal.Filter, before int64, maxRuns int,
) (Records, *Failure) {
	return asAdmin(ctx, v, func(ctx context.Context) (Records, error) {
		counters, err := v.pages.records.listCounters(ctx, counterFilter{})
		if err != nil {
			return Records{}, err
		}
		records := Records{Counters: counters, Entries: []journal.Entry{}, Tracing: v.access.state.Audit}
		for {
			batch, err := v.pages.records.store.Entries(ctx, book, before, scanBatchSize)
			if err != nil || len(batch) == 0 {
				return records, err
			}
			for _, entry := range batch {
				if filter.Passes(entry) && !records.add(entry, maxRuns) {
					records.HasMore = true
					return records, nil
				}
			}
			before = batch[len(batch)-1].ID
		}
	})
}
