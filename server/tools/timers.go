package tools

import (
	"context"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/store"
)

// timerHandlers runs timers and watches, and announces log lines.
type timerHandlers struct {
	store *store.Store
	gate  *auth.Gate
}

type startTimerArgs struct {
	Label   string   `json:"label,omitempty" jsonschema:"what is being timed"`
	Seconds *float64 `json:"seconds,omitempty" jsonschema:"count down from this, at most 86400; leave it out for a stopwatch"`
}

type timerResult struct {
	outcome
	Timer events.Reading `json:"timer"`
}

func timerResultOf(timer events.Timer, next string) timerResult {
	return timerResult{outcome: succeeded(next), Timer: timer.Read(desk.Now())}
}

func (h timerHandlers) startTimer(ctx context.Context, args startTimerArgs) (timerResult, error) {
	timer, err := events.NewTimer(accessOf(ctx).caller.ID, args.Label, args.Seconds)
	if err != nil {
		return timerResult{}, err
	}
	timer, err = h.store.AddTimer(ctx, timer)
	const next = "Read it with run_query schema=timers, have it announce itself with push_timer, or end it with stop_timer."
	return timerResultOf(timer, next), err
}

type stopTimerArgs struct {
	TimerID string `json:"timer_id" jsonschema:"a timer or a watch, such as TMR-1"`
}

func (h timerHandlers) stopTimer(ctx context.Context, args stopTimerArgs) (timerResult, error) {
	return h.changeTimer(ctx, args.TimerID, "It is no longer running. Report its state and elapsed_ms.",
		func(timer *events.Timer) ([]events.Event, error) { return timer.Stop(desk.Now()), nil })
}

type pushTimerArgs struct {
	TimerID  string   `json:"timer_id" jsonschema:"such as TMR-1"`
	Interval *float64 `json:"interval_seconds,omitempty" jsonschema:"from 0.25 to 3600; 1 by default"`
}

const howToHear = "as log notifications, and in run_query with schema events."

func (h timerHandlers) pushTimer(ctx context.Context, args pushTimerArgs) (timerResult, error) {
	return h.changeTimer(ctx, args.TimerID, "Until it ends or is stopped, its readings arrive "+howToHear,
		func(timer *events.Timer) ([]events.Event, error) {
			return nil, timer.Push(valueOr(args.Interval, 1), desk.Now())
		})
}

func (h timerHandlers) changeTimer(ctx context.Context, id, next string, change store.TimerChange) (timerResult, error) {
	if err := desk.RequiredText("timer_id", id, maxIDLength); err != nil {
		return timerResult{}, err
	}
	caller := accessOf(ctx).caller
	timer, err := h.store.ChangeTimer(ctx, id, func(timer *events.Timer) ([]events.Event, error) {
		if !caller.MayActFor(timer.Owner) {
			return nil, h.gate.Check(caller, adminRule("Changing another caller's timer"))
		}
		return change(timer)
	})
	return timerResultOf(timer, next), err
}

type watchArgs struct {
	Interval *float64 `json:"interval_seconds,omitempty" jsonschema:"from 0.25 to 3600; 5 by default"`
	Seconds  *float64 `json:"seconds,omitempty" jsonschema:"for how long, at most 3600; 60 by default"`
}

type watchResult struct {
	timerResult
	Announced bool        `json:"announced" jsonschema:"false while system events are off"`
	Now       events.Load `json:"now"`
}

func (h timerHandlers) watchSystem(ctx context.Context, args watchArgs) (watchResult, error) {
	who := accessOf(ctx)
	watch, err := events.NewWatch(who.caller.ID, valueOr(args.Interval, 5), valueOr(args.Seconds, 60))
	if err != nil {
		return watchResult{}, err
	}
	watch, err = h.store.AddTimer(ctx, watch)
	if err != nil {
		return watchResult{}, err
	}
	announced := who.state.Announces(events.System)
	next := "Until the watch ends or stop_timer ends it, readings arrive " + howToHear
	if !announced {
		next = kindIsOff(events.System)
	}
	return watchResult{timerResult: timerResultOf(watch, next), Announced: announced, Now: events.MeasureLoad()}, nil
}

func kindIsOff(kind events.Kind) string {
	return "Nobody hears it, because events of the kind " + string(kind) + " are off. An admin can switch them on with update_settings."
}

type pushLogArgs struct {
	Message string       `json:"message" jsonschema:"the line, at most 2000 characters"`
	Level   events.Level `json:"level,omitempty" jsonschema:"info by default"`
	Topic   string       `json:"topic,omitempty" jsonschema:"what listeners filter by, such as deploy/eu; general by default"`
}

type pushLogResult struct {
	outcome
	Event     events.Event `json:"event"`
	Announced bool         `json:"announced" jsonschema:"false while log events are off"`
}

func (h timerHandlers) pushLog(ctx context.Context, args pushLogArgs) (pushLogResult, error) {
	event, err := events.OfLine(args.Message, args.Level, args.Topic)
	if err != nil {
		return pushLogResult{}, err
	}
	event, err = h.store.AddEvent(ctx, event)
	if err != nil {
		return pushLogResult{}, err
	}
	next := "Every listener whose filter passes it hears the line."
	if !event.Announced {
		next = kindIsOff(events.Logs)
	}
	return pushLogResult{outcome: succeeded(next), Event: event, Announced: event.Announced}, nil
}

type timerFilter struct {
	ID    string `json:"id,omitempty"`
	State string `json:"state,omitempty" jsonschema:"running, stopped, finished or expired"`
}

func (h timerHandlers) listTimers(ctx context.Context, filter timerFilter) ([]events.Reading, error) {
	timers, err := h.store.Timers(ctx)
	if err != nil {
		return nil, err
	}
	var found []events.Reading
	for _, timer := range timers {
		reading := timer.Read(desk.Now())
		if desk.Matches(filter.ID, reading.ID) && desk.Matches(filter.State, reading.State) {
			found = append(found, reading)
		}
	}
	return found, checkChoice("state", filter.State, events.Running, "stopped", "finished", "expired")
}
