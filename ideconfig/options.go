package ideconfig

import (
	"slices"
	"time"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// Options are what an entry says beyond how to reach its server. Each editor has keys of its own for them, or none.
type Options struct {
	// OnlyTools, unless it is nil, lists the only tools that the model gets. HiddenTools are those that it does not.
	OnlyTools, HiddenTools []string
	Sandboxed              bool
	// StartLimit and CallLimit are zero where the entry leaves them to the editor.
	StartLimit, CallLimit time.Duration
	// StartLimitKey is the key that StartLimit was read from.
	StartLimitKey string
}

// Offers reports whether the model gets a tool of that name.
func (o Options) Offers(tool string) bool {
	return (o.OnlyTools == nil || slices.Contains(o.OnlyTools, tool)) && !slices.Contains(o.HiddenTools, tool)
}

// The spellings that a snippet, which names no editor, may have. A bare "timeout" has no unit that is common to all.
var (
	allowKeys   = []string{"enabled_tools", "includeTools"}
	denyKeys    = []string{"disabled_tools", "excludeTools", "disabledTools"}
	sandboxKeys = []string{"sandboxEnabled", "sandbox"}

	snippetTimeouts = []editors.TimeoutKey{
		{Name: "startup_timeout_sec", Unit: time.Second, Start: true},
		{Name: "tool_timeout_sec", Unit: time.Second, Call: true},
	}
)

// readOptions returns the keys that it has understood.
func (e *Entry) readOptions(value jsonc.Value) (keys []string) {
	dialect := e.File.Dialect()
	allowKey := spellingIn(value, dialect.AllowKey, allowKeys)
	denyKey := spellingIn(value, dialect.DenyKey, denyKeys)
	sandboxKey := spellingIn(value, dialect.SandboxKey, sandboxKeys)
	// A value of another shape is reported by checkSchema, if the editor minds.
	_ = value.Get(allowKey).Decode(&e.OnlyTools)
	_ = value.Get(denyKey).Decode(&e.HiddenTools)
	if slices.Contains(e.OnlyTools, "*") || len(e.OnlyTools) == 0 && dialect.EmptyAllowsAll {
		e.OnlyTools = nil
	}
	e.Sandboxed = value.Get(sandboxKey).Text() == "true" || value.Get(sandboxKey).IsObject()
	return append(e.readTimeouts(value), allowKey, denyKey, sandboxKey)
}

// readTimeouts returns the keys that it has understood.
func (e *Entry) readTimeouts(value jsonc.Value) (keys []string) {
	const longest = 365 * 24 * time.Hour // keeps a huge number from overflowing a Duration
	timeouts := e.File.Dialect().Timeouts
	if e.File.spec == nil {
		timeouts = snippetTimeouts
	}
	for _, key := range slices.Backward(timeouts) { // backwards, so that the first key wins
		var count float64
		if value.Get(key.Name).Decode(&count) != nil || count <= 0 {
			continue
		}
		limit := time.Duration(min(count*float64(key.Unit), float64(longest)))
		if key.Start {
			e.StartLimit = limit
			e.StartLimitKey = key.Name
		}
		if key.Call {
			e.CallLimit = limit
		}
		keys = append(keys, key.Name)
	}
	return keys
}

// optionMembers spells those of the options that the entry's file has a key for.
func (e Entry) optionMembers() (members jsonc.Object) {
	dialect := e.File.Dialect()
	if e.OnlyTools != nil && dialect.AllowKey != "" {
		members = append(members, jsonc.Member{Name: dialect.AllowKey, Value: e.OnlyTools})
	}
	if len(e.HiddenTools) > 0 && dialect.DenyKey != "" {
		members = append(members, jsonc.Member{Name: dialect.DenyKey, Value: e.HiddenTools})
	}
	if e.Sandboxed && dialect.SandboxKey != "" {
		members = append(members, jsonc.Member{Name: dialect.SandboxKey, Value: true})
	}
	return append(members, e.timeoutMembers()...)
}

// timeoutMembers writes each limit once, under the first key that fits it. A key for both takes the longer limit.
func (e Entry) timeoutMembers() (members jsonc.Object) {
	startLeft, callLeft := e.StartLimit, e.CallLimit
	for _, key := range e.File.Dialect().Timeouts {
		var limit time.Duration
		if key.Start {
			limit = startLeft
			startLeft = 0
		}
		if key.Call {
			limit = max(limit, callLeft)
			callLeft = 0
		}
		if limit > 0 {
			count := int64((limit + key.Unit - 1) / key.Unit) // rounded up
			members = append(members, jsonc.Member{Name: key.Name, Value: count})
		}
	}
	return members
}
