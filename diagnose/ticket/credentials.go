package ticket

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wire"
)

const (
	authorization = "Authorization"

	useAppKey     = "Use the app's key"
	replaceAppKey = "Give the app a new key"
)

// KeyDigest is how a key is remembered once it has been replaced.
func KeyDigest(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

// BearerKey is the key in an entry's own header, or is empty.
func BearerKey(entry ideconfig.Entry) string {
	for name, value := range entry.Headers {
		if key, isBearer := strings.CutPrefix(value, "Bearer "); isBearer && strings.EqualFold(name, authorization) {
			return key
		}
	}
	return ""
}

// holdsAppKey reports whether an entry's header has the app's key, or one that was. Any other is the user's own.
func (r Registration) holdsAppKey(entry ideconfig.Entry) bool {
	key := BearerKey(entry)
	return key != "" && (key == r.Key || slices.Contains(r.FormerKeys, KeyDigest(key)))
}

// lacksKey reports whether an entry calls a server that always asks for a key, and has none to send.
func (r Registration) lacksKey(entry ideconfig.Entry) bool {
	if !r.NeedsKey || r.URLOf(entry) == "" {
		return false
	}
	if entry.Command == "" {
		return len(entry.Headers) == 0
	}
	return r.Key == "" && r.isUnchanged(entry) // connect reads the app's key by itself
}

// keyMissing is the finding for lacksKey. Its repair makes spareKey the app's key, if that has none.
func (r Registration) keyMissing(entry ideconfig.Entry, spareKey string) *diagnose.Check {
	action := Action{RestartContainer: r.RestartForKey}
	if r.Key == "" {
		r.Key, action.Key = spareKey, spareKey
	}
	repair := diagnose.Rewriting(useAppKey, entry, r.Current(entry))
	repair.Action = action
	detail := diagnose.SubjectOf(entry) + " sends no key. The server needs one to tell you from other accounts on this machine."
	return new(diagnose.Failed(wire.Unauthorized, detail, "Give the entry the app's key.").MendedBy(repair))
}

// withNewKey is the registration once key has replaced the app's.
func (r Registration) withNewKey(key string) Registration {
	r.FormerKeys = slices.Concat(r.FormerKeys, []string{KeyDigest(r.Key)})
	r.Key = key
	return r
}

// checkCredential judges an entry by what the server says of the credential that it sent.
func (d *diagnosis) checkCredential(ctx context.Context, entry ideconfig.Entry, identity ticketapi.Identity) *diagnose.Check {
	r := d.Registrations.Named(entry.Name)
	var check diagnose.Check
	switch {
	case identity.NotOwner && !identity.Authenticated && r.Owns(entry) && r.isUnchanged(entry) && r.lacksKey(entry):
		return r.keyMissing(entry, d.spareKey)
	case identity.Problem != "":
		check = diagnose.Failed(wire.Unauthorized, "The server refuses the entry's credential: "+identity.Problem, "Give the entry a valid key.")
	case identity.NotOwner && !identity.Authenticated:
		check = diagnose.Failed(wire.Unauthorized, "The server is private, and the entry sends no credential.", "Give the entry a key.")
	case identity.NeedsCredential() && !identity.Authenticated:
		detail := "The auth mode is " + identity.AuthMode + ", and the entry sends no credential."
		check = diagnose.Failed(wire.Unauthorized, detail, "Give the entry a key.")
	default:
		return nil
	}
	if r.Place.IsRemote() && (r.Key == "" || r.sendsKey(entry)) {
		check.Next = howToSaveKey(r.Place) + " Then register again."
		return &check
	}
	called := r.URLOf(entry)
	callsStranger := called != "" && (called != r.HTTP.URL || !d.knowsKey(r))
	if !r.Owns(entry) || callsStranger {
		return &check
	}
	return new(check.MendedBy(d.credentialRepair(ctx, r, entry, identity)))
}

// credentialRepair leaves the entry with the app's key and no other credential. It makes that key if need be.
func (d *diagnosis) credentialRepair(ctx context.Context, r Registration, entry ideconfig.Entry, identity ticketapi.Identity) diagnose.Repair {
	repair := diagnose.Repair{Label: useAppKey, DropEnv: []string{"MCP_API_KEY", "MCP_USERNAME", "MCP_PASSWORD"}}
	switch {
	case r.Place == Local && r.Key != "" && d.refusesAppKey(ctx):
		repair.Label = replaceAppKey
		repair.Action = Action{Key: d.spareKey, RefusedKey: r.Key}
		r = r.withNewKey(d.spareKey)
	case r.Key == "" && identity.NeedsCredential():
		repair.Action = Action{Key: d.spareKey}
		r.Key = d.spareKey
	case r.Key == "":
		repair.Label = "Remove the credential"
	}
	wanted := r.Current(entry)
	headers := map[string]string{authorization: "", "X-Api-Key": ""} // an empty header is removed
	maps.Copy(headers, wanted.Headers)
	wanted.Headers = headers
	repair.Entries = []diagnose.Rewrite{{File: entry.File, Server: wanted}}
	return repair
}

// refusesAppKey reports whether the app's key is a stored one that has ended, as the demo's does when that is removed.
func (d *diagnosis) refusesAppKey(ctx context.Context) bool {
	var identity ticketapi.Identity
	child := ticketapi.Child(d.local().Stdio.Command, d.local().Home)
	err := ticketapi.Talk(ctx, child, d.Request.CheckTimeout(), func(ctx context.Context, session ticketapi.Session) (err error) {
		identity, err = session.Describe(ctx)
		return err
	})
	return err == nil && identity.Problem != ""
}

// sendsKey reports whether an entry presents the place's key as it is now.
func (r Registration) sendsKey(entry ideconfig.Entry) bool {
	return r.isUnchanged(entry) && ideconfig.PlanPut(entry.File, r.Current(entry)).Action() == "none"
}

// knowsKey reports whether what answers at a place's URL is the server that its key is for.
func (d *diagnosis) knowsKey(r Registration) bool {
	if r.Place.IsRemote() || r.Place == Local && d.Native.Alive() {
		return true
	}
	if d.Container == nil || r.Key == "" {
		return false
	}
	now := d.Container.Now
	return now.URL+"/mcp" == r.HTTP.URL && !now.Lacks(d.Container.Variables)
}
