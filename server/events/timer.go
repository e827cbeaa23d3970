package events

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcpdesk/server/desk"
)

// Limits on timers and watches.
const (
	maxTimersPerCaller = 20 // running at once, watches included
	MaxTimers          = 1_000
	TimerLife          = 24 * time.Hour // a stopwatch expires after it, and an ended timer is forgotten
	maxWatch           = time.Hour
	minInterval        = 250 * time.Millisecond
)

// The kinds of Timer.
const (
	countdown = "countdown"
	stopwatch = "stopwatch"
	watch     = "watch" // announces the machine's load instead of its own time
)

// Timer is a countdown, a stopwatch or a watch on the system, as it is stored.
type Timer struct {
	Number    int64
	Owner     string // the id of the caller who started it
	Label     string
	Kind      string
	StartedAt time.Time
	EndsAt    time.Time
	StoppedAt *time.Time
	Every     time.Duration // 0 until it is pushed
	DueAt     *time.Time    // when it next has something to announce
}

// NewTimer starts a countdown, or a stopwatch if seconds is nil.
func NewTimer(owner, label string, seconds *float64) (Timer, error) {
	now := desk.Now()
	timer := Timer{Owner: owner, Label: strings.TrimSpace(label), Kind: stopwatch, StartedAt: now, EndsAt: now.Add(TimerLife)}
	if seconds != nil {
		length, err := duration("seconds", *seconds, minInterval, TimerLife)
		if err != nil {
			return Timer{}, err
		}
		timer.Kind = countdown
		timer.EndsAt = now.Add(length)
		timer.DueAt = new(timer.EndsAt)
	}
	return timer, desk.OptionalText("label", timer.Label, maxTopic)
}

// NewWatch starts announcing the machine's load.
func NewWatch(owner string, intervalSeconds, seconds float64) (Timer, error) {
	length, err := duration("seconds", seconds, minInterval, maxWatch)
	if err != nil {
		return Timer{}, err
	}
	now := desk.Now()
	timer := Timer{Owner: owner, Kind: watch, StartedAt: now, EndsAt: now.Add(length)}
	err = timer.Push(intervalSeconds, now)
	return timer, err
}

// CheckLimits refuses a new timer if those that are running leave no room for it.
func (t *Timer) CheckLimits(running []Timer) error {
	const next = "Stop one with stop_timer, or wait for one to end."
	if len(running) >= MaxTimers {
		return desk.Refuse(next, "The server's limit of %d running timers and watches is reached.", MaxTimers)
	}
	own := slices.DeleteFunc(running, func(other Timer) bool { return other.Owner != t.Owner })
	if len(own) >= maxTimersPerCaller {
		return desk.Refuse(next, "The limit of %d running timers and watches for one caller is reached.", maxTimersPerCaller)
	}
	return nil
}

func duration(name string, seconds float64, least, most time.Duration) (time.Duration, error) {
	if err := desk.Within(name, seconds, least.Seconds(), most.Seconds()); err != nil {
		return 0, err
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Millisecond), nil
}

// Push makes a running timer announce itself now, and then at an interval.
func (t *Timer) Push(intervalSeconds float64, now time.Time) (err error) {
	if reading := t.Read(now); reading.State != Running {
		return desk.Refuse("Start a new one with start_timer.", "%s is %s, and has nothing more to announce.", reading.ID, reading.State)
	}
	t.Every, err = duration("interval_seconds", intervalSeconds, minInterval, maxWatch)
	t.DueAt = &now
	return err
}

// Stop ends a running timer, and returns the event that says so. On any other it does nothing.
func (t *Timer) Stop(now time.Time) []Event {
	if t.Read(now).State != Running {
		return nil
	}
	t.StoppedAt, t.DueAt = &now, nil
	return []Event{t.Report(now)}
}

// Tick returns what a due timer announces, and sets when it is next due.
func (t *Timer) Tick(now time.Time, machine func() Load) Event {
	t.DueAt = nil
	if !now.Before(t.EndsAt) {
		return t.Report(now)
	}
	// The next tick falls on a multiple of the interval. Ticks that were missed are not made up for.
	t.DueAt = new(now.Add(t.Every - now.Sub(t.StartedAt)%t.Every))
	if t.DueAt.After(t.EndsAt) {
		t.DueAt = &t.EndsAt
	}
	if t.Kind != watch {
		return t.Report(now)
	}
	load := machine()
	return New(System, Info, TimerID(t.Number), load.String(), load)
}

// Report is an event with the timer's reading. A pushed timer is announced whatever the settings say.
func (t *Timer) Report(now time.Time) Event {
	reading := t.Read(now)
	name := strings.TrimSpace(reading.ID + " " + t.Label)
	message := fmt.Sprintf("%s %s at %.1f s", name, reading.State, float64(reading.ElapsedMs)/1000)
	event := New(Timers, Info, reading.ID, message, reading)
	event.Announced = t.Every > 0 && t.Kind != watch
	return event
}

// Running is the State of a Reading until its timer ends.
const Running = "running"

// Reading is a timer at one moment.
type Reading struct {
	ID          string    `json:"id" jsonschema:"such as TMR-1"`
	Label       string    `json:"label"`
	Kind        string    `json:"kind" jsonschema:"countdown, stopwatch or watch"`
	State       string    `json:"state" jsonschema:"running, stopped, finished or expired"`
	StartedAt   time.Time `json:"started_at"`
	ElapsedMs   int64     `json:"elapsed_ms"`
	RemainingMs *int64    `json:"remaining_ms" jsonschema:"null for a stopwatch"`
	IntervalMs  int64     `json:"interval_ms" jsonschema:"how often it announces itself; 0 if it does not"`
}

// Read works out the timer's state at a time.
func (t *Timer) Read(now time.Time) Reading {
	state, readAt := t.stateAt(now)
	reading := Reading{
		ID:         TimerID(t.Number),
		Label:      t.Label,
		Kind:       t.Kind,
		State:      state,
		StartedAt:  t.StartedAt,
		ElapsedMs:  readAt.Sub(t.StartedAt).Milliseconds(),
		IntervalMs: t.Every.Milliseconds(),
	}
	if t.Kind != stopwatch {
		reading.RemainingMs = new(t.EndsAt.Sub(readAt).Milliseconds())
	}
	return reading
}

// stateAt also returns the time to read the timer at: now, or the moment when it ended.
func (t *Timer) stateAt(now time.Time) (state string, readAt time.Time) {
	switch {
	case t.StoppedAt != nil:
		return "stopped", *t.StoppedAt
	case now.Before(t.EndsAt):
		return Running, now
	case t.Kind == stopwatch:
		return "expired", t.EndsAt
	default:
		return "finished", t.EndsAt
	}
}

const timerPrefix = "TMR-"

// TimerID is the id that callers see for a timer's number.
func TimerID(number int64) string { return timerPrefix + strconv.FormatInt(number, 10) }

// TimerNumber reads an id, whatever its case or surrounding spaces. A malformed id gives 0.
func TimerNumber(id string) int64 {
	number, _ := strconv.ParseInt(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(id)), timerPrefix), 10, 64)
	return number
}
