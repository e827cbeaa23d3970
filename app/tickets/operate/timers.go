package operate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mcpdesk/runtime/wait"
)

// Timer is how long a timer runs, and how often it announces itself, in seconds.
type Timer struct {
	Seconds, Every float64
	// Clock counts up, where a countdown counts down.
	Clock bool
}

// DefaultTimer is a timer as it runs when nothing is chosen.
var DefaultTimer = Timer{Seconds: 30, Every: 5}

func (t Timer) isInRange() bool {
	return t.Seconds >= 0.25 && t.Seconds <= 86_400 && t.Every >= 0.25 && t.Every <= 3_600
}

type startTimerArgs struct {
	Label   string   `json:"label"`
	Seconds *float64 `json:"seconds,omitempty"`
}

type startTimerResult struct{ Timer struct{ ID string } }

// timerArgs is for push_timer and stop_timer.
type timerArgs struct {
	ID    string   `json:"timer_id"`
	Every *float64 `json:"interval_seconds,omitempty"`
}

// PushTimer starts a timer that announces itself. A countdown ends by itself. The server would let a clock
// run for a day, so for one PushTimer waits, and stops it when its time is up or ctx ends.
func (s *Server) PushTimer(ctx context.Context, timer Timer) (Sent, error) {
	if !timer.isInRange() {
		return Sent{}, TypingError{errors.New("a timer runs for 0.25 to 86400 seconds, and announces itself every 0.25 to 3600")}
	}
	id, err := s.startTimer(ctx, timer)
	if err != nil {
		return Sent{}, err
	}
	if _, err := call[noResult](ctx, s, "push_timer", timerArgs{ID: id, Every: &timer.Every}); err != nil {
		stopped, stopErr := s.stopTimer(ctx, id)
		return stopped, errors.Join(err, stopErr)
	}
	if !timer.Clock {
		return newSent(id, fmt.Sprintf("%s counts down from %g s, and says so every %g s.", id, timer.Seconds, timer.Every)), nil
	}
	wait.Sleep(ctx, time.Duration(timer.Seconds*float64(time.Second)))
	return s.stopTimer(ctx, id)
}

func (s *Server) startTimer(ctx context.Context, timer Timer) (id string, err error) {
	args := startTimerArgs{Label: "countdown", Seconds: &timer.Seconds}
	if timer.Clock {
		args = startTimerArgs{Label: "clock"}
	}
	started, err := change[startTimerResult](ctx, s, "start_timer", args)
	return started.Timer.ID, err
}

// stopTimer works even after ctx has ended.
func (s *Server) stopTimer(ctx context.Context, id string) (Sent, error) {
	_, err := call[noResult](context.WithoutCancel(ctx), s, "stop_timer", timerArgs{ID: id})
	return newSent(id, "The clock "+id+" has stopped."), err
}
