package operate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"mcpdesk/app/form"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/ticketapi"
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

// Obstacles lists what could turn a call away that a new server would take.
func (s Settings) Obstacles() []string {
	found := []string{}
	note := func(applies bool, format string, args ...any) {
		if applies {
			found = append(found, fmt.Sprintf(format, args...))
		}
	}
	rate := s.RateLimit
	note(s.AuthMode != "off", "The auth mode is %s.", s.AuthMode)
	note(rate.Enabled && (rate.Limit < 60 || rate.Limit*1000 < rate.WindowMs), "The rate limit is %d calls in %g s.", rate.Limit, float64(rate.WindowMs)/1000)
	note(s.UIAuth, "The pages need a sign-in.")
	note(!s.Protocols.SSE, "Legacy SSE is off.")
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
	return only[Settings](ctx, s, "settings")
}

// Export gives the settings as Import takes them, with any that this release does not know.
func (s *Server) Export(ctx context.Context) (json.RawMessage, error) {
	return only[json.RawMessage](ctx, s, "settings")
}

// Imported is the settings after an import, and the names of those that it left out.
type Imported struct {
	Settings Settings `json:"settings"`
	Skipped  []string `json:"skipped"`
}

// Import restores exported settings.
func (s *Server) Import(ctx context.Context, exported json.RawMessage) (Imported, error) {
	return change[Imported](ctx, s, "import_settings", struct {
		Settings json.RawMessage `json:"settings"`
	}{exported})
}

// TypingError is a mistake in what was typed, which never reached the server.
type TypingError struct{ error }

// Set changes settings, all or none, from text as a person types it.
func (s *Server) Set(ctx context.Context, typed map[string]string) (Settings, error) {
	arguments, err := s.arguments(ctx, "update_settings", typed)
	if err != nil {
		return Settings{}, err
	}
	return s.updateSettings(ctx, arguments)
}

func (s *Server) updateSettings(ctx context.Context, arguments any) (Settings, error) {
	result, err := change[struct{ Settings Settings }](ctx, s, "update_settings", arguments)
	return result.Settings, err
}

// arguments reads typed text by the schema that the server gives for a tool.
func (s *Server) arguments(ctx context.Context, name string, typed map[string]string) (json.RawMessage, error) {
	tools, err := s.Tools(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(tools, func(tool client.Tool) bool { return tool.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("%s has no tool %s: check that it is a ticket server", s.Name, name)
	}
	return typedFor(tools[i], typed)
}

func typedFor(tool client.Tool, typed map[string]string) (json.RawMessage, error) {
	arguments, err := form.Of(tool.InputSchema).Arguments(typed)
	if err != nil {
		return nil, TypingError{err}
	}
	return arguments, nil
}

// Answer is a tool's whole result, whether or not the tool did what was asked.
type Answer struct {
	OK   bool
	JSON json.RawMessage
}

// Run calls any tool with what was typed into its form.
func (s *Server) Run(ctx context.Context, tool client.Tool, typed map[string]string) (Answer, error) {
	arguments, err := typedFor(tool, typed)
	if err != nil {
		return Answer{}, err
	}
	if !tool.ReadOnly {
		if err := s.agreeToWrite(); err != nil {
			return Answer{}, err
		}
	}
	onRecord := &Server{Target: s.Target}
	onRecord.Target.Polling = false // whoever tries a tool expects it in the trace
	result, err := call[json.RawMessage](ctx, onRecord, tool.Name, arguments)
	if refusal, ok := errors.AsType[*ticketapi.ToolError](err); ok {
		return Answer{JSON: json.RawMessage(refusal.Result)}, nil
	}
	return Answer{OK: true, JSON: result}, err
}
