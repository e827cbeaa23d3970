package tools

import (
	"context"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
)

// Health is the server's answer to "are you there, and which one are you?".
type Health struct {
	OK       bool      `json:"ok"`
	Service  string    `json:"service"`
	Version  string    `json:"version"`
	Tools    int       `json:"tools"`
	StoreID  string    `json:"store_id"`
	AuthMode auth.Mode `json:"auth_mode"`
	Error    string    `json:"error,omitempty"`
	// NeedsCredential says that the server is private, and does not take this caller for its owner.
	NeedsCredential bool `json:"needs_credential,omitempty"`
}

// Health reports whether the server can reach its store.
func (s *Service) Health(ctx context.Context) Health {
	_, err := s.settings.Current(ctx)
	health := Health{OK: true, Service: assets.ServerName, Version: assets.Version, Tools: len(s.tools), StoreID: s.store.ID(), AuthMode: s.settings.Last().AuthMode}
	health.NeedsCredential = VisitOf(ctx).NeedsCredential
	if err == nil {
		err = s.store.Ping(ctx)
	}
	if err != nil {
		health.OK, health.Error = false, s.readable(ctx, "health", err).Error()
	}
	return health
}

// AdmitSSE returns why legacy SSE is not served, or nil.
func (s *Service) AdmitSSE(ctx context.Context) *Failure {
	state, err := s.settings.Current(ctx)
	if err == nil && !state.Protocols.SSE {
		err = desk.Refuse("Use /mcp, or ask an admin to switch protocols.sse on.", "Legacy SSE is switched off.")
	}
	failure := s.Explain(ctx, "sse", err)
	if failure != nil {
		failure.Status = auth.SwitchedOff
	}
	return failure
}
