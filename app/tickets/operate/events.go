package operate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/app/checklist"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wait"
)

// What the server's events can be.
var (
	Kinds  = []string{"tickets", "timers", "logs", "settings", "system"}
	Levels = []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}
)

// Event is one thing that a server announced. One with no id is its word about the stream itself.
type Event struct {
	ID      int64     `json:"id"`
	At      time.Time `json:"at"`
	Kind    string    `json:"kind"`
	Level   string    `json:"level"`
	Topic   string    `json:"topic"`
	Message string    `json:"message"`
}

// RecentEvents lists the last that were announced, newest first.
func (s *Server) RecentEvents(ctx context.Context) ([]Event, error) {
	return list[Event](ctx, s, "events", 20)
}

// Announce switches kinds of event on or off, and leaves the others. It returns those that are then on.
func (s *Server) Announce(ctx context.Context, on bool, kinds ...string) ([]string, error) {
	settings, err := s.Settings(ctx)
	if err != nil {
		return nil, err
	}
	wanted := append([]string{}, settings.Events...)
	for _, kind := range kinds {
		if kind = strings.ToLower(strings.TrimSpace(kind)); !slices.Contains(Kinds, kind) {
			return nil, TypingError{fmt.Errorf("there is no kind of event %q: choose from %s", kind, strings.Join(Kinds, ", "))}
		}
		if wanted = slices.DeleteFunc(wanted, func(other string) bool { return other == kind }); on {
			wanted = append(wanted, kind)
		}
	}
	settings, err = s.updateSettings(ctx, struct {
		Events []string `json:"events"`
	}{wanted})
	return settings.Events, err
}

// Sent is something that was done so that an event would follow.
type Sent struct {
	OK      bool   `json:"ok"`
	Summary string `json:"summary"`
	// Announced is false if nobody hears of it.
	Announced bool `json:"announced"`
	// ID is a ticket's or a timer's.
	ID string `json:"id,omitempty"`
}

func sent(id, summary, kind string, announced bool) Sent {
	if !announced {
		summary += " Nobody hears of it, because events of the kind " + kind + " are off."
	}
	return Sent{OK: true, Summary: summary, Announced: announced, ID: id}
}

// PostLine announces a log line. level and topic may be empty.
func (s *Server) PostLine(ctx context.Context, message, level, topic string) (Sent, error) {
	result, err := change[struct{ Announced bool }](ctx, s, "push_log", struct {
		Message string `json:"message"`
		Level   string `json:"level,omitempty"`
		Topic   string `json:"topic,omitempty"`
	}{message, level, topic})
	return sent("", "The line is posted.", "logs", result.Announced), err
}

// OpenTestTicket makes a ticket, for its event.
func (s *Server) OpenTestTicket(ctx context.Context) (Sent, error) {
	result, err := change[struct{ Ticket ticketapi.Ticket }](ctx, s, "create_ticket", struct {
		Subject   string `json:"subject"`
		Body      string `json:"body"`
		Requester string `json:"requester_email"`
	}{"Test ticket from MCP Desk", "Opened to see its event arrive.", "ada@example.com"})
	if err != nil {
		return Sent{}, err
	}
	settings, _ := s.Settings(ctx) // the ticket is open, whether or not they can be read
	return sent(result.Ticket.ID, result.Ticket.ID+" is open.", "tickets", settings.Events == nil || slices.Contains(settings.Events, "tickets")), nil
}

// Timer is how long a timer runs, and how often it announces itself, in seconds.
type Timer struct {
	Seconds, Every float64
	// Clock counts up, where a countdown counts down.
	Clock bool
}

// DefaultTimer is a timer as it runs when nothing is chosen.
var DefaultTimer = Timer{Seconds: 30, Every: 5}

