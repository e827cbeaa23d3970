package traffic

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"mcpdesk/app/edits"
	"mcpdesk/runtime/wait"
)

// DefaultLimit is how many messages or calls a face shows, unless it is asked for more.
const DefaultLimit = 100

// Filter picks from the record. The zero Filter picks everything.
type Filter struct {
	Server, Editor, Tool, Method string
	// Errors picks what failed, was refused or never answered, and stray output.
	Errors bool
	// Search is a text that the message must hold, in any letter case. A request is also found by its answer.
	Search string
	// Limit keeps only the newest. 0 is no limit.
	Limit int
	// After leaves out what an earlier query has covered.
	After Cursor
}

// Page is what a query found, the oldest first.
type Page[T any] struct {
	Found []T
	// Dropped counts the records that the server's sessions could not store.
	Dropped int64
	// Cursor is where the next query can go on from.
	Cursor Cursor
}

// Messages finds messages, lines of stderr and stray output.
func (s Service) Messages(filter Filter) (Page[Message], error) {
	return query(s, filter, func(entry) bool { return true }, entry.message)
}

// Calls finds requests, each with its answer.
func (s Service) Calls(filter Filter) (Page[Call], error) {
	return query(s, filter, func(e entry) bool { return e.isCall }, entry.asCall)
}

// Follow shows the newest messages, and then each one as it is recorded, until ctx ends.
func (s Service) Follow(ctx context.Context, filter Filter, show func(Page[Message])) (err error) {
	const interval = 200 * time.Millisecond
	wait.Until(ctx, interval, func() bool {
		var page Page[Message]
		if page, err = s.Messages(filter); err == nil {
			show(page)
		}
		filter.After, filter.Limit = page.Cursor, 0
		return err != nil
	})
	return err
}

// dated is a result, with the time by which it is sorted.
type dated[T any] struct {
	time  int64
	value T
}

// query opens no session that is too old to be within the limit.
func query[T any](s Service, filter Filter, isWanted func(entry) bool, convert func(entry) T) (Page[T], error) {
	sessions, err := s.sessionsFor(filter)
	page := Page[T]{Cursor: Cursor{}}
	var newest []dated[T]
	for _, session := range sessions {
		for _, segment := range session.segments {
			page.Cursor[segment.name()] = segment.size
		}
		if session.dropped > 0 && (!session.readLaunch() || filter.takesServer(session)) {
			page.Dropped += session.dropped // of a session that could store nothing, even the server is unknown
		}
		if filter.isMetBy(len(newest)) && session.endedBefore(newest[len(newest)-1].time) {
			continue
		}
		for each := range filter.pick(session, isWanted) {
			newest = append(newest, dated[T]{each.time, convert(each)})
		}
		if filter.isMetBy(len(newest)) {
			sortNewestFirst(newest)
			newest = newest[:filter.Limit]
		}
	}
	sortNewestFirst(newest)
	page.Found = make([]T, 0, len(newest))
	for _, each := range slices.Backward(newest) {
		page.Found = append(page.Found, each.value)
	}
	return page, err
}

func sortNewestFirst[T any](found []dated[T]) {
	slices.SortStableFunc(found, func(a, b dated[T]) int { return cmp.Compare(b.time, a.time) })
}

func (s Service) sessionsFor(filter Filter) ([]*stored, error) {
	if filter.Editor != "" {
		if _, err := (edits.Scope{Editors: []string{filter.Editor}}).NamedEditors(); err != nil {
			return nil, err
		}
	}
	return s.storedSessions()
}

func (s *stored) endedBefore(microseconds int64) bool {
	const clockSlack = 2 * time.Second // some file systems keep rough times
	return s.modified.Add(clockSlack).UnixMicro() < microseconds
}

func (f Filter) takesServer(session *stored) bool {
	return f.Server == "" || f.Server == session.launch.Server
}

func (f Filter) takesEditor(session *stored) bool {
	return f.Editor == "" || strings.EqualFold(f.Editor, session.launch.Editor)
}

func (f Filter) isMetBy(count int) bool { return f.Limit > 0 && count >= f.Limit }

// pick yields a session's entries that pass the filter, the newest first and no more than the limit.
func (f Filter) pick(session *stored, isWanted func(entry) bool) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		if !session.hasMoreThan(f.After) || !session.readLaunch() || !f.takesServer(session) {
			return
		}
		search := newSearch(f.Search)
		count := 0
		for each := range session.entries(f.After) {
			if !f.takesEditor(session) || f.isMetBy(count) {
				return
			}
			if !isWanted(each) || !f.takes(each) || !search.finds(each) {
				continue
			}
			count++
			if !yield(each) {
				return
			}
		}
	}
}

func (f Filter) takes(e entry) bool {
	return (f.Tool == "" || f.Tool == e.tool) && (f.Method == "" || f.Method == e.method) && (!f.Errors || isFailure(e.status))
}
