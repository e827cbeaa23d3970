package operate

import (
	"context"
	"crypto/rand"
	"strings"
	"time"
)

// maxAccounts is above the server's own limit.
const maxAccounts = 2_000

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
	return list[User](ctx, s, "users", maxAccounts)
}

// Keys lists the keys, revoked ones too.
func (s *Server) Keys(ctx context.Context) ([]Key, error) {
	return list[Key](ctx, s, "api_keys", maxAccounts)
}

// AddedUser is a new user. It has a password only if that was made for it.
type AddedUser struct {
	OK       bool   `json:"ok"`
	User     User   `json:"user"`
	Password string `json:"password,omitempty"`
}

type createUserArgs struct {
	Username string   `json:"username"`
	Password string   `json:"password"`
	Scopes   []string `json:"scopes"`
}

// AddUser adds a user. With no password, it makes one.
func (s *Server) AddUser(ctx context.Context, name, password string, scopes []string) (AddedUser, error) {
	generated := ""
	if password == "" {
		generated = strings.ToLower(rand.Text())
		password = generated
	}
	added, err := change[AddedUser](ctx, s, "create_user", createUserArgs{Username: name, Password: password, Scopes: scopes})
	added.Password = generated
	return added, err
}

type deleteUserArgs struct {
	Username string `json:"username"`
}

// DeleteUser removes a user, at once and everywhere.
func (s *Server) DeleteUser(ctx context.Context, name string) error {
	_, err := change[noResult](ctx, s, "delete_user", deleteUserArgs{Username: name})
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

type issueKeyArgs struct {
	Label  string   `json:"label"`
	Scopes []string `json:"scopes"`
	Days   *float64 `json:"expiresInDays,omitempty"`
}

// IssueKey makes a key. With no days, it never expires.
func (s *Server) IssueKey(ctx context.Context, label string, scopes []string, days *float64) (IssuedKey, error) {
	return change[IssuedKey](ctx, s, "issue_api_key", issueKeyArgs{Label: label, Scopes: scopes, Days: days})
}

type revokeKeyArgs struct {
	ID string `json:"id"`
}

// RevokeKey ends a key, at once and everywhere.
func (s *Server) RevokeKey(ctx context.Context, id string) error {
	_, err := change[noResult](ctx, s, "revoke_api_key", revokeKeyArgs{ID: id})
	return err
}
