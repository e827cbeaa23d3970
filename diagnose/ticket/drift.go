package ticket

import (
	"cmp"
	"net/url"
	"slices"

	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// Status is what is known of the ticket server without launching or calling any entry.
type Status struct {
	Registrations Registrations
	// AuthOn and RefusedKeys, as KeyDigest gives them, are about the local server.
	AuthOn      bool
	RefusedKeys []string
	// SpareKey is for a repair that needs the app to have a new key.
	SpareKey string
}

// AddTo tells a survey of the ticket server's entries, and how they go out of date.
func (s Status) AddTo(survey diagnose.Survey) diagnose.Survey {
	survey.BuiltIn = s.Registrations.BuiltIn()
	survey.Rules = append(survey.Rules, func(entry ideconfig.Entry) *diagnose.Check {
		r := s.Registrations.Named(entry.Name)
		if !r.Owns(entry) {
			return nil
		}
		return cmp.Or(r.checkAddress(entry), s.checkKey(r, entry))
	})
	return survey
}

func (r Registration) checkAddress(entry ideconfig.Entry) *diagnose.Check {
	called, err := url.Parse(r.URLOf(entry))
	current, _ := url.Parse(r.HTTP.URL) // we wrote it
	if err != nil || called.Host == "" || current.Host == "" {
		return nil
	}
	if called.Port() == current.Port() && (!r.Place.IsRemote() || called.Host == current.Host) {
		return nil
	}
	detail := diagnose.SubjectOf(entry) + " calls " + redact.Text(called.String()) + ", but the server's address is now " + r.HTTP.URL + "."
	repair := diagnose.Rewriting("Use the current address", entry, r.Current(entry))
	return new(diagnose.Failed(wire.PortClosed, detail, "Point the entry there.").MendedBy(repair))
}

func (s Status) checkKey(r Registration, entry ideconfig.Entry) *diagnose.Check {
	isRefused := func(key string) bool { return r.Place == Local && slices.Contains(s.RefusedKeys, KeyDigest(key)) }
	sent := BearerKey(entry)
	readsAppKey := entry.Command != "" && len(entry.Env) == 0
	var fault string
	switch {
	case isRefused(sent) || readsAppKey && isRefused(r.Key):
		fault = "presents a key that has been revoked or has expired"
	case r.holdsAppKey(entry) && sent != r.Key:
		fault = "holds a key that the app has since replaced"
	case r.lacksKey(entry):
		return r.keyMissing(entry, s.SpareKey)
	case r.Place == Local && s.AuthOn && r.Key != "" && entry.Command == "" && len(entry.Headers) == 0:
		fault = "sends no key, and auth is now on"
	default:
		return nil
	}
	r.FormerKeys = slices.Concat(r.FormerKeys, []string{KeyDigest(sent)}) // so that the repair takes it out
	repair := diagnose.Rewriting(useAppKey, entry, r.Current(entry))
	if isRefused(r.Key) {
		repair = diagnose.Rewriting(replaceAppKey, entry, r.withNewKey(s.SpareKey).Current(entry))
		repair.Action = Action{Key: s.SpareKey, RefusedKey: r.Key}
	}
	return new(diagnose.Failed(wire.Unauthorized, diagnose.SubjectOf(entry)+" "+fault+".", "Give it a valid key.").MendedBy(repair))
}
