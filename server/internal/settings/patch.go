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
	Enabled  *bool `json:"enabled,omitempty"`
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
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !value.IsZero() {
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
		set(&d.AuthMode, &mode, &d.Updates.AuthMode)
	}
	if patch.Events != nil {
		if d.Events, err = events.ParseKinds(patch.Events); err != nil {
			return err
		}
		d.Updates.Events++
	}
	set(&d.RateLimit.Enabled, patch.RateLimit.Enabled, &d.Updates.RateEnabled)
	set(&d.RateLimit.Limit, patch.RateLimit.Limit, &d.Updates.RateLimit)
	set(&d.RateLimit.WindowMs, patch.RateLimit.WindowMs, &d.Updates.RateWindow)
	d.Audit, d.UIAuth = *cmp.Or(patch.Audit, &d.Audit), *cmp.Or(patch.UIAuth, &d.UIAuth)
	d.Protocols.SSE = *cmp.Or(patch.Protocols.SSE, &d.Protocols.SSE)
	return cmp.Or(
		desk.Within("rateLimit.limit", d.RateLimit.Limit, 1, MaxRateLimit),
		desk.Within("rateLimit.windowMs", d.RateLimit.WindowMs, MinWindowMs, MaxWindowMs),
		byTool(d.ToolGates, patch.ToolGates, tools, gateOf),
		byTool(d.ToolAuthOverrides, patch.ToolAuthOverrides, tools, lockOf),
		byTool(d.ToolScopeOverrides, patch.ToolScopeOverrides, tools, scopeOf),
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

func set[T any](setting, value *T, updates *int64) {
	if value != nil {
		*setting = *value
		*updates++
	}
}

// byTool patches a table that holds only the tools that differ from their default.
func byTool[Given, Kept any](table map[string]Kept, patch map[string]Given, tools []Tool, judge func(Tool, Given) (_ Kept, differs bool, _ error)) error {
	for _, name := range slices.Sorted(maps.Keys(patch)) {
		tool, err := desk.LookUp("tool", name, tools, func(t Tool) string { return t.Name })
		if err != nil {
			return err
		}
		value, differs, err := judge(tool, patch[name])
		switch {
		case err != nil:
			return err
		case !differs:
			delete(table, tool.Name)
		case tool.Scope == "":
			return desk.Refuse("Leave it out of the patch.", "%s always answers, so that a caller can learn what is wrong.", tool.Name)
		default:
			table[tool.Name] = value
		}
	}
	return nil
}

func gateOf(tool Tool, on *bool) (_, differs bool, _ error) {
	off := on != nil && !*on
	if off && tool.Name == "update_settings" {
		return false, false, desk.Refuse("Leave it on.", "Switching update_settings off would lock every admin out.")
	}
	return false, off, nil
}

func lockOf(_ Tool, locked bool) (_, differs bool, _ error) { return true, locked, nil }

func scopeOf(tool Tool, name string) (_ auth.Scope, differs bool, _ error) {
	if strings.TrimSpace(name) == "" {
		return "", false, nil
	}
	scope, err := desk.OneOf("scope", name, auth.Scopes)
	if err == nil && tool.Scope == auth.Admin && scope != auth.Admin {
		err = desk.Refuse("Give the caller the admin scope instead.", "%s must keep the admin scope: with less, anyone who may call it could become an admin.", tool.Name)
	}
	return scope, scope != tool.Scope, err
}
