package auth

import (
	"cmp"
	"crypto/rand"
	"strings"
	"time"
	"unicode"

	"mcpdesk/assets"
	"mcpdesk/server/desk"
)

// Limits on accounts.
const (
	MaxUsers      = 1_000
	MaxKeys       = 1_000
	maxName       = 100
	maxPassword   = 1_000
	maxExpiryDays = 3_650
)

// Source says where an account is defined, and so where it can be changed.
type Source string

// The sources of an account. Only a Stored one is in the store; the others belong to one process.
const (
	Stored      Source = "store"
	Environment Source = "environment"
	App         Source = "app"
)

// User signs in with a name and a password.
type User struct {
	Name      string     `json:"username"`
	Scopes    []Scope    `json:"scopes"`
	Source    Source     `json:"source" jsonschema:"store, environment or app; only a stored user can be deleted"`
	CreatedAt *time.Time `json:"created_at"`
	Hash      string     `json:"-"`
}

// Key is an API key, without its secret.
type Key struct {
	ID        string     `json:"id"`
	Label     string     `json:"label"`
	Scopes    []Scope    `json:"scopes"`
	Source    Source     `json:"source" jsonschema:"store, environment or app; only a stored key can be revoked"`
	CreatedAt *time.Time `json:"created_at"`
	ExpiresAt *time.Time `json:"expires_at"`
	RevokedAt *time.Time `json:"revoked_at"`
	Hash      string     `json:"-"`
}

// State is active, revoked or expired.
func (k Key) State(now time.Time) string {
	switch {
	case k.RevokedAt != nil:
		return "revoked"
	case k.ExpiresAt != nil && !now.Before(*k.ExpiresAt):
		return "expired"
	}
	return "active"
}

// Accounts is a set of users and keys.
type Accounts struct {
	Users []User
	Keys  []Key
}

// UserName gives the form in which a name is kept and compared.
func UserName(typed string) string { return desk.Fold(strings.TrimSpace(typed)) }

func checkUser(name, password string) error {
	if strings.ContainsFunc(name, func(r rune) bool { return r == ':' || unicode.IsControl(r) }) {
		return desk.Refuse("Choose another name.", "A username cannot hold a colon or a control character.")
	}
	return cmp.Or(desk.RequiredText("username", name, maxName), desk.RequiredText("password", password, maxPassword))
}

// NewUser checks a user for the store, and hashes the password.
func NewUser(name, password string, scopes []Scope) (User, error) {
	name = UserName(name)
	scopes, err := ParseScopes(scopes)
	if err := cmp.Or(checkUser(name, password), err); err != nil {
		return User{}, err
	}
	return User{Name: name, Scopes: scopes, Source: Stored, CreatedAt: new(desk.Now()), Hash: hashPassword(password)}, nil
}

// ProcessUser checks a user who lives in one process's memory, where a slow hash would protect nothing.
func ProcessUser(name, password string, scopes []Scope, source Source) (User, error) {
	name = UserName(name)
	return User{Name: name, Scopes: scopes, Source: source, Hash: Digest(composed(password))}, checkUser(name, password)
}

// NewKey makes a key for the store, and returns it with its secret.
func NewKey(label string, scopes []Scope, expiresInDays *float64) (_ Key, secret string, _ error) {
	label = strings.TrimSpace(label)
	scopes, err := ParseScopes(scopes)
	if err := cmp.Or(desk.RequiredText("label", label, maxName), err); err != nil {
		return Key{}, "", err
	}
	now := desk.Now()
	secret = assets.NewKey()
	key := Key{ID: "key_" + strings.ToLower(rand.Text()[:10]), Label: label, Scopes: scopes, Source: Stored, CreatedAt: &now, Hash: Digest(secret)}
	if expiresInDays != nil {
		if *expiresInDays <= 0 || *expiresInDays > maxExpiryDays {
			return Key{}, "", desk.Refuse("Leave it out for a key that never expires.", "expiresInDays must be above 0 and at most %d.", maxExpiryDays)
		}
		key.ExpiresAt = new(now.Add(time.Duration(*expiresInDays * float64(24*time.Hour))).Truncate(time.Millisecond))
	}
	return key, secret, nil
}

// ProcessKey is a key that lives in one process's memory. Its name is both its id and its label.
func ProcessKey(name, secret string, scopes []Scope, source Source) Key {
	return Key{ID: name, Label: name, Scopes: scopes, Source: source, Hash: Digest(secret)}
}
