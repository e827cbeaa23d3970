// Package wait is the one loop that waits for something to come about.
package wait

import (
	"context"
	"time"
)

// Sleep pauses, and reports false if ctx ended first.
func Sleep(ctx context.Context, length time.Duration) bool {
	timer := time.NewTimer(length)
	defer timer.Stop()
	select {
	case <-timer.C:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// Until calls isDone at once, and again after each interval. It reports false if ctx ended first.
func Until(ctx context.Context, interval time.Duration, isDone func() bool) bool {
	for !isDone() {
		if !Sleep(ctx, interval) {
			return false
		}
	}
	return true
}

// AtMost is Until with a time limit. The limit does not cut short a call of isDone that is under way.
func AtMost(ctx context.Context, limit, interval time.Duration, isDone func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return Until(ctx, interval, isDone)
}
