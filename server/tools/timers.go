package tools

import (
	"cmp"
	"context"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

type startTimerArgs struct {
	Label   string   `json:"label,omitempty" jsonschema:"what is being timed"`
	Seconds *float64 `json:"seconds,omitempty" jsonschema:"count down from this, at most 86400; leave it out for a stopwatch"`
}

type timerResult struct {
	outcome
	Timer events.Reading `json:"timer"`
}

func (s *Service) startTimer(ctx context.Context, args startTimerArgs) (timerResult, error) {
	timer, err := events.NewTimer(accessOf(ctx).caller.ID, args.Label, args.Seconds)
	if err == nil {
		timer, err = s.store.AddTimer(ctx, timer)
	}
	return timerResult{succeeded("Read it with run_query schema=timers, have it announce itself with push_timer, or end it with stop_timer."), timer.Read(desk.Now())}, err
}

type stopTimerArgs struct {
	TimerID string `json:"timer_id" jsonschema:"a timer or a watch, such as TMR-1"`
}

func (s *Service) stopTimer(ctx context.Context, args stopTimerArgs) (timerResult, error) {
	return s.changeTimer(ctx, args.TimerID, "It is no longer running. Report its state and elapsed_ms.",
		func(timer *events.Timer) ([]events.Event, error) { return timer.Stop(desk.Now()), nil })
}

type pushTimerArgs struct {
	TimerID  string   `json:"timer_id" jsonschema:"such as TMR-1"`
	Interval *float64 `json:"interval_seconds,omitempty" jsonschema:"from 0.25 to 3600; 1 by default"`
}

const howToHear = "as log notifications, and in run_query with schema events."

func (s *Service) pushTimer(ctx context.Context, args pushTimerArgs) (timerResult, error) {
	return s.changeTimer(ctx, args.TimerID, "Until it ends or is stopped, its readings arrive "+howToHear,
		func(timer *events.Timer) ([]events.Event, error) {
			return nil, timer.Push(*cmp.Or(args.Interval, new(1.0)), desk.Now())
		})
}

func (s *Service) changeTimer(ctx context.Context, id, next string, change func(*events.Timer) ([]events.Event, error)) (timerResult, error) {
	if err := desk.RequiredText("timer_id", id, maxLookUp); err != nil {
		return timerResult{}, err
	}
	caller := accessOf(ctx).caller
	timer, err := s.store.ChangeTimer(ctx, id, func(timer *events.Timer) ([]events.Event, error) {
		if !caller.MayActFor(timer.Owner) {
			return nil, s.gate.Check(caller, needsAdmin("Changing another caller's timer"))
		}
		return change(timer)
	})
	return timerResult{succeeded(next), timer.Read(desk.Now())}, err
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

func (s *Service) watchSystem(ctx context.Context, args watchArgs) (watchResult, error) {
	a := accessOf(ctx)
	watch, err := events.NewWatch(a.caller.ID, *cmp.Or(args.Interval, new(5.0)), *cmp.Or(args.Seconds, new(60.0)))
	if err == nil {
		watch, err = s.store.AddTimer(ctx, watch)
	}
	announced := a.state.Announces(events.System)
	next := unlessOff(announced, events.System, "Until the watch ends or stop_timer ends it, readings arrive "+howToHear)
	return watchResult{timerResult{succeeded(next), watch.Read(desk.Now())}, announced, events.MeasureLoad()}, err
}

func unlessOff(announced bool, kind events.Kind, next string) string {
	if announced {
		return next
	}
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

func (s *Service) pushLog(ctx context.Context, args pushLogArgs) (pushLogResult, error) {
	event, err := events.OfLine(args.Message, args.Level, args.Topic)
	if err == nil {
		event, err = s.store.AddEvent(ctx, event)
	}
	return pushLogResult{succeeded(unlessOff(event.Announced, events.Logs, "Every listener whose filter passes it hears the line.")), event, event.Announced}, err
}

type timerFilter struct {
	ID    string `json:"id,omitempty"`
	State string `json:"state,omitempty" jsonschema:"running, stopped, finished or expired"`
}

func (s *Service) listTimers(ctx context.Context, filter timerFilter) (found []events.Reading, _ error) {
	timers, err := s.store.Timers(ctx)
	for _, timer := range timers {
		if reading := timer.Read(desk.Now()); desk.Matches(filter.ID, reading.ID) && desk.Matches(filter.State, reading.State) {
			found = append(found, reading)
		}
	}
	return found, cmp.Or(err, checkChoice("state", filter.State, events.Running, "stopped", "finished", "expired"))
}
