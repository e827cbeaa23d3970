package app

import (
	"context"
	"fmt"
	"time"

	runner "mcpdesk/runtime"
)

// revival spaces out the restarts of a server that keeps crashing.
type revival struct {
	seenAlive bool // a crash from before our time, such as a power cut, is not ours to mend
	last      time.Time
	wait      time.Duration
}

// due reports whether to restart now. The wait doubles each time, and a calm spell forgets it.
func (r *revival) due(now time.Time) bool {
	const longest, calm = 30 * time.Second, 2 * time.Minute
	since := now.Sub(r.last)
	if since < r.wait {
		return false
	}
	if since > calm {
		r.wait = 0
	}
	r.last, r.wait = now, min(max(2*r.wait, time.Second), longest)
	return true
}

func (w *watcher) supervise(ctx context.Context, server runner.Status) {
	w.revival.seenAlive = w.revival.seenAlive || server.Alive()
	if server.State != runner.Crashed || !w.revival.seenAlive || !w.revival.due(time.Now()) {
		return
	}
	status, err := w.launch(ctx, 0, func(ctx context.Context, launch runner.Launch) (runner.Status, error) {
		launch.Port = server.Port
		return w.native.Revive(ctx, launch)
	})
	if err != nil {
		w.observer.Acted(fmt.Sprintf("The server crashed, and will be tried again in %s: %v", w.revival.wait, err), false)
	} else if status.Running {
		w.observer.Acted("The server crashed, and was restarted.", true)
	}
}
