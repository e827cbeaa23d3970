// Package settings holds what an admin may change while the server runs, and keeps each process's copy current.
package settings

import (
	"slices"

	"mcpdesk/server/auth"
	"mcpdesk/server/events"
)

// Settings is everything that update_settings changes. It holds no secret.
type Settings struct {
	AuthMode           auth.Mode             `json:"authMode"`
	RateLimit          auth.RateLimit        `json:"rateLimit"`
	Audit              bool                  `json:"audit" jsonschema:"whether every call is traced"`
	UIAuth             bool                  `json:"uiAuth" jsonschema:"whether every page but /health needs a sign-in"`
	Protocols          Protocols             `json:"protocols"`
	Events             []events.Kind         `json:"events" jsonschema:"the kinds that are announced"`
	ToolGates          map[string]bool       `json:"toolGates" jsonschema:"false for each tool that is switched off"`
	ToolAuthOverrides  map[string]bool       `json:"toolAuthOverrides" jsonschema:"true for each tool that needs a credential in every mode"`
	ToolScopeOverrides map[string]auth.Scope `json:"toolScopeOverrides" jsonschema:"the tools that ask for another scope than their own"`
}

// Protocols says which optional transports are served.
type Protocols struct {
	SSE bool `json:"sse" jsonschema:"legacy SSE, at /sse and /messages"`
}

// Document is what a store keeps.
type Document struct {
	Settings
	MQTT MQTT `json:"mqtt"`
	// Updates counts how often each setting that has a variable was set. A process drops its
	// variable's value once the count has moved.
	Updates Updates `json:"updates"`
	// DemoRecord is the demo set-up's own. It is no setting, and is never exported.
	DemoRecord string `json:"demoRecord,omitempty"`
}

// Updates has a count for each setting that a variable can start.
type Updates struct {
	AuthMode    int64 `json:"authMode"`
	RateEnabled int64 `json:"rateEnabled"`
	RateLimit   int64 `json:"rateLimit"`
	RateWindow  int64 `json:"rateWindow"`
	Events      int64 `json:"events"`
}

// Defaults is the Document of a new store.
func Defaults() Document {
	return Document{
		Settings: Settings{
			AuthMode:           auth.ModeOff,
			RateLimit:          auth.DefaultRateLimit,
			Protocols:          Protocols{SSE: true},
			Events:             []events.Kind{},
			ToolGates:          map[string]bool{},
			ToolAuthOverrides:  map[string]bool{},
			ToolScopeOverrides: map[string]auth.Scope{},
		},
		MQTT: MQTT{TopicPrefix: "mcp-ticket-demo", QoS: 1},
	}
}

// Announces reports whether events of a kind are switched on.
func (s *Settings) Announces(kind events.Kind) bool { return slices.Contains(s.Events, kind) }

// Tool is what the rules need to know of a tool.
type Tool struct {
	Name   string
	Scope  auth.Scope // none for the tool that is open to all
	Locked bool       // it needs a credential in every mode
}

// Rule is what a tool asks of its caller under these settings.
func (s *Settings) Rule(tool Tool) auth.Rule {
	scope := tool.Scope
	if override, ok := s.ToolScopeOverrides[tool.Name]; ok {
		scope = override
	}
	_, off := s.ToolGates[tool.Name]
	return auth.Rule{
		Name:       tool.Name,
		Scope:      scope,
		Off:        off,
		Writes:     tool.Scope == auth.Write,
		Credential: scope != "" && (s.AuthMode.Guards(scope) || tool.Locked || s.ToolAuthOverrides[tool.Name]),
	}
}
