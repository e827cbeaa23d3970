package bridge

import (
	"context"
	"maps"
	"os"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// Registrar makes the bridge's entry in editors' files, and the token that an entry over HTTP needs.
type Registrar struct {
	Program  state.Program
	Settings state.Store
	Servers  servers.Service
}

// tokenVariable overrides the saved token.
const tokenVariable = "MCPDESK_BRIDGE_TOKEN"

// Token returns what gives the token of the HTTP transport as it is now. It makes one if there is none.
func (r Registrar) Token() (func() string, error) {
	if given := strings.TrimSpace(os.Getenv(tokenVariable)); given != "" {
		return func() string { return given }, nil
	}
	if _, err := r.Settings.KeepOrMake(state.BridgeTokenKey, assets.NewKey()); err != nil {
		return nil, err
	}
	secrets := r.Settings.WatchSecrets()
	return func() string {
		now, _ := secrets() // with no token, nobody is let in
		return now.BridgeToken
	}, nil
}

// Plan plans the bridge's entry: over stdio, or with a port over HTTP.
func (r Registrar) Plan(ctx context.Context, scope edits.Scope, port int) (*edits.Edit, error) {
	server := r.Program.Command("bridge")
	remark := ""
	if port != 0 {
		token, err := r.Token()
		if err != nil {
			return nil, err
		}
		server = ideconfig.Server{URL: loopback.URL(port) + "/mcp", Headers: map[string]string{"Authorization": "Bearer " + token()}}
		remark = "These entries need `mcpdesk bridge --http` to be running."
	}
	server.Name = assets.BridgeName
	edit, err := r.Servers.PlanEntries(ctx, []ideconfig.Entry{{Server: server}}, scope)
	if err != nil {
		return nil, err
	}
	edit.Remark = remark
	edit.Excuse(func(change *ideconfig.Change) bool { // the bridge over its other transport is no other server
		return !change.Loses() && Owns(change.Previous)
	})
	return edit, nil
}

// Owns reports whether an entry, which may be nil, is one that Plan writes.
func Owns(entry *ideconfig.Entry) bool {
	if entry == nil || entry.Name != assets.BridgeName {
		return false
	}
	return entry.RunsMCPDesk() || strings.HasPrefix(entry.URL, "http://"+loopback.Address+":")
}

// DriftRule finds an entry that still presents a token which has been replaced.
func DriftRule(settings state.Settings) func(ideconfig.Entry) *diagnose.Check {
	return func(entry ideconfig.Entry) *diagnose.Check {
		presented := redact.WithoutScheme(entry.Headers["Authorization"])
		isOutdated := settings.BridgeToken != "" && presented != settings.BridgeToken && settings.HasReplaced(presented)
		if !Owns(&entry) || !isOutdated {
			return nil
		}
		mended := entry.Server
		mended.Headers = maps.Clone(entry.Headers)
		mended.Headers["Authorization"] = "Bearer " + settings.BridgeToken
		check := diagnose.Failed(wire.Unauthorized, "The entry presents a token of the bridge that has been replaced.", "Give it the new token.").
			MendedBy(diagnose.Rewriting("Use the new token", entry, mended))
		return &check
	}
}
