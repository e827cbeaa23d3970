package doctor

import (
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/oauth"
)

// signInHealth reads how each server's sign-in stands, once for all of its entries.
type signInHealth struct {
	store oauth.Store
	known map[string]oauth.Status // by URL
}

// applyTo shows what an editor's `connect` has met with, and ends an earlier diagnosis's warning once the user has signed in.
func (s signInHealth) applyTo(health Health, entry ideconfig.Entry) Health {
	wasWaiting := oauth.WaitsForUser(health.Cause)
	isOtherFault := health.Status == diagnose.Fail && health.CheckedAt.IsZero()
	if isOtherFault || !wasWaiting && !entry.UsesOurSignIn() {
		return health
	}
	address := entry.RemoteURL()
	status, isKnown := s.known[address]
	if !isKnown {
		status = s.store.Status(address)
		s.known[address] = status
	}
	switch {
	case status.Need != nil && (wasWaiting || !entry.HasAuthorization()):
		failure := status.Need.Failure(address)
		return Health{Status: diagnose.Warn, Cause: failure.Cause, Title: diagnose.TitleOf(failure.Cause), Detail: failure.Detail, Next: failure.Next}
	case wasWaiting && status.SignedIn:
		return notChecked
	}
	return health
}
