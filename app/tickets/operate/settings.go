package operate

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// Settings is how a server is set up.
type Settings struct {
	AuthMode  string    `json:"authMode"`
	RateLimit RateLimit `json:"rateLimit"`
	Audit     bool      `json:"audit"`
	UIAuth    bool      `json:"uiAuth"`
	Protocols struct {
		SSE bool `json:"sse"`
	} `json:"protocols"`
	Events             []string          `json:"events"`
	ToolGates          map[string]bool   `json:"toolGates"`
	ToolAuthOverrides  map[string]bool   `json:"toolAuthOverrides"`
	ToolScopeOverrides map[string]string `json:"toolScopeOverrides"`
}

// RateLimit is how many calls one caller may make in a window.
type RateLimit struct {
	Enabled  bool `json:"enabled"`
	Limit    int  `json:"limit"`
	WindowMs int  `json:"windowMs"`
}

// isTight reports whether the limit is under 60 calls, or under one call a second.
func (r RateLimit) isTight() bool {
	return r.Enabled && (r.Limit < 60 || r.Limit*1000 < r.WindowMs)
}

// Obstacles lists what could turn a call away that a new server would take.
func (s Settings) Obstacles() []string {
	found := []string{}
	if s.AuthMode != "off" {
		found = append(found, fmt.Sprintf("The auth mode is %s.", s.AuthMode))
	}
	if rate := s.RateLimit; rate.isTight() {
		found = append(found, fmt.Sprintf("The rate limit is %d calls in %g s.", rate.Limit, float64(rate.WindowMs)/1000))
	}
	if s.UIAuth {
		found = append(found, "The pages need a sign-in.")
	}
	if !s.Protocols.SSE {
		found = append(found, "Legacy SSE is off.")
	}
	return append(found, s.ToolRules()...)
}

// ToolRules lists the tools that are switched off, locked, or given another scope.
func (s Settings) ToolRules() (rules []string) {
	for _, tool := range slices.Sorted(maps.Keys(s.ToolGates)) {
		rules = append(rules, tool+" is switched off.")
	}
	for _, tool := range slices.Sorted(maps.Keys(s.ToolAuthOverrides)) {
		rules = append(rules, tool+" needs a credential in every mode.")
	}
	for _, tool := range slices.Sorted(maps.Keys(s.ToolScopeOverrides)) {
		rules = append(rules, tool+" asks for the "+s.ToolScopeOverrides[tool]+" scope.")
	}
	return rules
}

// Settings reads the settings.
func (s *Server) Settings(ctx context.Context) (Settings, error) {
	return singleRow[Settings](ctx, s, "settings")
}

// Export gives the settings as Import takes them, with any that this release does not know.
func (s *Server) Export(ctx context.Context) (json.RawMessage, error) {
	return singleRow[json.RawMessage](ctx, s, "settings")
}

// Imported is the settings after an import, and the names of those that it left out.
type Imported struct {
	Settings Settings `json:"settings"`
	Skipped  []string `json:"skipped"`
}

type importArgs struct {
	Settings json.RawMessage `json:"settings"`
}

// Import restores exported settings.
func (s *Server) Import(ctx context.Context, exported json.RawMessage) (Imported, error) {
	return change[Imported](ctx, s, "import_settings", importArgs{Settings: exported})
}

// Set changes settings, all or none, from text as a person types it.
func (s *Server) Set(ctx context.Context, values map[string]string) (Settings, error) {
	arguments, err := s.argumentsFor(ctx, "update_settings", values)
	if err != nil {
		return Settings{}, err
	}
	return s.updateSettings(ctx, arguments)
}

type updateResult struct{ Settings Settings }

func (s *Server) updateSettings(ctx context.Context, arguments any) (Settings, error) {
	result, err := change[updateResult](ctx, s, "update_settings", arguments)
	return result.Settings, err
}
