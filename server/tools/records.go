package tools

import (
	"cmp"
	"context"
	"math"
	"slices"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/internal/settings"
	"mcpdesk/server/store"
)

// recordHandlers reads the server's own records: events, the journal's books, counters and clients.
type recordHandlers struct {
	store   *store.Store
	journal *journal.Journal
}

// scanBatchSize is how many rows of a log are read at a time.
const scanBatchSize = 200

// logScan pages through a bounded log for the rows that pass a filter.
type logScan[Row any] struct {
	read   func(ctx context.Context, from int64, limit int) ([]Row, error) // continues from an id
	id     func(Row) int64
	passes func(Row) bool
}

func (s logScan[Row]) page(ctx context.Context, from int64, limit int) (rows, error) {
	var found []Row
	for len(found) <= limit {
		batch, err := s.read(ctx, from, scanBatchSize)
		if err != nil {
			return rows{}, err
		}
		if len(batch) == 0 {
			break
		}
		from = s.id(batch[len(batch)-1])
		for _, row := range batch {
			if s.passes(row) {
				found = append(found, row)
			}
		}
	}
	return pageOf(found, limit, s.id), nil
}

type eventFilter struct {
	Kind  string `json:"kind,omitempty" jsonschema:"tickets, timers, logs, settings or system; commas between several"`
	Level string `json:"level,omitempty" jsonschema:"this level and those above it"`
	Topic string `json:"topic,omitempty" jsonschema:"this topic and those below it: a passes a/b"`
	After *int64 `json:"after,omitempty" jsonschema:"only events that follow this id, oldest first; pass the last id seen, to poll"`
}

func (h recordHandlers) fetchEvents(ctx context.Context, filter eventFilter, page page) (rows, error) {
	wanted, err := events.ParseFilter(filter.Level, filter.Kind, filter.Topic)
	if err != nil {
		return rows{}, err
	}
	state := accessOf(ctx).state
	scan := logScan[events.Event]{
		read:   h.store.EventsBefore,
		id:     func(e events.Event) int64 { return e.ID },
		passes: func(e events.Event) bool { return state.Shows(e) && wanted.Passes(e) },
	}
	from := cmp.Or(page.after, math.MaxInt64)
	if filter.After != nil {
		scan.read = h.store.EventsAfter
		from = max(page.after, *filter.After)
	}
	return scan.page(ctx, from, page.limit)
}

// recentEvents returns the announced events among the latest, newest first.
func (h recordHandlers) recentEvents(ctx context.Context, state *settings.State) ([]events.Event, error) {
	latest, err := h.store.EventsBefore(ctx, math.MaxInt64, scanBatchSize)
	var shown []events.Event
	for _, event := range latest {
		if state.Shows(event) && len(shown) < maxRows {
			shown = append(shown, event)
		}
	}
	return shown, err
}

// bookQuery makes the row that reads one of the journal's books.
func (h recordHandlers) bookQuery(book journal.Book, description string) *query {
	fetch := func(ctx context.Context, filter journal.Filter, page page) (rows, error) {
		if err := checkChoice("outcome", filter.Outcome, journal.Outcomes...); err != nil {
			return rows{}, err
		}
		h.journal.Flush(ctx)
		scan := logScan[journal.Entry]{
			read: func(ctx context.Context, from int64, limit int) ([]journal.Entry, error) {
				return h.store.Entries(ctx, book, from, limit)
			},
			id:     func(e journal.Entry) int64 { return e.ID },
			passes: filter.Passes,
		}
		return scan.page(ctx, cmp.Or(page.after, math.MaxInt64), page.limit)
	}
	return defineQuery[journal.Entry](query{name: string(book), description: description, adminOnly: true}, fetch)
}

type counterFilter struct {
	Tool string `json:"tool,omitempty"`
}

func (h recordHandlers) listCounters(ctx context.Context, filter counterFilter) ([]journal.Counter, error) {
	h.journal.Flush(ctx)
	counters, err := h.store.Counters(ctx)
	return slices.DeleteFunc(counters, func(c journal.Counter) bool { return !desk.Matches(filter.Tool, c.Tool) }), err
}

type clientFilter struct {
	Name string `json:"name,omitempty"`
}

func (h recordHandlers) listClients(ctx context.Context, filter clientFilter) ([]journal.Client, error) {
	h.journal.Flush(ctx)
	clients, err := h.store.Clients(ctx)
	return slices.DeleteFunc(clients, func(c journal.Client) bool { return !desk.Matches(filter.Name, c.Name) }), err
}
