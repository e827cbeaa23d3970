package tools

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/demo"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
)

// Viewer is who is looking at a page. Its methods read for that page. They leave no record, since
// a page reads again every few seconds, and they work while run_query is switched off, or the page
// could never switch it back on.
type Viewer struct {
	// Principal is empty for an anonymous viewer.
	Principal string
	SignedIn  bool

	service *Service
	access  access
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

// View asks the gate about a page: one for admins, or one that follows the uiAuth setting.
func (s *Service) View(ctx context.Context, forAdmins bool) (Viewer, *Failure) {
	a, err := s.identify(ctx)
	viewer := Viewer{SignedIn: a.caller.SignedIn, service: s, access: a}
	if a.caller.Authenticated() {
		viewer.Principal = a.caller.Principal
	}
	if err == nil {
		rule := asPage(&a.state.Settings)
		if forAdmins {
			rule = needsAdmin("This page")
		}
		err = s.gate.Check(a.caller, rule)
	}
	return viewer, s.Explain(ctx, "page", err)
}

func asPage(current *settings.Settings) auth.Rule {
	return auth.Rule{Name: "This page", Scope: auth.Read, Credential: current.UIAuth}
}

// SignIn checks the visit's credential, and returns the token that stands for it from now on.
func (s *Service) SignIn(ctx context.Context) (string, *Failure) {
	op := operation{name: "sign-in", audited: true, free: true, rule: func(*settings.Settings) auth.Rule {
		return auth.Rule{Name: "Signing in", Scope: auth.Read, Credential: true}
	}}
	token, err := attend(ctx, s, op, func(ctx context.Context) (string, error) {
		return s.gate.SignIn(ctx, accessOf(ctx).caller, s.ownAccounts(), accessOf(ctx).state.Accounts)
	})
	return token, s.Explain(ctx, op.name, err)
}

// SignOut ends the visit's sign-in, on every replica.
func (s *Service) SignOut(ctx context.Context) *Failure {
	state, err := s.settings.Current(ctx)
	if err == nil {
		err = s.gate.SignOut(ctx, VisitOf(ctx), s.ownAccounts(), state.Accounts)
	}
	return s.Explain(ctx, "sign-out", err)
}

// ToolRule is a tool, and what the settings ask of its callers.
type ToolRule struct {
	toolInfo
	Description string     `json:"description"`
	InputSchema lazySchema `json:"inputSchema"`

	OwnScope auth.Scope `json:"-"` // none if it is open to all
	Locked   bool       `json:"-"` // by an admin
}

// lazySchema is derived only where it is shown, which the pages that follow the server never do.
type lazySchema struct{ of reflect.Type }

func (l lazySchema) String() string               { return string(mustJSON(inputSchema(l.of))) }
func (l lazySchema) MarshalJSON() ([]byte, error) { return []byte(l.String()), nil }

// Tools lists the tools, as anybody may.
func (v Viewer) Tools() []ToolRule {
	rules := make([]ToolRule, len(v.service.tools))
	for i, t := range v.service.tools {
		rules[i] = ToolRule{
			t.info(&v.access.state.Settings), t.purpose + " " + t.when,
			lazySchema{t.input},
			t.scope, v.access.state.ToolAuthOverrides[t.name],
		}
	}
	return rules
}

// AuthMode is no secret: /health tells it.
func (v Viewer) AuthMode() auth.Mode { return v.access.state.AuthMode }

// asAdmin guards a read by itself, so that no page can show it to the wrong viewer.
func asAdmin[T any](ctx context.Context, v Viewer, read func(context.Context) (T, error)) (result T, _ *Failure) {
	err := v.service.gate.Check(v.access.caller, needsAdmin("This page"))
	if err == nil {
		result, err = read(context.WithValue(ctx, accessKey{}, v.access))
	}
	return result, v.service.Explain(ctx, "page", err)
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

// Overview takes an admin.
func (v Viewer) Overview(ctx context.Context) (Overview, *Failure) {
	return asAdmin(ctx, v, func(ctx context.Context) (Overview, error) {
		s, state := v.service, v.access.state
		overview := Overview{Settings: exported(state), MQTT: viewOf(state.MQTT), Users: s.allAccounts(ctx).Users}
		overview.DemoIncomplete = demo.IsIncomplete(state.DemoRecord)
		overview.DemoApplied = state.DemoRecord != "" && !overview.DemoIncomplete
		keys, keysErr := s.listKeys(ctx, keyFilter{})
		recent, err := s.store.EventsBefore(ctx, math.MaxInt64, 200)
		for _, event := range recent {
			if state.Shows(event) && len(overview.Events) < maxRows {
				overview.Events = append(overview.Events, event)
			}
		}
		overview.Keys = keys
		return overview, errors.Join(keysErr, err)
	})
}

// Tickets reads up to limit tickets that are older than the number before. It takes an admin.
func (v Viewer) Tickets(ctx context.Context, filter desk.TicketFilter, before int64, limit int) ([]desk.Summary, *Failure) {
	return asAdmin(ctx, v, func(ctx context.Context) ([]desk.Summary, error) {
		return v.service.desk.Find(ctx, filter, before, limit)
	})
}

// Ticket takes an admin. It returns nil if there is no such ticket.
func (v Viewer) Ticket(ctx context.Context, id string) (*desk.Ticket, *Failure) {
	return asAdmin(ctx, v, func(ctx context.Context) (*desk.Ticket, error) {
		ticket, err := v.service.desk.Ticket(ctx, id)
		if errors.Is(err, desk.ErrNoTicket) {
			return nil, nil
		}
		return &ticket, err
	})
}
