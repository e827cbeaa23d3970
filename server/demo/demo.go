// Package demo sets a ticket server up to show roles and limits, checks that set-up, and takes it back.
// It only calls tools, so the pages, the window and the command line all share it.
package demo

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Credential is a login, or nothing for an anonymous caller.
type Credential struct{ Username, Password string }

// Caller runs a tool, and decodes its result.
type Caller interface {
	Call(ctx context.Context, tool string, arguments, into any) error
}

// Server is a ticket server, called as its admin.
type Server interface {
	Caller
	// As lets use call the same server as somebody else.
	As(ctx context.Context, who Credential, use func(Caller) error) error
}

// Refusal is a Caller's error when the call arrived and was turned down.
type Refusal interface {
	error
	// DenialStatus is the gate's status, as in HTTP, or 0 if the gate let the call through.
	DenialStatus() int
}

// Error is a step that cannot be taken, in words for the operator.
type Error struct{ Reason, Next string }

func (e *Error) Error() string { return e.Reason + " " + e.Next }

// What a view asks before it acts.
const (
	ApplyQuestion = "This adds four demo users and four keys, turns the trace on, records sample traffic, " +
		"raises the auth mode to at least write, and allows 30 calls a minute. Go ahead?"
	RemoveQuestion = "This deletes the users and revokes the keys that the demo set-up made, " +
		"and restores the settings that it found. Go ahead?"
)

// Writer is the name of the user, and the label of the key, that suit an editor's chat.
const Writer = "demo-writer"

const publishedPassword = "demo-pass"

type role struct{ name, scope string }

var roles = []role{{"demo-reader", "read"}, {Writer, "write"}, {"demo-pii", "pii"}, {"demo-admin", "admin"}}

// settings is the part of the server's settings that the set-up changes.
type settings struct {
	AuthMode  string    `json:"authMode"`
	RateLimit rateLimit `json:"rateLimit"`
	Audit     bool      `json:"audit"`
}

var demoRateLimit = rateLimit{Enabled: true, Limit: 30, WindowMs: 60_000}

type rateLimit struct {
	Enabled  bool `json:"enabled"`
	Limit    int  `json:"limit"`
	WindowMs int  `json:"windowMs"`
}

// record is what Apply found and made. The server keeps it, so that any view can check or remove the set-up.
type record struct {
	Found settings            `json:"found"`
	Mode  string              `json:"mode"`
	Users map[string]madeUser `json:"users"` // by name
	Keys  map[string]string   `json:"keys"`  // ids, by label
	// Incomplete says that the last Apply or Remove failed part of the way.
	Incomplete bool `json:"incomplete,omitempty"`
}

// IsIncomplete reports whether a server's record is of a set-up that is only partly there.
func IsIncomplete(encoded string) bool {
	var kept record
	return json.Unmarshal([]byte(encoded), &kept) == nil && kept.Incomplete
}

type madeUser struct {
	CreatedAt time.Time `json:"created_at"` // tells it from a later user of the same name
	Published bool      `json:"published"`  // its password is the one in the manual
}

type user struct {
	Name      string    `json:"username"`
	Scopes    []string  `json:"scopes"`
	CreatedAt time.Time `json:"created_at"`
}

// state is what the server holds of the set-up now.
type state struct {
	record     record
	applied    bool
	users      map[string]user // those with a role's name
	activeKeys []string        // the recorded keys that still work
	added      []removal       // how to take back each account that this Apply has made
	description
}

// description is what the set-up needs of describe_server.
type description struct {
	You struct {
		Principal string `json:"principal"`
		Local     bool   `json:"local"`

		NeedsCredential bool `json:"needs_credential"`
	} `json:"you"`
	Tools []struct {
		Name      string `json:"name"`
		Available bool   `json:"available"`
	} `json:"tools"`
}

// requireTools fails if one of the named tools is switched off, so that work which would stop halfway does not begin.
func (s *state) requireTools(names ...string) error {
	for _, tool := range s.Tools {
		if !tool.Available && slices.Contains(names, tool.Name) {
			return &Error{"Nothing was changed, because " + tool.Name + " is switched off.", "Switch it on, and try again."}
		}
	}
	return nil
}

func (s *state) madeUser(name string) bool {
	made, recorded := s.record.Users[name]
	return recorded && s.users[name].CreatedAt.Equal(made.CreatedAt)
}

func (s *state) madeKey(label string) bool {
	return slices.Contains(s.activeKeys, s.record.Keys[label])
}

type filter struct {
	Username string `json:"username,omitempty"`
	ID       string `json:"id,omitempty"`
	State    string `json:"state,omitempty"`
}

func query[Row any](ctx context.Context, caller Caller, schema string, wanted filter) ([]Row, error) {
	var result struct{ Rows []Row }
	err := caller.Call(ctx, "run_query", struct {
		Schema string `json:"schema"`
		Filter filter `json:"filter"`
	}{schema, wanted}, &result)
	return result.Rows, err
}

func readSettings(ctx context.Context, server Server) (settings, error) {
	rows, err := query[settings](ctx, server, "settings", filter{})
	if err != nil {
		return settings{}, err
	}
	if len(rows) == 0 {
		return settings{}, &Error{"The server did not give its settings.", "Check that it is a ticket server."}
	}
	return rows[0], nil
}

func readState(ctx context.Context, server Server) (*state, error) {
	s := &state{record: record{Users: map[string]madeUser{}, Keys: map[string]string{}}, users: map[string]user{}}
	kept, err := query[struct{ Record string }](ctx, server, "demo", filter{})
	if err != nil {
		return nil, err
	}
	s.applied = len(kept) > 0
	if s.applied {
		err := json.Unmarshal([]byte(kept[0].Record), &s.record)
		if err != nil || s.record.Users == nil || s.record.Keys == nil {
			return nil, &Error{
				Reason: "The server's record of the demo set-up cannot be read.",
				Next:   "Clear it by setting demoRecord to an empty string, and remove the demo's accounts by hand.",
			}
		}
	}
	for _, r := range roles {
		users, err := query[user](ctx, server, "users", filter{Username: r.name})
		if err != nil {
			return nil, err
		}
		if len(users) > 0 {
			s.users[r.name] = users[0]
		}
		if id := s.record.Keys[r.name]; id != "" {
			keys, err := query[struct{}](ctx, server, "api_keys", filter{ID: id, State: "active"})
			if err != nil {
				return nil, err
			}
			if len(keys) > 0 {
				s.activeKeys = append(s.activeKeys, id)
			}
		}
	}
	return s, server.Call(ctx, "describe_server", struct{}{}, &s.description)
}

// save changes the settings, if any are given, together with the record. With no record, it clears it.
func save(ctx context.Context, server Server, change *settings, kept *record) error {
	var encoded []byte
	if kept != nil {
		encoded, _ = json.Marshal(kept) // our own type always encodes
	}
	return server.Call(ctx, "update_settings", struct {
		*settings
		Record string `json:"demoRecord"`
	}{change, string(encoded)}, &struct{}{})
}

func createUser(ctx context.Context, server Server, login Credential, scopes []string) (user, error) {
	var result struct{ User user }
	err := server.Call(ctx, "create_user", struct {
		Username string   `json:"username"`
		Password string   `json:"password"`
		Scopes   []string `json:"scopes"`
	}{login.Username, login.Password, scopes}, &result)
	return result.User, err
}

func sentences(each []string) string { return strings.Join(each, " ") }
