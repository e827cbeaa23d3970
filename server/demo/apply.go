package demo

import (
	"cmp"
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
func Apply(ctx context.Context, server Server) (Applied, error) {
	s, err := observe(ctx, server)
	if err != nil {
		return Applied{}, err
	}
	now, err := query[settings](ctx, server, "settings", filter{})
	if err != nil || len(now) == 0 {
		return Applied{}, cmp.Or[error](err, &Error{"The server did not give its settings.", "Check that it is a ticket server."})
	}
	if !s.applied {
		s.record.Found = now[0]
	}
	wanted := settings{AuthMode: now[0].AuthMode, RateLimit: rateLimit{Enabled: true, Limit: 30, WindowMs: 60_000}, Audit: true}
	if wanted.AuthMode == "off" {
		wanted.AuthMode = "write"
	}
	s.record.Mode = wanted.AuthMode

	applied := Applied{OK: true}
	summary := []string{fmt.Sprintf("The demo is set up: auth mode %s, 30 calls in 60 s, trace on.", wanted.AuthMode)}
	// From here on it runs to the end, or what it made would be on no record.
	ctx = context.WithoutCancel(ctx)
	password := publishedPassword
	if !s.you.Local {
		password = strings.ToLower(rand.Text())
	}
	for _, r := range roles {
		account, err := s.makeAccount(ctx, server, r, password)
		if err != nil {
			for _, made := range applied.Accounts { // nobody will see these secrets, so the next Apply makes others
				s.dropUnseen(ctx, server, made)
			}
			s.dropUnseen(ctx, server, account)
			_ = save(ctx, server, nil, &s.record) // the first fault is the one to tell of
			return Applied{}, err
		}
		if applied.Accounts = append(applied.Accounts, account); !s.madeUser(r.name) {
			summary = append(summary, "The user "+r.name+" was there before, and is left alone.")
		}
	}
	if err := save(ctx, server, &wanted, &s.record); err != nil {
		return Applied{}, err
	}
	if err := server.Call(ctx, "generate_traffic", struct{}{}, &struct{}{}); err != nil {
		summary = append(summary, "No sample traffic was recorded: "+err.Error())
	}
	applied.Summary = sentences(summary)
	return applied, nil
}

func (s *state) makeAccount(ctx context.Context, server Server, r role, password string) (Account, error) {
	account := Account{Name: r.name, Scope: r.scope}
	if _, exists := s.users[r.name]; !exists {
		made, err := createUser(ctx, server, Credential{r.name, password}, []string{r.scope})
		if err != nil {
			return account, err
		}
		s.users[r.name], s.record.Users[r.name] = made, madeUser{made.CreatedAt, password == publishedPassword}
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
		account.Key, s.record.Keys[r.name] = issued.Key, issued.ID
	}
	return account, err
}

// dropUnseen takes back what it can. What stays is on the record, for Remove.
func (s *state) dropUnseen(ctx context.Context, server Server, account Account) {
	if account.Key != "" {
		_ = revokeKey(ctx, server, s.record.Keys[account.Name])
	}
	if account.Password != "" && account.Password != publishedPassword {
		_ = deleteUser(ctx, server, account.Name)
	}
}

func revokeKey(ctx context.Context, server Server, id string) error {
	return server.Call(ctx, "revoke_api_key", filter{ID: id}, &struct{}{})
}

// Removed is what Remove did.
type Removed struct {
	OK      bool     `json:"ok"`
	Summary string   `json:"summary"`
	Users   []string `json:"users"`
	Keys    []string `json:"keys"`
}

// Remove deletes what Apply made, and restores the settings that Apply found.
func Remove(ctx context.Context, server Server) (Removed, error) {
	removed := Removed{OK: true, Summary: "The demo is not set up, so nothing was changed.", Users: []string{}, Keys: []string{}}
	s, err := observe(ctx, server)
	if err != nil || !s.applied {
		return removed, err
	}
	var steps, last []func() error
	add := func(principal string, step func() error) {
		if principal == s.you.Principal { // the demo's own admin can remove it, by going last
			last = append(last, step)
		} else {
			steps = append(steps, step)
		}
	}
	for _, r := range roles {
		if s.madeUser(r.name) {
			removed.Users = append(removed.Users, r.name)
			add("user:"+r.name, func() error { return deleteUser(ctx, server, r.name) })
		}
		if s.madeKey(r.name) {
			removed.Keys = append(removed.Keys, r.name)
			add("key:"+r.name, func() error { return revokeKey(ctx, server, s.record.Keys[r.name]) })
		}
	}
	steps = append(steps, func() error { return save(ctx, server, &s.record.Found, nil) })
	for _, step := range append(steps, last...) {
		if err := step(); err != nil {
			return Removed{}, err
		}
	}
	removed.Summary = fmt.Sprintf("The demo is removed. Users deleted: %d. Keys revoked: %d. The auth mode is %s again, and the rate limit and trace are as they were.",
		len(removed.Users), len(removed.Keys), s.record.Found.AuthMode)
	return removed, nil
}
