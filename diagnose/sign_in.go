package diagnose

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/oauth"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// signInOutcome is what was learnt of a server that wants a sign-in, without signing in.
type signInOutcome struct {
	// steps are those of a sign-in that could be checked, in their order.
	steps []Check
	// verdict is the step that fails, or else what the server waits for.
	verdict Check
}

// examineSignIn is nil unless the failure is a demand for OAuth.
func (r route) examineSignIn(ctx context.Context, target wire.Target, err error) *signInOutcome {
	failure, isFailure := errors.AsType[*wire.Failure](err)
	if !isFailure || !target.Foreign || target.SignIn == nil {
		return nil
	}
	isBareDenial := failure.Status == http.StatusUnauthorized && len(target.Headers) == 0
	if !failure.WantsSignIn && failure.Cause != oauth.ScopeRefused && !isBareDenial {
		return nil
	}
	provider, err := oauth.Discover(ctx, target.URL, oauth.Challenge{MetadataURL: failure.MetadataURL})
	if isBareDenial && provider.MetadataURL == "" && provider.Service == nil && wire.CauseOf(err) != oauth.ResourceMismatch {
		return nil // it takes a key
	}
	if isBareDenial {
		failure = oauth.Need{Cause: oauth.SignInNeeded, Detail: "The server asks you to sign in."}.Failure(target.URL)
	}
	found := &signInOutcome{steps: stepsOf(provider, err), verdict: FailedWith(failure)}
	if err != nil {
		found.verdict = FailedWith(err)
		return found
	}
	registration := Passed("A client can register itself.")
	if unregistered := provider.CheckRegistration(); unregistered != nil && r.signIns.Status(target.URL).HasClient {
		registration = Passed("You have given a client ID.")
	} else if unregistered != nil {
		registration = Warned(unregistered.Cause, unregistered.Detail, unregistered.Next)
	}
	found.steps = append(found.steps, signInStep("registration", "client registration", registration))
	return found
}

func signInStep(id, title string, check Check) Check {
	check.ID, check.Title = "oauth-"+id, "Sign-in: "+title
	return check
}

// stepsOf lists those that discovery has got through.
func stepsOf(provider oauth.Provider, err error) (steps []Check) {
	if provider.MetadataURL != "" {
		check := Passed("It is at %.200s, and is for this server.", redact.Text(provider.MetadataURL))
		if len(provider.Scopes) > 0 {
			check.Detail += " It names the scopes " + wire.Excerpt([]byte(strings.Join(provider.Scopes, " "))) + "."
		}
		steps = append(steps, signInStep("resource", "the server's metadata", check))
	} else if provider.Service != nil {
		check := Warned(oauth.MetadataMissing, "The server has none, and is its own authorization server, as the revision 2025-03-26 had it.",
			"Newer clients need /.well-known/oauth-protected-resource: that is for the server's operator to add.")
		steps = append(steps, signInStep("resource", "the server's metadata", check))
	}
	if provider.Service != nil {
		check := Passed("Its metadata names the same issuer, %.200s.", redact.Text(provider.Service.Issuer))
		steps = append(steps, signInStep("issuer", "authorization server", check))
	}
	if err == nil {
		steps = append(steps, signInStep("pkce", "PKCE", Passed("It offers S256.")))
	}
	return steps
}

// laxerEditors are the faults that some editors' own sign-in passes over.
var laxerEditors = []string{oauth.NoPKCE, oauth.IssuerMismatch, oauth.UnsafeAddress}

// judge never takes a server for broken because it asks for a sign-in.
func (o signInOutcome) judge(entry ideconfig.Entry) Check {
	check := o.verdict
	isEditorsOwn := entry.File.Editor != nil && !entry.UsesOurSignIn()
	switch {
	case check.Cause == oauth.SignInNeeded && sendsKey(entry):
		check.Status, check.Detail = Warn, "The server does not take the key in the entry's headers, and asks for a sign-in."
	case check.Cause == oauth.SignInNeeded && !entry.UsesOurSignIn():
		check.Status, check.untried = Skip, true
		check.Detail = "The server needs a sign-in, so its tools were not listed."
	case oauth.WaitsForUser(check.Cause), isEditorsOwn && slices.Contains(laxerEditors, check.Cause):
		check.Status = Warn
	}
	if isEditorsOwn && check.Status != Fail {
		check.Detail += " " + entry.File.Editor.Name + " has a sign-in of its own, with which it may well work."
	}
	check.warnings = slices.Clone(o.steps)
	return check
}

// AwaitsSignIn reports whether the entry was not tried because its server asks for a sign-in.
func (c Check) AwaitsSignIn() bool { return c.Status == Skip && c.Cause == oauth.SignInNeeded }

func sendsKey(entry ideconfig.Entry) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(entry.AsShown().Headers)), redact.IsSecretName)
}
