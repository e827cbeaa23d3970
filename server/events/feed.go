package events

import (
	"context"
	"sync"
	"time"
)

const (
	pollEvery = 250 * time.Millisecond // how soon another process's event is heard
	batchSize = 200
)

// Log is the store's record of events.
type Log interface {
	LastEventID(ctx context.Context) (int64, error)
	// EventsAfter returns the events that follow an id, oldest first.
	EventsAfter(ctx context.Context, id int64, limit int) ([]Event, error)
}

// Feed hands the log to listeners. Each reads at its own pace, so a slow one holds up no other
// and takes no memory. The log is polled only while somebody follows it.
type Feed struct {
	log Log

	mu        sync.Mutex
	followers int
	polling   bool
	changed   chan struct{} // closed and replaced to wake every follower
}

// NewFeed returns a Feed of log.
func NewFeed(log Log) *Feed { return &Feed{log: log, changed: make(chan struct{})} }

// Batch is the next stretch of the log.
type Batch struct {
	Missed int64 // events before these, which the log no longer holds
	Events []Event
}

// Follow hands deliver the events that follow an id, in order, until it fails or ctx ends. In quiet
// times deliver gets an empty batch twice a second, so that it can check on its listener.
func (f *Feed) Follow(ctx context.Context, after int64, deliver func(Batch) error) error {
	f.join(ctx)
	defer f.leave()
	quiet := time.NewTicker(2 * pollEvery)
	defer quiet.Stop()
	var changed <-chan struct{}
	behind := true
	for {
		var batch Batch
		if behind {
			changed = f.signal() // before the read, so that no change falls between the two
			var err error
			batch.Events, err = f.log.EventsAfter(ctx, after, batchSize)
			if err != nil {
				return err
			}
		}
		if n := len(batch.Events); n > 0 {
			batch.Missed, after = batch.Events[0].ID-after-1, batch.Events[n-1].ID
		}
		if err := deliver(batch); err != nil {
			return err
		}
		if len(batch.Events) == batchSize && ctx.Err() == nil {
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changed:
			behind = true
		case <-quiet.C:
			behind = false
		}
	}
}

// Wake tells followers that the log has grown, without waiting for the next poll.
func (f *Feed) Wake() {
	f.mu.Lock()
	defer f.mu.Unlock()
	close(f.changed)
	f.changed = make(chan struct{})
}

func (f *Feed) signal() <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.changed
}

func (f *Feed) join(ctx context.Context) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.followers++
	if !f.polling {
		f.polling = true
		go f.poll(context.WithoutCancel(ctx))
	}
}

func (f *Feed) leave() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.followers--
}

func (f *Feed) poll(ctx context.Context) {
	seen := int64(-1)
	for {
		time.Sleep(pollEvery)
		f.mu.Lock()
		followed := f.followers > 0
		f.polling = followed
		f.mu.Unlock()
		if !followed {
			return
		}
		// An error wakes the followers too, so that they meet it themselves and can report it.
		last, err := f.log.LastEventID(ctx)
		if err != nil || last != seen {
			seen = last
			f.Wake()
		}
	}
}
