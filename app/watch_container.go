package app

import (
	"context"
	"reflect"
	"sync/atomic"
	"time"

	runner "mcpdesk/runtime"
)

// containerWatch follows the container apart from the other looks, which a slow engine would hold up.
type containerWatch struct {
	last  atomic.Pointer[runner.ContainerStatus]
	again chan struct{}
}

func (c *containerWatch) look(context.Context, setup) runner.ContainerStatus {
	if last := c.last.Load(); last != nil {
		return *last
	}
	return runner.ContainerStatus{}
}

// follow leaves the engine of somebody who uses no container in peace: a question wakes one that sleeps.
func (c *containerWatch) follow(ctx context.Context, a *App, changed func()) {
	ticker := time.NewTicker(2 * lookInterval)
	defer ticker.Stop()
	for asked := true; ctx.Err() == nil; {
		settings, _ := a.Settings() // the snapshot reports a fault
		s, last := setup{settings: settings}, c.look(ctx, setup{})
		wanted := asked || last.Exists || last.Engine.State != runner.EngineRunning || settings.ContainerPassword != ""
		if !wanted {
			s.server = a.native.Status(ctx)
			wanted = s.containerMayRun(ctx)
		}
		if wanted {
			if now := a.lookAtContainer(ctx, s); !reflect.DeepEqual(now, last) && ctx.Err() == nil {
				c.last.Store(&now)
				changed()
			}
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
			asked = false
		case <-c.again:
			asked = true
		}
	}
}
