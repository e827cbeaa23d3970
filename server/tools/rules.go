package tools

import (
	"mcpdesk/server/auth"
	"mcpdesk/server/internal/settings"
)

// ruleFunc says what an operation asks of its caller under the current settings.
type ruleFunc func(current *settings.Settings) auth.Rule

// openRule refuses only a wrong credential.
func openRule(*settings.Settings) auth.Rule { return auth.Rule{} }

// adminRule is for what only an admin may do, in every auth mode.
func adminRule(name string) auth.Rule {
	return auth.Rule{Name: name, Scope: auth.Admin, Credential: true}
}

// ruleOfTool is for what reveals the same data as a tool, so that the tool's settings guard it too.
func ruleOfTool(name string) ruleFunc {
	return func(current *settings.Settings) auth.Rule {
		return current.Rule(settings.Tool{Name: name, Scope: auth.Read})
	}
}

// readRule is for what the auth mode alone guards.
func readRule(name string) ruleFunc {
	return func(current *settings.Settings) auth.Rule {
		return auth.Rule{Name: name, Scope: auth.Read, Credential: current.AuthMode.Guards(auth.Read)}
	}
}

// eventsRule is for events and resource updates, which reveal what run_query would.
var eventsRule = ruleOfTool("run_query")

// streamRule is for opening a stream of notifications. It is milder than eventsRule, so that a listener
// which only lacks a scope is still told when the rules change.
func streamRule(current *settings.Settings) auth.Rule {
	return auth.Rule{Name: "The stream of events", Scope: auth.Read, Credential: eventsRule(current).Credential}
}

// pageRule is for a page that follows the uiAuth setting.
func pageRule(current *settings.Settings) auth.Rule {
	return auth.Rule{Name: "This page", Scope: auth.Read, Credential: current.UIAuth}
}

func signInRule(*settings.Settings) auth.Rule {
	return auth.Rule{Name: "Signing in", Scope: auth.Read, Credential: true}
}
