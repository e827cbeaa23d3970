package tickets

import (
	"context"
	"fmt"
	"time"

	"mcpdesk/runtime/native"
	"mcpdesk/runtime/ticketapi"
)

// Supervisor restarts the background server when it crashes.
type Supervisor struct {
	Native Native
	// Tell hears of each restart, and of each that failed.
	Tell func(message string, ok bool)

	// seenAlive is needed because a crash from before our time, such as a power cut, is not ours to mend.
	seenAlive bool
	backoff   backoff
}

// Observe takes the server's latest status, and acts on it.
func (s *Supervisor) Observe(ctx context.Context, server ticketapi.Status) {
	s.seenAlive = s.seenAlive || server.Alive()
	if server.State != ticketapi.Crashed || !s.seenAlive {
		return
	}
	now := time.Now()
	if !s.backoff.isOver(now) {
		return
	}
	s.backoff.restartedAt(now)
	status, err := s.Native.launch(ctx, 0, func(ctx context.Context, options native.Options) (ticketapi.Status, error) {
		options.Port = server.Port
		return s.Native.Setups.native().Revive(ctx, options)
	})
	switch {
	case err != nil:
		s.Tell(fmt.Sprintf("The server crashed, and will be tried again in %s: %v", s.backoff.wait, err), false)
	case status.Running:
		s.Tell("The server crashed, and was restarted.", true)
	}
}

// backoff spaces out the restarts of a server that keeps crashing.
type backoff struct {
	last time.Time
	wait time.Duration
}

func (b *backoff) isOver(now time.Time) bool { return now.Sub(b.last) >= b.wait }

// restartedAt doubles the wait. A calm spell forgets it.
func (b *backoff) restartedAt(now time.Time) {
	const shortest, longest, calm = time.Second, 30 * time.Second, 2 * time.Minute
	if now.Sub(b.last) > calm {
		b.wait = 0
	}
	b.last, b.wait = now, min(max(2*b.wait, shortest), longest)
}