// PushTimer starts a timer that announces itself. A countdown ends by itself. The server would let a clock
// run for a day, so for one PushTimer waits, and stops it when its time is up or ctx ends.
func (s *Server) PushTimer(ctx context.Context, timer Timer) (Sent, error) {
	type reference struct {
		ID    string   `json:"timer_id"`
		Every *float64 `json:"interval_seconds,omitempty"`
	}
	if !(timer.Seconds >= 0.25 && timer.Seconds <= 86_400 && timer.Every >= 0.25 && timer.Every <= 3_600) {
		return Sent{}, TypingError{errors.New("a timer runs for 0.25 to 86400 seconds, and announces itself every 0.25 to 3600")}
	}
	label, seconds := "countdown", &timer.Seconds
	if timer.Clock {
		label, seconds = "clock", nil
	}
	started, err := change[struct{ Timer struct{ ID string } }](ctx, s, "start_timer", struct {
		Label   string   `json:"label"`
		Seconds *float64 `json:"seconds,omitempty"`
	}{label, seconds})
	if err != nil {
		return Sent{}, err
	}
	id := started.Timer.ID
	if _, err = call[struct{}](ctx, s, "push_timer", reference{id, &timer.Every}); err == nil && !timer.Clock {
		return sent(id, fmt.Sprintf("%s counts down from %g s, and says so every %g s.", id, timer.Seconds, timer.Every), "", true), nil
	}
	if err == nil {
		wait.Sleep(ctx, time.Duration(timer.Seconds*float64(time.Second)))
	}
	_, stopErr := call[struct{}](context.WithoutCancel(ctx), s, "stop_timer", reference{ID: id})
	return sent(id, "The clock "+id+" has stopped.", "", true), errors.Join(err, stopErr)
}

// RunEventDemo switches every kind on, and causes an event of each.
func (s *Server) RunEventDemo(ctx context.Context) (checklist.Report, error) {
	if err := s.agreeToWrite(); err != nil {
		return checklist.Report{}, err
	}
	var report checklist.Report
	if _, err := s.Announce(ctx, true, Kinds...); report.Record("Settings", err, "Every kind of event is on, and stays on.") {
		line, err := s.PostLine(ctx, "Hello from MCP Desk.", "notice", "demo")
		report.Record("Log line", err, "%s", line.Summary)
		ticket, err := s.OpenTestTicket(ctx)
		report.Record("Ticket", err, "%s", ticket.Summary)
		countdown, err := s.PushTimer(ctx, Timer{Seconds: 10, Every: 2})
		report.Record("Countdown", err, "%s", countdown.Summary)
		_, err = call[struct{}](ctx, s, "watch_system", struct {
			Seconds int `json:"seconds"`
		}{10})
		report.Record("System", err, "The machine's load is announced for 10 s.")
	}
	return report.Conclude(ctx, "The demo", "The demo is running: events of every kind arrive for 10 s.")
}

// Broker is a server's MQTT settings, and the outcome of a test message if one was asked for.
type Broker struct {
	MQTT struct {
		URL         string `json:"url"`
		TopicPrefix string `json:"topicPrefix"`
		Username    string `json:"username"`
		HasPassword bool   `json:"hasPassword"`
		QoS         int    `json:"qos"`
		Retain      bool   `json:"retain"`
	} `json:"mqtt"`
	Status struct {
		State   string `json:"state"`
		Summary string `json:"summary"`
	} `json:"broker"`
	PasswordDropped bool `json:"passwordDropped,omitempty"`
	Test            *struct {
		OK    bool   `json:"ok"`
		Topic string `json:"topic"`
		Error string `json:"error,omitempty"`
	} `json:"test,omitempty"`
}

// TestFailed reports whether a test message was asked for, and did not arrive.
func (b Broker) TestFailed() bool { return b.Test != nil && !b.Test.OK }

// Verdict says how the broker stands, and whether that is well.
func (b Broker) Verdict() (summary string, ok bool) {
	summary = b.Status.Summary
	ok = b.Status.State == "publishing" || b.Status.State == "unset"
	switch {
	case b.TestFailed():
		summary, ok = "The test message failed ("+b.Test.Error+"). Check the broker's address and login.", false
	case b.Test != nil:
		summary = "The broker took a test message on " + b.Test.Topic + ". " + summary
	}
	if b.PasswordDropped {
		summary += " The saved password is never sent to another broker: give the password again, if this one needs it."
	}
	return summary, ok
}

// MQTT changes the typed arguments of set_mqtt. With none, it only reads.
func (s *Server) MQTT(ctx context.Context, typed map[string]string) (Broker, error) {
	if len(typed) == 0 {
		return call[Broker](ctx, s, "set_mqtt", struct{}{})
	}
	arguments, err := s.arguments(ctx, "set_mqtt", typed)
	if err != nil {
		return Broker{}, err
	}
	return change[Broker](ctx, s, "set_mqtt", arguments)
}
