package settings

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

// Bounds of the rate limit.
const (
	MaxRateLimit = 1_000_000_000
	MinWindowMs  = 100
	MaxWindowMs  = 24 * 60 * 60 * 1000
)

// Patch is a change of Settings. What it leaves out stays as it is.
type Patch struct {
	AuthMode           *auth.Mode        `json:"authMode,omitempty" jsonschema:"who needs a credential: admin tools only (off), write tools too (write), or everything (all)"`
	RateLimit          RatePatch         `json:"rateLimit,omitzero"`
	Audit              *bool             `json:"audit,omitempty" jsonschema:"trace every call; read the trace with run_query"`
	UIAuth             *bool             `json:"uiAuth,omitempty" jsonschema:"need a sign-in for every page but /health"`
	Protocols          ProtocolsPatch    `json:"protocols,omitzero"`
	Events             []events.Kind     `json:"events,omitempty" jsonschema:"the kinds to announce, in place of the present ones; [] for none"`
	ToolGates          map[string]*bool  `json:"toolGates,omitempty" jsonschema:"by tool name: false switches it off, true back on"`
	ToolAuthOverrides  map[string]bool   `json:"toolAuthOverrides,omitempty" jsonschema:"by tool name: true needs a credential in every mode, false follows the mode"`
	ToolScopeOverrides map[string]string `json:"toolScopeOverrides,omitempty" jsonschema:"by tool name: read, write, pii or admin; an empty string for the tool's own scope"`
}

// RatePatch is a change of the rate limit.
type RatePatch struct {
	Enabled  *bool `json:"enabled,omitempty" jsonschema:"whether calls are limited at all"`
	Limit    *int  `json:"limit,omitempty" jsonschema:"calls for each caller in a window"`
	WindowMs *int  `json:"windowMs,omitempty" jsonschema:"the window, from 100 ms to a day"`
}

// ProtocolsPatch is a change of Protocols.
type ProtocolsPatch struct {
	SSE *bool `json:"sse,omitempty" jsonschema:"serve legacy SSE"`
}

// Names lists the settings that the patch sets.
func (p Patch) Names() (names []string) {
	for field, value := range reflect.ValueOf(p).Fields() {
		if !value.IsZero() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}

// Apply makes the change. After an error the document is half changed, and must be thrown away.
func (d *Document) Apply(patch Patch, tools []Tool) (err error) {
	if patch.AuthMode != nil {
		mode, err := desk.OneOf("authMode", string(*patch.AuthMode), auth.Modes)
		if err != nil {
			return err
		}
		setAndCount(&d.AuthMode, &mode, &d.Updates.AuthMode)
	}
	if patch.Events != nil {
		d.Events, err = events.ParseKinds(patch.Events)
		if err != nil {
			return err
		}
		d.Updates.Events++
	}
	setAndCount(&d.RateLimit.Enabled, patch.RateLimit.Enabled, &d.Updates.RateEnabled)
	setAndCount(&d.RateLimit.Limit, patch.RateLimit.Limit, &d.Updates.RateLimit)
	setAndCount(&d.RateLimit.WindowMs, patch.RateLimit.WindowMs, &d.Updates.RateWindow)
	d.Audit = *cmp.Or(patch.Audit, &d.Audit)
	d.UIAuth = *cmp.Or(patch.UIAuth, &d.UIAuth)
	d.Protocols.SSE = *cmp.Or(patch.Protocols.SSE, &d.Protocols.SSE)
	return cmp.Or(
		desk.Within("rateLimit.limit", d.RateLimit.Limit, 1, MaxRateLimit),
		desk.Within("rateLimit.windowMs", d.RateLimit.WindowMs, MinWindowMs, MaxWindowMs),
		patchToolTable(d.ToolGates, patch.ToolGates, tools, parseGate),
		patchToolTable(d.ToolAuthOverrides, patch.ToolAuthOverrides, tools, parseLock),
		patchToolTable(d.ToolScopeOverrides, patch.ToolScopeOverrides, tools, parseScope),
	)
}

// Import is Apply for exported settings, whose tables of tools replace the present ones.
func (d *Document) Import(exported Patch, tools []Tool) error {
	if exported.ToolGates != nil {
		clear(d.ToolGates)
	}
	if exported.ToolAuthOverrides != nil {
		clear(d.ToolAuthOverrides)
	}
	if exported.ToolScopeOverrides != nil {
		clear(d.ToolScopeOverrides)
	}
	return d.Apply(exported, tools)
}

// setAndCount sets a setting if a value is given, and counts that in its field of Updates.
func setAndCount[T any](setting, value *T, updates *int64) {
	if value != nil {
		*setting = *value
		*updates++
	}
}

// patchToolTable patches a table that holds only the tools that differ from their default.
// parse checks a given value, and says whether it differs from that default.
func patchToolTable[Given, Kept any](
	table map[string]Kept, patch map[string]Given, tools []Tool, parse func(Tool, Given) (_ Kept, differs bool, _ error),
) error {
	for _, name := range slices.Sorted(maps.Keys(patch)) {
		tool, err := desk.LookUp("tool", name, tools, func(t Tool) string { return t.Name })
		if err != nil {
			return err
		}
		value, differs, err := parse(tool, patch[name])
		switch {
		case err != nil:
			return err
		case !differs:
			delete(table, tool.Name)
		case tool.Scope == "":
			return desk.Refuse("Leave it out of the patch.",
				"%s always answers, so that a caller can learn what is wrong.", tool.Name)
		default:
			table[tool.Name] = value
		}
	}
	return nil
}

func parseGate(tool Tool, on *bool) (_, differs bool, _ error) {
	off := on != nil && !*on
	if off && tool.Name == "update_settings" {
		return false, false, desk.Refuse("Leave it on.", "Switching update_settings off would lock every admin out.")
	}
	return false, off, nil
}

func parseLock(_ Tool, locked bool) (_, differs bool, _ error) { return true, locked, nil }

func parseScope(tool Tool, name string) (_ auth.Scope, differs bool, _ error) {
	if strings.TrimSpace(name) == "" {
		return "", false, nil
	}
	scope, err := desk.OneOf("scope", name, auth.Scopes)
	if err == nil && tool.Scope == auth.Admin && scope != auth.Admin {
		err = desk.Refuse("Give the caller the admin scope instead.",
			"%s must keep the admin scope: with less, anyone who may call it could become an admin.", tool.Name)
	}
	return scope, scope != tool.Scope, err
}
