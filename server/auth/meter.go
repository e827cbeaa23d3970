package auth

import (
	"context"
	"maps"
	"sync"
	"time"
)

// Meter counts things by name, in windows of time.
type Meter interface {
	// Add adds n to a count, and returns the count and the time until it resets. The first thing counted starts the window.
	Add(ctx context.Context, name string, n int, window time.Duration) (count int, left time.Duration, err error)
}

// maxTallies bounds a MemoryMeter. Past it, newcomers share one tally, and so get less rather than more.
const maxTallies = 50_000

// MemoryMeter is a Meter for one process.
type MemoryMeter struct {
	mu      sync.Mutex
	tallies map[string]tally
	swept   time.Time
}

type tally struct {
	count int
	ends  time.Time
}

// Add implements Meter.
func (m *MemoryMeter) Add(_ context.Context, name string, n int, window time.Duration) (int, time.Duration, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	if m.tallies == nil {
		m.tallies = map[string]tally{}
	}
	if now.Sub(m.swept) > time.Minute {
		maps.DeleteFunc(m.tallies, func(_ string, t tally) bool { return now.After(t.ends) })
		m.swept = now
	}
	if _, known := m.tallies[name]; !known && len(m.tallies) >= maxTallies {
		name = window.String()
	}
	current := m.tallies[name]
	if !now.Before(current.ends) {
		current = tally{ends: now.Add(window)}
	}
	if n > 0 {
		current.count += n
		m.tallies[name] = current
	}
	return current.count, current.ends.Sub(now), nil
}
