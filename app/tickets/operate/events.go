package operate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/app/checklist"
	"mcpdesk/runtime/ticketapi"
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

type announceArgs struct {
	Events []string `json:"events"`
}

// Announce switches kinds of event on or off, and leaves the others. It returns those that are then on.
func (s *Server) Announce(ctx context.Context, on bool, kinds ...string) ([]string, error) {
	settings, err := s.Settings(ctx)
	if err != nil {
		return nil, err
	}
	wanted := append([]string{}, settings.Events...) // never nil, which would be sent as null
	for _, kind := range kinds {
		kind = strings.ToLower(strings.TrimSpace(kind))
		if !slices.Contains(Kinds, kind) {
			return nil, TypingError{fmt.Errorf("there is no kind of event %q: choose from %s", kind, strings.Join(Kinds, ", "))}
		}
		wanted = slices.DeleteFunc(wanted, func(other string) bool { return other == kind })
		if on {
			wanted = append(wanted, kind)
		}
	}
	settings, err = s.updateSettings(ctx, announceArgs{Events: wanted})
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

func newSent(id, summary string) Sent {
	return Sent{OK: true, Summary: summary, Announced: true, ID: id}
}

// unannounced is the same, for when events of its kind are off.
func (s Sent) unannounced(kind string) Sent {
	s.Announced = false
	s.Summary += " Nobody hears of it, because events of the kind " + kind + " are off."
	return s
}

type pushLogArgs struct {
	Message string `json:"message"`
	Level   string `json:"level,omitempty"`
	Topic   string `json:"topic,omitempty"`
}

type pushLogResult struct{ Announced bool }

// PostLine announces a log line. level and topic may be empty.
func (s *Server) PostLine(ctx context.Context, message, level, topic string) (Sent, error) {
	result, err := change[pushLogResult](ctx, s, "push_log", pushLogArgs{Message: message, Level: level, Topic: topic})
	sent := newSent("", "The line is posted.")
	if !result.Announced {
		sent = sent.unannounced("logs")
	}
	return sent, err
}

type createTicketArgs struct {
	Subject   string `json:"subject"`
	Body      string `json:"body"`
	Requester string `json:"requester_email"`
}

type createTicketResult struct{ Ticket ticketapi.Ticket }

// OpenTestTicket makes a ticket, for its event.
func (s *Server) OpenTestTicket(ctx context.Context) (Sent, error) {
	result, err := change[createTicketResult](ctx, s, "create_ticket", createTicketArgs{
		Subject:   "Test ticket from MCP Desk",
		Body:      "Opened to see its event arrive.",
		Requester: "ada@example.com",
	})
	if err != nil {
		return Sent{}, err
	}
	sent := newSent(result.Ticket.ID, result.Ticket.ID+" is open.")
	settings, _ := s.Settings(ctx) // the ticket is open, whether or not they can be read
	if settings.Events != nil && !slices.Contains(settings.Events, "tickets") {
		sent = sent.unannounced("tickets")
	}
	return sent, nil
}

// RunEventDemo switches every kind on, and causes an event of each.
func (s *Server) RunEventDemo(ctx context.Context) (checklist.Report, error) {
	if err := s.confirmWrite(); err != nil {
		return checklist.Report{}, err
	}
	var report checklist.Report
	_, err := s.Announce(ctx, true, Kinds...)
	report.Record("Settings", err, "Every kind of event is on, and stays on.")
	if err == nil {
		s.causeEvents(ctx, &report)
	}
	return report.Conclude(ctx, "The demo", "The demo is running: events of every kind arrive for 10 s.")
}

type watchSystemArgs struct {
	Seconds int `json:"seconds"`
}

func (s *Server) causeEvents(ctx context.Context, report *checklist.Report) {
	line, err := s.PostLine(ctx, "Hello from MCP Desk.", "notice", "demo")
	report.Record("Log line", err, "%s", line.Summary)

	ticket, err := s.OpenTestTicket(ctx)
	report.Record("Ticket", err, "%s", ticket.Summary)

	countdown, err := s.PushTimer(ctx, Timer{Seconds: 10, Every: 2})
	report.Record("Countdown", err, "%s", countdown.Summary)

	_, err = call[noResult](ctx, s, "watch_system", watchSystemArgs{Seconds: 10})
	report.Record("System", err, "The machine's load is announced for 10 s.")
}
