// Package events holds what the server announces, who hears it, and the timers that announce themselves.
package events

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"

	"mcpdesk/server/desk"
)

// Limits on events.
const (
	Kept       = 10_000 // in the store; a listener further behind is told how many it missed
	maxMessage = 2_000
	maxTopic   = 100
)

// Kind is the subject area of an event. An admin switches each on or off.
type Kind string

// The kinds of event.
const (
	Tickets  Kind = "tickets"
	Timers   Kind = "timers"
	Logs     Kind = "logs"
	Settings Kind = "settings"
	System   Kind = "system"
)

// Kinds lists every Kind.
var Kinds = []Kind{Tickets, Timers, Logs, Settings, System}

// Level is an event's severity, as syslog and MCP name it.
type Level string

// The levels that the server's own events have.
const (
	Info    Level = "info"
	Notice  Level = "notice"
	Warning Level = "warning"
)

// Levels lists every Level, from the mildest.
var Levels = []Level{"debug", Info, Notice, Warning, "error", "critical", "alert", "emergency"}

// Event is one thing that happened. Ids rise by one, in the order of the changes.
type Event struct {
	ID      int64           `json:"id"`
	At      time.Time       `json:"at"`
	Kind    Kind            `json:"kind"`
	Level   Level           `json:"level"`
	Topic   string          `json:"topic" jsonschema:"a ticket's or a timer's id, or what push_log was given"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
	// Announced is false if the kind was off. The row is still kept, because subscribers to a resource need it.
	Announced bool `json:"-"`
}

// New returns an event that happens now. data is one of our own types, or nil.
func New(kind Kind, level Level, topic, message string, data any) Event {
	event := Event{At: desk.Now(), Kind: kind, Level: level, Topic: topic, Message: message}
	if data != nil {
		event.Data, _ = json.Marshal(data) // our own types always encode
	}
	return event
}

type ticketChange struct {
	Action string      `json:"action"`
	ID     string      `json:"id"`
	Status desk.Status `json:"status"`
}

// OfTicket reports what was done to a ticket: created, commented, or its new status.
func OfTicket(action string, ticket desk.Summary) Event {
	return New(Tickets, Info, ticket.ID, ticket.ID+" "+action+": "+ticket.Subject, ticketChange{action, ticket.ID, ticket.Status})
}

// ManyTickets is the topic of a change to any number of tickets at once.
const ManyTickets = "many"

// OfManyTickets reports such a change.
func OfManyTickets(message string) Event { return New(Tickets, Notice, ManyTickets, message, nil) }

// OfLine checks a caller's log line.
func OfLine(message string, level Level, topic string) (Event, error) {
	topic = cmp.Or(strings.TrimSpace(topic), "general")
	level, err := desk.OneOf("level", cmp.Or(strings.TrimSpace(string(level)), string(Info)), Levels)
	err = cmp.Or(desk.RequiredText("message", message, maxMessage), err, CheckTopic("topic", topic))
	if err != nil {
		return Event{}, err
	}
	return New(Logs, level, topic, message, nil), nil
}

// CheckTopic refuses a text that cannot be part of an MQTT topic. A broker hangs up on those.
func CheckTopic(name, topic string) error {
	if strings.ContainsFunc(topic, func(r rune) bool { return r == '+' || r == '#' || !unicode.IsGraphic(r) }) {
		return desk.Refuse("Remove it and call again.", "%s cannot hold +, # or an invisible character.", name)
	}
	return desk.OptionalText(name, topic, maxTopic)
}

// Filter is what a listener wants to hear. Blank parts pass everything.
type Filter struct {
	Level Level
	Kinds []Kind
	Topic string // folded
}

// ParseFilter checks a filter as a caller typed it. kinds has commas between its names.
func ParseFilter(level, kinds, topic string) (filter Filter, err error) {
	filter.Topic = desk.Fold(strings.TrimSpace(topic))
	if strings.TrimSpace(level) != "" {
		filter.Level, err = desk.OneOf("level", level, Levels)
		if err != nil {
			return Filter{}, err
		}
	}
	filter.Kinds, err = ParseKinds(strings.FieldsFunc(kinds, func(r rune) bool { return r == ',' || r == ' ' }))
	return filter, err
}

// ParseKinds checks a list of kinds, and drops repeats.
func ParseKinds[Name ~string](names []Name) ([]Kind, error) {
	kinds := []Kind{}
	for _, name := range names {
		kind, err := desk.OneOf("kind of event", string(name), Kinds)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}

// Passes reports whether the listener wants event. A topic also passes those below it: a passes a/b.
func (f Filter) Passes(event Event) bool {
	levelPasses := slices.Index(Levels, event.Level) >= slices.Index(Levels, f.Level)
	kindPasses := len(f.Kinds) == 0 || slices.Contains(f.Kinds, event.Kind)
	topicPasses := f.Topic == "" || strings.HasPrefix(desk.Fold(event.Topic)+"/", f.Topic+"/")
	return levelPasses && kindPasses && topicPasses
}
