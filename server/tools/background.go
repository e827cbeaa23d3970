package tools

import (
	"context"
	"log/slog"
	"net/http"
	"sync"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/announcer"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/internal/settings"
	"mcpdesk/server/store"
)

// backgroundJobs is the work that belongs to no call: following the store's changes, ticking timers,
// publishing to MQTT and writing the journal.
type backgroundJobs struct {
	store    *store.Store
	settings *settings.Live
	feed     *events.Feed
	journal  *journal.Journal
	log      *slog.Logger

	wakeAnnouncer chan struct{}
	cancel        context.CancelFunc
	running       sync.WaitGroup
}

func newBackgroundJobs(data *store.Store, variables settings.Patch, log *slog.Logger) *backgroundJobs {
	b := &backgroundJobs{
		store:         data,
		feed:          events.NewFeed(data),
		journal:       journal.New(data, log),
		log:           log,
		wakeAnnouncer: make(chan struct{}, 1),
	}
	b.settings = settings.NewLive(data, variables, b.onNewState)
	return b
}

// start loads the settings and starts the jobs, which run until stop.
func (b *backgroundJobs) start(ctx context.Context) error {
	if _, err := b.settings.Current(ctx); err != nil {
		return err
	}
	b.store.Announce(func(kind events.Kind) bool { return b.settings.Last().Announces(kind) })

	ctx, b.cancel = context.WithCancel(context.WithoutCancel(ctx))
	timersAndMQTT := &announcer.Announcer{
		Store:         b.store,
		Settings:      b.settings,
		Feed:          b.feed,
		Log:           b.log,
		OnBrokerError: b.recordBrokerError,
	}
	b.running.Go(func() { timersAndMQTT.Run(ctx, b.wakeAnnouncer) })
	if cluster := b.store.Cluster(); cluster != nil {
		onChange := func() { b.catchUp(ctx) }
		b.running.Go(func() { cluster.Watch(ctx, onChange, b.log) })
	}
	return nil
}

func (b *backgroundJobs) stop() {
	b.cancel()
	b.running.Wait()
	b.journal.Flush(context.Background())
}

func (b *backgroundJobs) onNewState(state *settings.State) {
	if !announcer.HasWork(state) {
		return
	}
	select {
	case b.wakeAnnouncer <- struct{}{}:
	default: // it has been woken already
	}
}

// catchUp follows a change to the store: it wakes the listeners, and the announcer if there is work for it.
func (b *backgroundJobs) catchUp(ctx context.Context) {
	b.feed.Wake()
	_, _ = b.settings.Current(ctx) // the next call reports a fault
}

func (b *backgroundJobs) recordBrokerError(err error) {
	detail := journal.MaskText(err.Error())
	b.log.Warn("MQTT", "error", detail)
	entry := journal.Entry{
		At:        desk.Now(),
		Tool:      "mqtt",
		Principal: "server",
		Outcome:   journal.Failed,
		Status:    http.StatusBadGateway,
		Detail:    detail,
	}
	b.journal.Record(entry, journal.Errors)
}
