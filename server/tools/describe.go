package tools

import (
	"cmp"
	"context"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
	"mcpdesk/server/internal/settings"
)

type serverInfo struct {
	Name      string `json:"name"`
	Version   string `json:"version"`
	ToolCount int    `json:"tool_count" jsonschema:"if the chat sees fewer tools than this, the editor dropped some"`
	StoreID   string `json:"store_id" jsonschema:"equal on two connections exactly when they share their tickets"`
}

type callerInfo struct {
	Principal     string       `json:"principal"`
	Authenticated bool         `json:"authenticated"`
	Scopes        []auth.Scope `json:"scopes"`
	Problem       *string      `json:"problem" jsonschema:"what is wrong with the credential that was sent; null if nothing is"`
	Local         bool         `json:"local" jsonschema:"you are the server's owner on its own machine, where published passwords work"`

	NeedsCredential bool `json:"needs_credential,omitempty" jsonschema:"the server is private and does not take you for its owner, so you need a credential in every mode"`
}

type authInfo struct {
	Mode auth.Mode `json:"mode"`
}

type rateInfo struct {
	auth.RateLimit
	Remaining int  `json:"remaining" jsonschema:"your calls left in this window; describe_server takes none"`
	Exempt    bool `json:"exempt" jsonschema:"your calls are not counted"`
}

type toolInfo struct {
	Name               string `json:"name"`
	RequiredScope      string `json:"required_scope"`
	CredentialRequired bool   `json:"credential_required_now"`
	Available          bool   `json:"available" jsonschema:"false if an admin has switched it off"`
	Purpose            string `json:"purpose"`
}

func (t *tool) info(current *settings.Settings) toolInfo {
	rule := t.rule(current)
	return toolInfo{Name: t.name, RequiredScope: cmp.Or(string(rule.Scope), "open"), CredentialRequired: rule.Credential, Available: !rule.Off, Purpose: t.purpose}
}

type describeResult struct {
	outcome
	Server    serverInfo `json:"server"`
	You       callerInfo `json:"you"`
	Auth      authInfo   `json:"auth"`
	RateLimit rateInfo   `json:"rate_limit"`
	Tools     []toolInfo `json:"tools"`
	Resources []string   `json:"resources"`
	Prompts   []string   `json:"prompts"`
}

func (s *Service) describeServer(ctx context.Context, _ struct{}) (describeResult, error) {
	caller, state := accessOf(ctx).caller, accessOf(ctx).state
	remaining, err := s.gate.Spend(ctx, caller, state.RateLimit, 0)
	result := describeResult{
		outcome:   succeeded("Call get_schema to see what can be queried, or run_query with schema tickets."),
		Server:    serverInfo{Name: assets.ServerName, Version: assets.Version, ToolCount: len(s.tools), StoreID: s.store.ID()},
		You:       callerInfo{Principal: caller.Principal, Authenticated: caller.Authenticated(), Scopes: caller.Scopes, Local: caller.Local},
		Auth:      authInfo{Mode: state.AuthMode},
		RateLimit: rateInfo{state.RateLimit, remaining, state.RateLimit.Exempts(caller)},
	}
	result.You.NeedsCredential = caller.NeedsCredential
	if barred := s.gate.Check(caller, asReading("Every other tool")(&state.Settings)); barred != nil {
		result.Next = barred.Error()
	}
	if caller.Problem != nil {
		result.You.Problem = &caller.Problem.Reason
	}
	for _, t := range s.tools {
		info := t.info(&state.Settings)
		info.CredentialRequired = t.rule(&state.Settings).NeedsCredentialOf(caller.Visit)
		result.Tools = append(result.Tools, info)
	}
	result.Prompts, result.Resources = promptNames(), s.resourceURIs()
	return result, err
}
