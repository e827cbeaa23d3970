package tools

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/demo"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

// Viewer is who is looking at a page. Its methods read what the page shows.
// They leave no record, since a page reads again every few seconds.
// They work while run_query is switched off, or the page could never switch it back on.
type Viewer struct {
	// Principal is empty for an anonymous viewer.
	Principal string
	SignedIn  bool

	pages  *Pages
	access access
}

// Name is the viewer's user name, or the label of their key.
func (v Viewer) Name() string {
	_, name, _ := strings.Cut(v.Principal, ":")
	return name
}

// IsUser reports whether the viewer came with the login of that user.
func (v Viewer) IsUser(name string) bool { return v.access.caller.ID == "user:"+name }

// HasKey reports whether the viewer came with the key of that id.
func (v Viewer) HasKey(id string) bool { return v.access.caller.ID == "key:"+id }

// ToolRule is a tool, and what the settings ask of its callers.
type ToolRule struct {
	toolInfo
	Description string     `json:"description"`
	InputSchema lazySchema `json:"inputSchema"`

	OwnScope auth.Scope `json:"-"` // none if it is open to all
	Locked   bool       `json:"-"` // by an admin
}

// lazySchema derives a schema only when it is shown. That is slow, and the pages that refresh themselves show none.
type lazySchema struct{ of reflect.Type }

func (l lazySchema) String() string { return string(mustJSON(inputSchema(l.of))) }

func (l lazySchema) MarshalJSON() ([]byte, error) { return []byte(l.String()), nil }

// Tools lists the tools. Any viewer may see them.
func (v Viewer) Tools() []ToolRule {
	current := &v.access.state.Settings
	var rules []ToolRule
	for _, t := range v.pages.registry.tools {
		rules = append(rules, ToolRule{
			toolInfo:    t.info(current),
			Description: t.description(),
			InputSchema: lazySchema{t.input},
			OwnScope:    t.scope,
			Locked:      current.ToolAuthOverrides[t.name],
		})
	}
	return rules
}

// AuthMode is for any viewer, since /health tells it too.
func (v Viewer) AuthMode() auth.Mode { return v.access.state.AuthMode }

// asAdmin checks the viewer again before a read, so that no page can show it to the wrong viewer.
func asAdmin[T any](ctx context.Context, v Viewer, read func(context.Context) (T, error)) (result T, _ *Failure) {
	err := v.pages.middleware.gate.Check(v.access.caller, adminRule("This page"))
	if err == nil {
		result, err = read(withAccess(ctx, v.access))
	}
	return result, v.pages.middleware.Explain(ctx, "page", err)
}

// Overview is how an admin has set the server up.
type Overview struct {
	Settings       settingsRow    `json:"settings"`
	MQTT           mqttView       `json:"mqtt"`
	Users          []auth.User    `json:"users"`
	Keys           []keyRow       `json:"keys"`
	Events         []events.Event `json:"events"` // the last that were announced, newest first
	DemoApplied    bool           `json:"demo_applied"`
	DemoIncomplete bool           `json:"demo_incomplete,omitempty"`
}

// Overview reads the settings, the accounts and the latest events. Only an admin may ask.
func (v Viewer) Overview(ctx context.Context) (Overview, *Failure) {
	return asAdmin(ctx, v, func(ctx context.Context) (Overview, error) {
		state := v.access.state
		keys, keysErr := v.pages.accounts.listKeys(ctx, keyFilter{})
		recent, eventsErr := v.pages.records.recentEvents(ctx, state)
		demoIncomplete := demo.IsIncomplete(state.DemoRecord)
		return Overview{
			Settings:       settingsRowOf(state),
			MQTT:           mqttViewOf(state.MQTT),
			Users:          v.pages.accounts.allAccounts(ctx).Users,
			Keys:           keys,
			Events:         recent,
			DemoApplied:    state.DemoRecord != "" && !demoIncomplete,
			DemoIncomplete: demoIncomplete,
		}, errors.Join(keysErr, eventsErr)
	})
}

// BrokerStatus says whether events reach the broker. Only an admin may ask.
func (v Viewer) BrokerStatus(ctx context.Context) (BrokerStatus, *Failure) {
	return asAdmin(ctx, v, func(ctx context.Context) (BrokerStatus, error) {
		return brokerStatus(ctx, v.access.state, v.pages.prober.Recent), nil
	})
}

// Tickets reads up to limit tickets that are older than the number before. Only an admin may ask.
func (v Viewer) Tickets(ctx context.Context, filter desk.TicketFilter, before int64, limit int) ([]desk.Summary, *Failure) {
	return asAdmin(ctx, v, func(ctx context.Context) ([]desk.Summary, error) {
		return v.pages.desk.Find(ctx, filter, before, limit)
	})
}

// Ticket returns nil if there is no such ticket. Only an admin may ask.
func (v Viewer) Ticket(ctx context.Context, id string) (*desk.Ticket, *Failure) {
	return asAdmin(ctx, v, func(ctx context.Context) (*desk.Ticket, error) {
		ticket, err := v.pages.desk.Ticket(ctx, id)
		if errors.Is(err, desk.ErrNoTicket) {
			return nil, nil
		}
		return &ticket, err
	})
}
