package app

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"mcpdesk/diagnose"
)

const lookInterval = time.Second

// Observer hears from Watch, on Watch's goroutine.
type Observer interface {
	// Changed gets the first snapshot, and each that differs from the last.
	Changed(Snapshot)
	// Acted tells of something that the app did, or failed to do, by itself.
	Acted(message string, ok bool)
	// SplitStore gets the finding when chat starts to reach another store than the app, and nil when it stops.
	SplitStore(*diagnose.Check)
	// Raise asks for the window, for a second launch.
	Raise()
}

// changed makes a watcher look again at once.
func (a *App) changed() { nudge(a.lookSoon) }

func nudge(waiting chan<- struct{}) {
	select {
	case waiting <- struct{}{}:
	default:
	}
}

// watcher is what Watch must remember between two looks.
type watcher struct {
	*App
	observer  Observer
	last      Snapshot
	revival   revival
	contained containerWatch
	// storeSigns are the things that decide which store chat reaches, as they were when last compared.
	storeSigns string
	storeSplit bool

	served       served
	askedAt      time.Time
	askedWritten time.Time // when the store had last been written, by then
}

// Watch does what the app does while it sits in the tray, until ctx ends.
func (a *App) Watch(ctx context.Context, observer Observer) {
	w := &watcher{App: a, observer: observer, contained: containerWatch{again: make(chan struct{}, 1)}}
	containerChanged := make(chan struct{}, 1)
	var following sync.WaitGroup
	defer following.Wait()
	following.Go(func() { w.contained.follow(ctx, a, func() { nudge(containerChanged) }) })
	if s, err := a.observe(ctx); err == nil {
		report, err := a.repairStalePaths(s)
		w.tell("MCP Desk has moved, so its entries were repaired.", report, err)
	}
	ticker := time.NewTicker(lookInterval)
	defer ticker.Stop()
	for due := true; ctx.Err() == nil; {
		if w.takeRaiseRequest() {
			observer.Raise()
		}
		if due {
			w.lookOnce(ctx)
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
			due = !due || !a.InTray() // the icon alone needs only every other look
		case <-containerChanged:
			due = true
		case <-a.lookSoon:
			nudge(w.contained.again)
			due, w.askedAt = true, time.Time{}
		}
	}
}

func (w *watcher) lookOnce(ctx context.Context) {
	now, s := w.look(ctx, w.contained.look)
	w.askAgain(ctx, s)
	w.served.addTo(&now)
	now.Servers, now.Providers = w.serversIn(s.configs, s.settings.Project), w.providersIn(s.configs)
	now.Drift = w.drift(ctx, now, s, w.served)
	if ctx.Err() != nil {
		return // what a cancelled look saw is not how things stand
	}
	before := w.last
	if w.last = now; !reflect.DeepEqual(before, now) {
		w.observer.Changed(now)
	}
	// Only on a change of mind, or it would put back an entry that the user has just removed.
	if now.Settings.AutoConnect && (!before.Settings.AutoConnect || before.Settings.Project != now.Settings.Project) {
		report, err := w.AutoConnect(ctx)
		w.tell("Auto-connect:", report, err)
	}
	w.supervise(ctx, now.Server)
	w.compareStores(ctx, s)
}

// askAgain asks the server only after the store was written, and seldom if it takes a child process.
func (w *watcher) askAgain(ctx context.Context, s setup) {
	written := w.storeWritten()
	if !w.askedAt.IsZero() && (written.Equal(w.askedWritten) || !s.server.Running && time.Since(w.askedAt) < 5*time.Second) {
		return
	}
	w.askedAt, w.askedWritten = time.Now(), written
	if known, err := w.askServer(ctx, s); err == nil {
		w.served = known
	}
}

func (w *watcher) tell(lead string, report EditReport, err error) {
	if err != nil {
		w.observer.Acted(err.Error(), false)
	} else if len(report.Files) > 0 {
		w.observer.Acted(lead+" "+report.Summary(), report.OK)
	}
}

// compareStores diagnoses, asking nothing, whenever the answer could have changed.
func (w *watcher) compareStores(ctx context.Context, s setup) {
	entries := s.ourEntriesIn(s.configs)
	_, storeErr := os.Stat(w.StorePath())
	signs := fmt.Sprint(s.settings.WarnSplitStore, s.probe.URL, s.server.StoreID, s.container.StoreID, storeErr == nil)
	for _, entry := range entries {
		signs += fmt.Sprint(entry.File.Path, entry.Server)
	}
	if signs == w.storeSigns {
		return
	}
	w.storeSigns = signs

	var split *diagnose.Check
	if s.settings.WarnSplitStore && slices.ContainsFunc(entries, s.ours.Owns) {
		report, _ := w.Diagnose(ctx, Diagnosis{Timeout: 2 * time.Second, unattended: true}) // with an error there is no finding
		if i := slices.IndexFunc(report.Checks, func(c diagnose.Check) bool { return c.Cause == diagnose.SplitStore }); i >= 0 {
			split = &report.Checks[i]
		}
	}
	if w.storeSplit != (split != nil) {
		w.storeSplit = split != nil
		w.observer.SplitStore(split)
	}
}
