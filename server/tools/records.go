package tools

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"time"

	"mcpdesk/assets"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/journal"
)

// scanStride is how many rows of a log are read at a time.
const scanStride = 200

// scan pages through a bounded log for the rows that pass. read continues from an id.
func scan[Row any](from int64, limit int, read func(from int64, limit int) ([]Row, error), id func(Row) int64, passes func(Row) bool) (rows, error) {
	var found []Row
	for len(found) <= limit {
		batch, err := read(from, scanStride)
		if err != nil {
			return rows{}, err
		}
		if len(batch) == 0 {
			break
		}
		from = id(batch[len(batch)-1])
		found = append(found, slices.DeleteFunc(batch, func(row Row) bool { return !passes(row) })...)
	}
	return pageOf(found, limit, id), nil
}

type eventFilter struct {
	Kind  string `json:"kind,omitempty" jsonschema:"tickets, timers, logs, settings or system; commas between several"`
	Level string `json:"level,omitempty" jsonschema:"this level and those above it"`
	Topic string `json:"topic,omitempty" jsonschema:"this topic and those below it: a passes a/b"`
	After *int64 `json:"after,omitempty" jsonschema:"only events that follow this id, oldest first; pass the last id seen, to poll"`
}

func (s *Service) fetchEvents(ctx context.Context, filter eventFilter, page page) (rows, error) {
	wanted, err := events.ParseFilter(filter.Level, filter.Kind, filter.Topic)
	if err != nil {
		return rows{}, err
	}
	from, read := cmp.Or(page.after, math.MaxInt64), s.store.EventsBefore
	if filter.After != nil {
		from, read = max(page.after, *filter.After), s.store.EventsAfter
	}
	state := accessOf(ctx).state
	return scan(from, page.limit, func(from int64, limit int) ([]events.Event, error) { return read(ctx, from, limit) },
		func(e events.Event) int64 { return e.ID }, func(e events.Event) bool { return state.Shows(e) && wanted.Passes(e) })
}

// bookQuery makes the row that reads one of the journal's books.
func (s *Service) bookQuery(book journal.Book, description string) *query {
	return defineQuery[journal.Entry](query{name: string(book), description: description, adminOnly: true},
		func(ctx context.Context, filter journal.Filter, page page) (rows, error) {
			if err := checkChoice("outcome", filter.Outcome, journal.Outcomes...); err != nil {
				return rows{}, err
			}
			s.journal.Flush(ctx)
			return scan(cmp.Or(page.after, math.MaxInt64), page.limit,
				func(from int64, limit int) ([]journal.Entry, error) { return s.store.Entries(ctx, book, from, limit) },
				func(e journal.Entry) int64 { return e.ID },
				filter.Passes)
		})
}

type counterFilter struct {
	Tool string `json:"tool,omitempty"`
}

func (s *Service) listCounters(ctx context.Context, filter counterFilter) ([]journal.Counter, error) {
	s.journal.Flush(ctx)
	counters, err := s.store.Counters(ctx)
	return slices.DeleteFunc(counters, func(c journal.Counter) bool { return !desk.Matches(filter.Tool, c.Tool) }), err
}

type clientFilter struct {
	Name string `json:"name,omitempty"`
}

func (s *Service) listClients(ctx context.Context, filter clientFilter) ([]journal.Client, error) {
	s.journal.Flush(ctx)
	clients, err := s.store.Clients(ctx)
	return slices.DeleteFunc(clients, func(c journal.Client) bool { return !desk.Matches(filter.Name, c.Name) }), err
}

type systemRow struct {
	Version       string `json:"version"`
	Platform      string `json:"platform"`
	UptimeSeconds int64  `json:"uptime_seconds" jsonschema:"of the process that answers"`
	Goroutines    int    `json:"goroutines"`
	events.Load
}

func (s *Service) listSystem(context.Context, struct{}) ([]systemRow, error) {
	return []systemRow{{
		Version: assets.Version, Platform: runtime.GOOS + "/" + runtime.GOARCH,
		UptimeSeconds: int64(time.Since(s.started).Seconds()), Goroutines: runtime.NumGoroutine(), Load: events.MeasureLoad(),
	}}, nil
}

func listSettings(ctx context.Context, _ struct{}) ([]settingsRow, error) {
	return []settingsRow{exported(accessOf(ctx).state)}, nil
}
