package app

import (
	"context"
	"reflect"
	"sync"
	"time"

	"mcpdesk/app/bridge"
	"mcpdesk/app/desktop"
	"mcpdesk/app/doctor"
	"mcpdesk/app/edits"
	"mcpdesk/app/servers/grid"
	"mcpdesk/app/servers/sets"
	"mcpdesk/app/signin"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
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

// Watcher does what the app does by itself while it sits in the tray.
type Watcher struct {
	Monitor   Monitor
	Instance  *desktop.Instance
	Grid      grid.Service
	Sets      sets.Service
	Edits     edits.Service
	Providers bridge.Directory
	SignIn    signin.Service
	Doctor    doctor.Service
	Native    tickets.Native
	Registrar tickets.Registrar
}

// watch is what a Watcher must remember between two looks.
type watch struct {
	Watcher
	observer   Observer
	last       Snapshot
	container  *tickets.ContainerWatch
	facts      tickets.FactsCache
	supervisor tickets.Supervisor
	stores     doctor.StoreWatch
	// historyFingerprint is that of the history in last.
	historyFingerprint string
	// configs are the files as they were last read.
	configs []ideconfig.Config
	grid    gridBasis
}

// Watch looks at how things stand, and acts on what it sees, until ctx ends.
func (w Watcher) Watch(ctx context.Context, observer Observer) {
	setups := w.Monitor.Setups
	running := &watch{
		Watcher:    w,
		observer:   observer,
		container:  tickets.NewContainerWatch(setups),
		facts:      tickets.FactsCache{Setups: setups},
		supervisor: tickets.Supervisor{Native: w.Native, Tell: observer.Acted},
		stores:     doctor.StoreWatch{Doctor: w.Doctor, Tell: observer.SplitStore},
	}
	var following sync.WaitGroup
	defer following.Wait()
	following.Go(func() { running.container.Follow(ctx, 2*lookInterval) })

	report, err := w.Doctor.FollowMovedProgram(ctx)
	running.tell("MCP Desk has moved, so its entries were repaired.", report, err)
	running.keepLooking(ctx)
}

func (w *watch) keepLooking(ctx context.Context) {
	ticker := time.NewTicker(lookInterval)
	defer ticker.Stop()
	isDue := true
	for ctx.Err() == nil {
		if w.Instance.TakeRaiseRequest() {
			w.observer.Raise()
		}
		if isDue {
			w.lookOnce(ctx)
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
			isDue = !isDue || !w.Instance.InTray() // the icon alone needs only every other look
		case <-w.container.Changed:
			isDue = true
		case <-w.Monitor.Setups.Home.Changed:
			w.container.LookAgain()
			w.facts.Expire()
			w.grid = gridBasis{}
			isDue = true
		}
	}
}

func (w *watch) lookOnce(ctx context.Context) {
	setup, setupErr := w.container.ReadSetup(ctx)
	configs := w.Monitor.Files.All(setup.Settings.Project)
	now := w.Monitor.snapshotOf(ctx, sighting{setup: setup, setupErr: setupErr, configs: configs, facts: w.facts.Get(ctx, setup)})
	now.FilesRevision = w.revisionOf(configs)
	now.History = w.recentEdits()
	var setsErr error
	if now.Sets, setsErr = w.Sets.List(); setsErr != nil && now.Problem == "" {
		now.Problem = setsErr.Error()
	}
	now.SignIns = w.SignIn.All()
	w.addGrid(ctx, &now, configs)
	if ctx.Err() != nil {
		return // what a cancelled look saw is not how things stand
	}

	before := w.last
	w.last = now
	if !reflect.DeepEqual(before, now) {
		w.observer.Changed(now)
	}
	if wantsAutoConnect(before.Settings, now.Settings) {
		report, err := w.Registrar.AutoConnect(ctx)
		w.tell("Auto-connect:", report, err)
	}
	w.supervisor.Observe(ctx, now.Server)
	w.stores.Observe(ctx, setup, configs)
}

func (w *watch) revisionOf(configs []ideconfig.Config) int {
	if reflect.DeepEqual(configs, w.configs) {
		return w.last.FilesRevision
	}
	w.configs = configs
	return w.last.FilesRevision + 1
}

// recentEdits reads the backups again only after an edit.
func (w *watch) recentEdits() edits.History {
	fingerprint := w.Edits.History.Fingerprint()
	if fingerprint == w.historyFingerprint {
		return w.last.History
	}
	w.historyFingerprint = fingerprint
	return w.Edits.Recent(edits.MostListed)
}

// wantsAutoConnect holds only after a change of mind, or an entry that the user has just removed would be put back.
func wantsAutoConnect(before, now state.Settings) bool {
	return now.AutoConnect && (!before.AutoConnect || before.Project != now.Project)
}

func (w *watch) tell(lead string, report edits.Report, err error) {
	switch {
	case err != nil:
		w.observer.Acted(err.Error(), false)
	case len(report.Files) > 0:
		w.observer.Acted(lead+" "+report.Summary(), report.OK)
	}
}
