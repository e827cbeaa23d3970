package tools

import (
	"context"
	"runtime"
	"time"

	"mcpdesk/assets"
	"mcpdesk/server/events"
)

// systemHandler reports on the process and its machine.
type systemHandler struct{ started time.Time }

type systemRow struct {
	Version       string `json:"version"`
	Platform      string `json:"platform"`
	UptimeSeconds int64  `json:"uptime_seconds" jsonschema:"of the process that answers"`
	Goroutines    int    `json:"goroutines"`
	events.Load
}

func (h systemHandler) listSystem(context.Context, struct{}) ([]systemRow, error) {
	return []systemRow{{
		Version:       assets.Version,
		Platform:      runtime.GOOS + "/" + runtime.GOARCH,
		UptimeSeconds: int64(time.Since(h.started).Seconds()),
		Goroutines:    runtime.NumGoroutine(),
		Load:          events.MeasureLoad(),
	}}, nil
}
