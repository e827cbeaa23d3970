package tickets

import (
	"context"
	"reflect"
	"sync/atomic"
	"time"

	"mcpdesk/app/state"
	"mcpdesk/runtime/container"
)

// ContainerWatch follows the container apart from a watcher's other looks, which a slow engine would hold up.
type ContainerWatch struct {
	// Changed is sent when the container's status is no longer what it was.
	Changed state.Signal

	setups SetupReader
	last   atomic.Pointer[container.Status]
	again  state.Signal
}

// NewContainerWatch returns a watch that knows nothing until Follow runs.
func NewContainerWatch(setups SetupReader) *ContainerWatch {
	watch := &ContainerWatch{Changed: state.NewSignal(), setups: setups, again: state.NewSignal()}
	watch.last.Store(&container.Status{})
	return watch
}

// ReadSetup is SetupReader.Read with the container as it was last seen.
func (w *ContainerWatch) ReadSetup(ctx context.Context) (Setup, error) {
	return w.setups.readWith(ctx, func(context.Context, Setup) container.Status { return *w.last.Load() })
}

// LookAgain has the engine asked at once.
func (w *ContainerWatch) LookAgain() { w.again.Send() }

// Follow looks at the container at each interval, until ctx ends.
func (w *ContainerWatch) Follow(ctx context.Context, interval time.Duration) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	w.look(ctx)
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.again:
			w.look(ctx)
		case <-ticker.C:
			if w.isWorthAsking(ctx) {
				w.look(ctx)
			}
		}
	}
}

// isWorthAsking leaves the engine of somebody who uses no container in peace: a question wakes one that sleeps.
func (w *ContainerWatch) isWorthAsking(ctx context.Context) bool {
	settings, _ := w.setups.Settings.Read() // the snapshot reports a fault
	last := w.last.Load()
	hasEverStarted := settings.ContainerPassword != ""
	if last.Exists || hasEverStarted || last.Engine.State != container.EngineRunning {
		return true
	}
	return Setup{Settings: settings, Native: w.setups.native().Status(ctx)}.containerMayRun(ctx)
}

func (w *ContainerWatch) look(ctx context.Context) {
	settings, _ := w.setups.Settings.Read() // the snapshot reports a fault
	now := w.setups.container(settings).Status(ctx)
	if ctx.Err() == nil && !reflect.DeepEqual(now, *w.last.Load()) {
		w.last.Store(&now)
		w.Changed.Send()
	}
}
