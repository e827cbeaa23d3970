package diagnose

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
)

const authorization = "Authorization"

// KeyDigest is how a key is remembered once it has been replaced.
func KeyDigest(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

// holdsOurKey reports whether an entry's header has the app's key, or one that was. Any other is the user's own.
func (o Ours) holdsOurKey(entry ideconfig.Entry) bool {
	for name, value := range entry.Headers {
		if key, isBearer := strings.CutPrefix(value, "Bearer "); isBearer && strings.EqualFold(name, authorization) {
			return key == o.Key || slices.Contains(o.FormerKeys, KeyDigest(key))
		}
	}
	return false
}

// checkCredential judges an entry by what the server says of the credential that it sent.
func (r *run) checkCredential(entry ideconfig.Entry, identity probe.Identity) *Check {
	var check Check
	switch {
	case identity.Problem != "":
		check = fail(probe.Unauthorized, "The server refuses the entry's credential: "+identity.Problem, "Give the entry a valid key.")
	case identity.NeedsCredential() && !identity.Authenticated:
		check = fail(probe.Unauthorized, "The auth mode is "+identity.AuthMode+", and the entry sends no credential.", "Give the entry a key.")
	default:
		return nil
	}
	// Only our own server knows our key. Whether another does, the probe has found out.
	if !r.Ours.Owns(entry) || r.Ours.URLOf(entry) != "" && (r.Ours.URLOf(entry) != r.Ours.HTTP.URL || !r.Native.Alive()) {
		return &check
	}
	ours, repair := r.Ours, Repair{Label: "Use the app's key", DropEnv: []string{"MCP_API_KEY", "MCP_USERNAME", "MCP_PASSWORD"}}
	if ours.Key == "" && identity.NeedsCredential() {
		ours.Key, repair.Key = r.spareKey, r.spareKey
	} else if ours.Key == "" {
		repair.Label = "Remove the credential"
	}
	wanted := ours.Like(entry)
	headers := map[string]string{authorization: "", "X-Api-Key": ""}
	maps.Copy(headers, wanted.Headers)
	wanted.Headers = headers
	repair.Entries = []Rewrite{{entry.File, wanted}}
	return new(check.mendedBy(repair))
}

func (r *run) checkAdminPassword(context.Context) Check {
	switch {
	case !r.identity.NeedsCredential():
		return skip("Auth is " + cmp.Or(r.identity.AuthMode, "off") + ".")
	case r.DefaultPassword:
		return warn(causeDefaultPassword, "Auth is on, but the admin password is still the published one, so any program on this machine can switch it off.",
			"Choose another in Settings, or run `mcpdesk config admin-password generate`.")
	}
	return pass("It is not the published one.")
}
