package demo

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
)

// Account is a role's user and key. A secret is there only if this Apply made it, or it is the published one.
type Account struct {
	Name     string `json:"name"`
	Scope    string `json:"scope"`
	Password string `json:"password,omitempty"`
	Key      string `json:"key,omitempty"`
}

// Applied is what Apply did.
type Applied struct {
	OK       bool      `json:"ok"`
	Summary  string    `json:"summary"`
	Accounts []Account `json:"accounts"`
}

// WriterKey is the writer's key, if this Apply made it.
func (a Applied) WriterKey() string {
	for _, account := range a.Accounts {
		if account.Name == Writer {
			return account.Key
		}
	}
	return ""
}

// Apply sets the demo up. Repeated, it makes only what is missing, and remembers the settings that it found first.
// If a step fails it takes back what it made, and its error names anything that stays.
func Apply(ctx context.Context, server Server) (Applied, error) {
	s, err := readState(ctx, server)
	if err != nil {
		return Applied{}, err
	}
	if err := s.requireTools(s.toolsToApply()...); err != nil {
		return Applied{}, err
	}
	found, err := readSettings(ctx, server)
	if err != nil {
		return Applied{}, err
	}
	if !s.applied {
		s.record.Found = found
	}
	wanted := settings{AuthMode: found.AuthMode, RateLimit: demoRateLimit, Audit: true}
	if wanted.AuthMode == "off" {
		wanted.AuthMode = "write"
	}
	s.record.Mode = wanted.AuthMode
	s.record.Incomplete = false

	applied := Applied{OK: true}
	summary := []string{fmt.Sprintf("The demo is set up: auth mode %s, 30 calls in 60 s, trace on.", wanted.AuthMode)}
	// From here on it runs to the end, or what it made would be on no record.
	ctx = context.WithoutCancel(ctx)
	password := publishedPassword
	if !s.You.Local {
		password = strings.ToLower(rand.Text())
	}
	for _, r := range roles {
		account, err := s.makeAccount(ctx, server, r, password)
		if err != nil {
			return Applied{}, s.rollBack(ctx, server, err)
		}
		applied.Accounts = append(applied.Accounts, account)
		if !s.madeUser(r.name) {
			summary = append(summary, "The user "+r.name+" was there before, and is left alone.")
		}
	}
	if err := save(ctx, server, &wanted, &s.record); err != nil {
		return Applied{}, s.rollBack(ctx, server, err)
	}
	if err := server.Call(ctx, "generate_traffic", struct{}{}, &struct{}{}); err != nil {
		summary = append(summary, "No sample traffic was recorded: "+err.Error())
	}
	applied.Summary = sentences(summary)
	return applied, nil
}

func (s *state) toolsToApply() []string {
	var tools []string
	for _, r := range roles {
		if _, exists := s.users[r.name]; !exists {
			tools = append(tools, "create_user")
		}
		if !s.madeKey(r.name) {
			tools = append(tools, "issue_api_key")
		}
	}
	return tools
}

func (s *state) makeAccount(ctx context.Context, server Server, r role, password string) (Account, error) {
	account := Account{Name: r.name, Scope: r.scope}
	if _, exists := s.users[r.name]; !exists {
		made, err := createUser(ctx, server, Credential{r.name, password}, []string{r.scope})
		if err != nil {
			return account, err
		}
		s.users[r.name] = made
		s.record.Users[r.name] = madeUser{CreatedAt: made.CreatedAt, Published: password == publishedPassword}
		s.added = append(s.added, userRemoval(r.name))
		account.Password = password
	} else if s.madeUser(r.name) && s.record.Users[r.name].Published {
		account.Password = publishedPassword
	}
	if s.madeKey(r.name) {
		return account, nil
	}
	var issued struct{ ID, Key string }
	err := server.Call(ctx, "issue_api_key", struct {
		Label  string   `json:"label"`
		Scopes []string `json:"scopes"`
	}{r.name, []string{r.scope}}, &issued)
	if err == nil {
		account.Key = issued.Key
		s.record.Keys[r.name] = issued.ID
		s.added = append(s.added, keyRemoval(r.name, issued.ID))
	}
	return account, err
}

// rollBack takes back what this Apply made, and returns the error to report. What stays goes on record, for Remove.
func (s *state) rollBack(ctx context.Context, server Server, cause error) error {
	var staying []string
	for _, account := range s.added {
		if err := account.run(ctx, server); err != nil {
			staying = append(staying, account.what)
		}
	}
	if len(staying) == 0 {
		return &Error{"Apply failed, and took back what it had made. " + cause.Error(), "Fix that, and apply again."}
	}
	reason := "Apply failed, and could not take back " + strings.Join(staying, ", ") + ". " + cause.Error()
	s.record.Incomplete = true
	if err := save(ctx, server, nil, &s.record); err != nil {
		return &Error{reason, "Remove them by hand."}
	}
	return &Error{reason, "Fix that, and remove the demo before you apply it again."}
}
