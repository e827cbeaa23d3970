package auth

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// Gate decides who may do what, on every transport and page.
type Gate struct {
	meter   Meter
	tenant  string
	signIns SignIns

	hashing sync.Mutex
	proven  sync.Map // a user's name → proof of the password that last fitted, so that it is hashed once
}

// NewGate returns a Gate that counts on meter. If tenant is set, writes over HTTP must name it.
func NewGate(meter Meter, signIns SignIns, tenant string) *Gate {
	return &Gate{meter: meter, tenant: tenant, signIns: signIns}
}

// Rule is what one operation asks of its caller, under the present settings.
type Rule struct {
	Name       string // as a denial should call it
	Scope      Scope
	Credential bool // without it, an anonymous caller may call too
	Off        bool
	Writes     bool // it changes a tenant's data
}

// NeedsCredentialOf reports whether a request must bring a credential. A rule with no scope is open to all.
func (r Rule) NeedsCredentialOf(info RequestInfo) bool {
	return r.Credential || r.Scope != "" && info.NeedsCredential
}

// Check returns a *Denial if the caller may not do what rule describes.
func (g *Gate) Check(caller Caller, rule Rule) error {
	switch {
	case caller.Problem != nil:
		return caller.Problem
	case rule.Off:
		return caller.deny(SwitchedOff, "Do not retry. An admin can switch it on with update_settings.",
			"%s is switched off.", rule.Name)
	case rule.Credential && !caller.Authenticated():
		return caller.deny(Unauthorized, caller.howToSignIn(),
			"%s needs a credential with the %s scope.", rule.Name, rule.Scope)
	case rule.NeedsCredentialOf(caller.RequestInfo) && !caller.Authenticated():
		return caller.deny(Unauthorized, caller.howToSignIn(),
			"%s needs a credential, as this server is private and the call is not known to come from its owner's account.", rule.Name)
	case rule.Scope != "" && caller.Authenticated() && !caller.Holds(rule.Scope):
		return caller.deny(Forbidden, "Do not retry. Ask an admin for a key or a login with that scope.",
			"%s needs the %s scope, and %s has %v.", rule.Name, rule.Scope, caller.Principal, caller.Scopes)
	case rule.Writes && !g.admitsToTenant(caller):
		return caller.deny(Forbidden, "Ask the user to add the right x-tenant-id header to this server's entry.",
			"%s needs an x-tenant-id header that names this server's tenant.", rule.Name)
	}
	return nil
}

// admitsToTenant asks for the tenant's name from all but a stdio client and a signed-in admin.
func (g *Gate) admitsToTenant(caller Caller) bool {
	isSignedInAdmin := caller.SignedIn && caller.Holds(Admin)
	return g.tenant == "" || caller.Transport == Stdio || isSignedInAdmin || equal(caller.Tenant, g.tenant)
}

// RateLimit is how many calls one caller may make in a window.
type RateLimit struct {
	Enabled  bool `json:"enabled"`
	Limit    int  `json:"limit" jsonschema:"calls for each caller in a window"`
	WindowMs int  `json:"windowMs"`
}

// DefaultRateLimit is that of a new store.
var DefaultRateLimit = RateLimit{Enabled: true, Limit: 60, WindowMs: 60_000}

// Exempts reports whether the caller's calls go uncounted. The owner's count only once another rate has been chosen.
func (r RateLimit) Exempts(caller Caller) bool {
	return !r.Enabled || caller.Holds(Admin) || r == DefaultRateLimit && caller.actsForOwner()
}

// Spend takes calls from the caller's budget, and returns what remains, or a *Denial if it is overdrawn.
func (g *Gate) Spend(ctx context.Context, caller Caller, rate RateLimit, calls int) (remaining int, _ error) {
	// A client with a stale key must not use up the budget of its address.
	if rate.Exempts(caller) || caller.Problem != nil {
		return rate.Limit, nil //nolint:nilerr // Check reports the problem
	}
	window := time.Duration(rate.WindowMs) * time.Millisecond
	// The name holds the rate, so that a new rate starts everyone afresh.
	count, left, err := g.meter.Add(ctx, fmt.Sprint("calls ", rate.Limit, rate.WindowMs, " ", caller.ID), calls, window)
	if err == nil && calls > 0 && count > rate.Limit {
		denial := caller.denyFor(left, "The rate limit of %d calls in %g s is used up. It is the setting rateLimit.limit.",
			rate.Limit, window.Seconds())
		denial.Next += " An admin can raise it with `mcpdesk settings set rateLimit.limit=N`."
		return 0, denial
	}
	return max(0, rate.Limit-count), err
}
