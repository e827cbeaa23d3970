// Package announcer does the work that belongs to no call: it ticks timers and publishes to MQTT.
package announcer

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"mcpdesk/runtime/wait"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
)

const (
	tickEvery   = 100 * time.Millisecond
	leaseLength = 4 * time.Second // how long the work waits if its process is killed
	leaseCheck  = time.Second
)

// Store is what an Announcer needs of a store.
type Store interface {
	HoldLease(ctx context.Context, holder string, length time.Duration) (bool, error)
	TickTimers(ctx context.Context, machine func() events.Load) (bool, error)
	Published(ctx context.Context) (int64, error)
	MarkPublished(ctx context.Context, id int64) error
}

// Announcer is one process's share of the work. Of all the processes on a store, the one that holds the lease does it.
type Announcer struct {
	Store    Store
	Settings *settings.Live
	Feed     *events.Feed
	Log      *slog.Logger
	// OnBrokerError is told, once for each outage, why the broker cannot be reached.
	OnBrokerError func(error)
}

// HasWork reports whether an Announcer should be woken.
func HasWork(state *settings.State) bool { return state.HasTimers || state.MQTT.URL != "" }

// Run works whenever it is woken, until ctx ends. With nothing to do it does not touch the store.
func (a *Announcer) Run(ctx context.Context, wake <-chan struct{}) {
	holder := rand.Text()
	for {
		select {
		case <-ctx.Done():
			return
		case <-wake:
		}
		for ctx.Err() == nil {
			err := a.work(ctx, holder)
			if err == nil {
				break
			}
			a.Log.WarnContext(ctx, "timers and MQTT are held up", "error", err)
			wait.Sleep(ctx, leaseLength)
		}
	}
}

// work returns once there is none left.
func (a *Announcer) work(ctx context.Context, holder string) error {
	var (
		holdsLease     bool
		checked        time.Time
		publishing     settings.MQTT
		stopPublishing = func() {}
	)
	defer func() {
		stopPublishing()
		if holdsLease {
			_, _ = a.Store.HoldLease(ctx, holder, 0) // if this fails, the lease runs out
		}
	}()
	for ctx.Err() == nil {
		state, err := a.Settings.Current(ctx)
		if err != nil || !HasWork(state) {
			return err
		}
		if time.Since(checked) >= leaseCheck {
			holdsLease, err = a.Store.HoldLease(ctx, holder, leaseLength)
			if err != nil {
				return err
			}
			checked = time.Now()
		}
		var wanted settings.MQTT
		pause := leaseCheck
		if holdsLease {
			wanted, pause = state.MQTT, tickEvery
			ticked, err := a.Store.TickTimers(ctx, sync.OnceValue(events.MeasureLoad))
			if err != nil {
				return err
			}
			if ticked {
				a.Feed.Wake()
			}
		}
		if wanted != publishing {
			stopPublishing()
			publishing = wanted
			stopPublishing = a.startPublishing(ctx, wanted)
		}
		wait.Sleep(ctx, pause)
	}
	return nil
}
