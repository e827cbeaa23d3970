package operate

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"mcpdesk/app/checklist"
	"mcpdesk/runtime/ticketapi"
)

// mostAccounts is above the server's own limit.
const mostAccounts = 2_000

// Scopes lists what a user or a key may hold.
var Scopes = []string{"read", "write", "pii", "admin"}

// Account is what users and keys have in common.
type Account struct {
	Scopes    []string   `json:"scopes"`
	Source    string     `json:"source"`
	CreatedAt *time.Time `json:"created_at"`
}

// Stored reports whether the account can be removed. The others come from a process's own set-up.
func (a Account) Stored() bool { return a.Source == "store" }

// User signs in with a password.
type User struct {
	Name string `json:"username"`
	Account
}

// Key is an API key, without its secret.
type Key struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	State string `json:"state"`
	Account
	ExpiresAt *time.Time `json:"expires_at"`
}

// Expiry is the day on which the key ends, in words.
func (k Key) Expiry() string {
	if k.ExpiresAt == nil {
		return "never"
	}
	return k.ExpiresAt.Local().Format(time.DateOnly)
}

// Users lists the users.
func (s *Server) Users(ctx context.Context) ([]User, error) {
	return list[User](ctx, s, "users", mostAccounts)
}

// Keys lists the keys, revoked ones too.
func (s *Server) Keys(ctx context.Context) ([]Key, error) {
	return list[Key](ctx, s, "api_keys", mostAccounts)
}

// AddedUser is a new user. It has a password only if that was made for it.
type AddedUser struct {
	OK       bool   `json:"ok"`
	User     User   `json:"user"`
	Password string `json:"password,omitempty"`
}

// AddUser adds a user. With no password, it makes one.
func (s *Server) AddUser(ctx context.Context, name, password string, scopes []string) (AddedUser, error) {
	made := ""
	if password == "" {
		made = strings.ToLower(rand.Text())
	}
	added, err := change[AddedUser](ctx, s, "create_user", struct {
		Username string   `json:"username"`
		Password string   `json:"password"`
		Scopes   []string `json:"scopes"`
	}{name, password + made, scopes})
	added.Password = made
	return added, err
}

// DeleteUser removes a user, at once and everywhere.
func (s *Server) DeleteUser(ctx context.Context, name string) error {
	_, err := change[struct{}](ctx, s, "delete_user", struct {
		Username string `json:"username"`
	}{name})
	return err
}

// IssuedKey is a new key, with the secret that is never shown again.
type IssuedKey struct {
	OK        bool       `json:"ok"`
	ID        string     `json:"id"`
	Key       string     `json:"key"`
	Label     string     `json:"label"`
	Scopes    []string   `json:"scopes"`
	ExpiresAt *time.Time `json:"expires_at"`
}

// IssueKey makes a key. With no days, it never expires.
func (s *Server) IssueKey(ctx context.Context, label string, scopes []string, days *float64) (IssuedKey, error) {
	return change[IssuedKey](ctx, s, "issue_api_key", struct {
		Label  string   `json:"label"`
		Scopes []string `json:"scopes"`
		Days   *float64 `json:"expiresInDays,omitempty"`
	}{label, scopes, days})
}

// RevokeKey ends a key, at once and everywhere.
func (s *Server) RevokeKey(ctx context.Context, id string) error {
	_, err := change[struct{}](ctx, s, "revoke_api_key", struct {
		ID string `json:"id"`
	}{id})
	return err
}

// SelfTest proves admin access: it adds a user and a key, sees each work, removes it, and sees it refused.
func (s *Server) SelfTest(ctx context.Context) (checklist.Report, error) {
	if err := s.agreeToWrite(); err != nil {
		return checklist.Report{}, err
	}
	var report checklist.Report
	work := context.WithoutCancel(ctx) // what is added must be removed
	name, scopes := "self-test-"+strings.ToLower(rand.Text()[:6]), []string{"read"}
	user, err := s.AddUser(work, name, "", scopes)
	if report.Record("Add a user", err, "%s was added.", name) {
		login := ticketapi.Credential{User: name, Password: user.Password}
		report.Record("Sign in as the user", s.wantAccepted(work, login, true), "The login works.")
		if report.Record("Delete the user", s.DeleteUser(work, name), "%s was deleted.", name) {
			report.Record("The user is gone", s.wantAccepted(work, login, false), "The login is refused.")
		}
		key, err := s.IssueKey(work, name, scopes, new(0.01))
		if report.Record("Issue a key", err, "%s was issued.", key.ID) {
			report.Record("Call with the key", s.wantAccepted(work, ticketapi.Credential{Key: key.Key}, true), "The key works.")
			if report.Record("Revoke the key", s.RevokeKey(work, key.ID), "%s was revoked.", key.ID) {
				report.Record("The key is gone", s.wantAccepted(work, ticketapi.Credential{Key: key.Key}, false), "The key is refused.")
			}
		}
	}
	return report.Conclude(ctx, "The self-test", "The self-test passed: you are an admin of "+s.Name+".")
}

func (s *Server) wantAccepted(ctx context.Context, credential ticketapi.Credential, want bool) error {
	identity, err := (&Server{Target: credential.On(s.Target)}).Describe(ctx)
	switch {
	case err != nil || identity.Authenticated == want:
		return err
	case want:
		return errors.New("the server refuses it: " + identity.Problem)
	}
	return errors.New("the server still accepts it")
}
