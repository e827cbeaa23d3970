package tools

import (
	"context"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
	"mcpdesk/server/internal/settings"
	"mcpdesk/server/store"
)

// Checks is the server's checks of itself: /health and /test.
type Checks struct {
	middleware *Middleware
	registry   *registry
	settings   *settings.Live
	store      *store.Store
}

// Health says whether the server works, and which server it is.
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
func (c *Checks) Health(ctx context.Context) Health {
	_, err := c.settings.Current(ctx)
	if err == nil {
		err = c.store.Ping(ctx)
	}
	health := Health{
		OK:              err == nil,
		Service:         assets.ServerName,
		Version:         assets.Version,
		Tools:           len(c.registry.tools),
		StoreID:         c.store.ID(),
		AuthMode:        c.settings.Last().AuthMode,
		NeedsCredential: RequestInfoOf(ctx).NeedsCredential,
	}
	if err != nil {
		health.Error = c.middleware.publicError(ctx, "health", err).Error()
	}
	return health
}
