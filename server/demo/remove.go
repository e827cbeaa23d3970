package demo

import (
	"context"
	"fmt"
	"strings"
)

// removal is the call that ends one of the demo's accounts.
type removal struct {
	what      string // the account, in words
	principal string
	tool      string
	arguments filter
}

func userRemoval(name string) removal {
	return removal{what: "the user " + name, principal: "user:" + name, tool: "delete_user", arguments: filter{Username: name}}
}

func keyRemoval(label, id string) removal {
	return removal{what: "the key " + label, principal: "key:" + label, tool: "revoke_api_key", arguments: filter{ID: id}}
}

func (r removal) run(ctx context.Context, server Server) error {
	return server.Call(ctx, r.tool, r.arguments, &struct{}{})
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
	removed := Removed{
		OK:      true,
		Summary: "The demo is not set up, so nothing was changed.",
		Users:   []string{},
		Keys:    []string{},
	}
	s, err := readState(ctx, server)
	if err != nil || !s.applied {
		return removed, err
	}
	// The caller's own account goes last, so that the demo's own admin can remove the demo.
	var others, own []removal
	var tools []string
	add := func(account removal) {
		tools = append(tools, account.tool)
		if account.principal == s.You.Principal {
			own = append(own, account)
		} else {
			others = append(others, account)
		}
	}
	for _, r := range roles {
		if s.madeUser(r.name) {
			removed.Users = append(removed.Users, r.name)
			add(userRemoval(r.name))
		}
		if s.madeKey(r.name) {
			removed.Keys = append(removed.Keys, r.name)
			add(keyRemoval(r.name, s.record.Keys[r.name]))
		}
	}
	if err := s.requireTools(tools...); err != nil {
		return Removed{}, err
	}

	for i, account := range others {
		if err := account.run(ctx, server); err != nil {
			return Removed{}, s.stopRemoving(ctx, server, others[:i], err)
		}
	}
	if err := save(ctx, server, &s.record.Found, nil); err != nil {
		return Removed{}, s.stopRemoving(ctx, server, others, err)
	}
	for _, account := range own {
		if err := account.run(ctx, server); err != nil {
			return Removed{}, &Error{"The demo is removed, but for " + account.what + ". " + err.Error(), "Remove that by hand."}
		}
	}
	removed.Summary = fmt.Sprintf("The demo is removed. Users deleted: %d. Keys revoked: %d. "+
		"The auth mode is %s again, and the rate limit and trace are as they were.",
		len(removed.Users), len(removed.Keys), s.record.Found.AuthMode)
	return removed, nil
}

// stopRemoving returns the error to report when a step fails after the accounts in gone were removed.
func (s *state) stopRemoving(ctx context.Context, server Server, gone []removal, cause error) error {
	if len(gone) == 0 {
		return cause
	}
	s.record.Incomplete = true
	_ = save(ctx, server, nil, &s.record) // the first fault is the one to tell of
	names := make([]string, len(gone))
	for i, account := range gone {
		names[i] = account.what
	}
	return &Error{"Remove failed after ending " + strings.Join(names, ", ") + ". " + cause.Error(), "Fix that, and remove again."}
}
