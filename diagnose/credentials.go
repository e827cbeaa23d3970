package diagnose

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	runner "mcpdesk/runtime"
)

const authorization = "Authorization"

// KeyDigest is how a key is remembered once it has been replaced.
func KeyDigest(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

// holdsOurKey reports whether an entry's header has the app's key, or one that was. Any other is the user's own.
func (o Ours) holdsOurKey(entry ideconfig.Entry) bool {
	key := BearerKey(entry)
	return key != "" && (key == o.Key || slices.Contains(o.FormerKeys, KeyDigest(key)))
}

// lacksKey reports whether an entry calls a server that always asks for a key, and has none to send.
func (o Ours) lacksKey(entry ideconfig.Entry) bool {
	if !o.NeedsKey || o.URLOf(entry) == "" {
		return false
	}
	if entry.Command == "" {
		return len(entry.Headers) == 0
	}
	return o.Key == "" && o.matches(entry) // connect reads the app's key by itself
}

// keyMissing is the finding for lacksKey. Its repair makes spareKey the app's key, if that has none.
func (o Ours) keyMissing(entry ideconfig.Entry, spareKey string) *Check {
	repair := Repair{Label: "Use the app's key", Container: o.RestartForKey}
	if o.Key == "" {
		o.Key, repair.Key = spareKey, spareKey
	}
	repair.Entries = []Rewrite{{entry.File, o.Like(entry)}}
	detail := subjectOf(entry) + " sends no key. The server needs one to tell you from other accounts on this machine."
	return new(fail(probe.Unauthorized, detail, "Give the entry the app's key.").mendedBy(repair))
}

// checkCredential judges an entry by what the server says of the credential that it sent.
func (r *run) checkCredential(ctx context.Context, entry ideconfig.Entry, identity probe.Identity) *Check {
	var check Check
	switch ours := r.siteOf(entry.Name).Ours; {
	case identity.NotOwner && !identity.Authenticated && ours.Owns(entry) && ours.matches(entry) && ours.lacksKey(entry):
		return ours.keyMissing(entry, r.spareKey)
	case identity.Problem != "":
		check = fail(probe.Unauthorized, "The server refuses the entry's credential: "+identity.Problem, "Give the entry a valid key.")
	case identity.NotOwner && !identity.Authenticated:
		check = fail(probe.Unauthorized, "The server is private, and the entry sends no credential.", "Give the entry a key.")
	case identity.NeedsCredential() && !identity.Authenticated:
		check = fail(probe.Unauthorized, "The auth mode is "+identity.AuthMode+", and the entry sends no credential.", "Give the entry a key.")
	default:
		return nil
	}
	ours, repair := r.siteOf(entry.Name).Ours, Repair{Label: "Use the app's key", DropEnv: []string{"MCP_API_KEY", "MCP_USERNAME", "MCP_PASSWORD"}}
	if ours.Place.IsRemote() && (ours.Key == "" || ours.sendsKey(entry)) {
		check.Next = howToSaveKey(ours.Place) + " Then register again."
		return &check
	}
	if !ours.Owns(entry) || ours.URLOf(entry) != "" && (ours.URLOf(entry) != ours.HTTP.URL || !r.knowsKey(ours)) {
		return &check
	}
	switch {
	case ours.Place == Local && ours.Key != "" && r.refusesOurKey(ctx):
		repair.Label, repair.RefusedKey = "Give the app a new key", ours.Key
		ours.FormerKeys = slices.Concat(ours.FormerKeys, []string{KeyDigest(ours.Key)})
		ours.Key, repair.Key = r.spareKey, r.spareKey
	case ours.Key == "" && identity.NeedsCredential():
		ours.Key, repair.Key = r.spareKey, r.spareKey
	case ours.Key == "":
		repair.Label = "Remove the credential"
	}
	wanted := ours.Like(entry)
	headers := map[string]string{authorization: "", "X-Api-Key": ""}
	maps.Copy(headers, wanted.Headers)
	wanted.Headers = headers
	repair.Entries = []Rewrite{{entry.File, wanted}}
	return new(check.mendedBy(repair))
}

// refusesOurKey reports whether the app's key is a stored one that has ended, as the demo's does when that is removed.
func (r *run) refusesOurKey(ctx context.Context) bool {
	session, err := probe.Connect(ctx, probe.Target{Command: r.Ours.Stdio.Command, Args: []string{"serve", "--stdio", "--home", r.Ours.Home}, Env: runner.PlainEnvironment()})
	if err != nil {
		return false
	}
	defer session.Close()
	identity, _ := session.Describe(ctx) // with an error there is no problem
	return identity.Problem != ""
}

// sendsKey reports whether an entry presents the place's key as it is now.
func (o Ours) sendsKey(entry ideconfig.Entry) bool {
	return o.matches(entry) && ideconfig.PlanPut(entry.File, o.Like(entry)).Action() == "none"
}

// knowsKey reports whether what answers at a place's URL is the server that its key is for.
func (r *run) knowsKey(ours Ours) bool {
	inContainer := r.Container != nil && r.Container.Now.URL+"/mcp" == ours.HTTP.URL && ours.Key != "" && !r.Container.Now.Lacks(r.Container.Variables)
	return ours.Place.IsRemote() || inContainer || ours.Place == Local && r.Native.Alive()
}

func (r *run) checkAdminPassword(context.Context) Check {
	switch {
	case r.Probed.IsRemote():
		return skip("A remote host has its own.")
	case !r.identity.NeedsCredential():
		return skip("Auth is " + cmp.Or(r.identity.AuthMode, "off") + ".")
	case r.DefaultPassword:
		return warn(causeDefaultPassword, "Auth is on, but the admin password is still the published one, so any program of your account can switch it off.",
			"Choose another in Settings, or run `mcpdesk config admin-password generate`.")
	}
	return pass("It is not the published one.")
}
