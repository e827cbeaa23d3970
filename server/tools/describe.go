package tools

import (
	"cmp"
	"context"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
	"mcpdesk/server/internal/settings"
)

// describeHandler answers describe_server.
type describeHandler struct {
	registry *registry
	gate     *auth.Gate
	storeID  string
}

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
	return toolInfo{
		Name:               t.name,
		RequiredScope:      cmp.Or(string(rule.Scope), "open"),
		CredentialRequired: rule.Credential,
		Available:          !rule.Off,
		Purpose:            t.purpose,
	}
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

func (h describeHandler) describeServer(ctx context.Context, _ struct{}) (describeResult, error) {
	caller := accessOf(ctx).caller
	current := &accessOf(ctx).state.Settings
	remaining, err := h.gate.Spend(ctx, caller, current.RateLimit, 0)
	if err != nil {
		return describeResult{}, err
	}
	result := describeResult{
		outcome:   succeeded("Call get_schema to see what can be queried, or run_query with schema tickets."),
		Server:    serverInfo{Name: assets.ServerName, Version: assets.Version, ToolCount: len(h.registry.tools), StoreID: h.storeID},
		You:       callerInfoOf(caller),
		Auth:      authInfo{Mode: current.AuthMode},
		RateLimit: rateInfo{RateLimit: current.RateLimit, Remaining: remaining, Exempt: current.RateLimit.Exempts(caller)},
		Resources: h.registry.resourceURIs(),
		Prompts:   promptNames(),
	}
	otherTools := readRule("Every other tool")
	if denial := h.gate.Check(caller, otherTools(current)); denial != nil {
		result.Next = denial.Error()
	}
	for _, t := range h.registry.tools {
		info := t.info(current)
		info.CredentialRequired = t.rule(current).NeedsCredentialOf(caller.RequestInfo)
		result.Tools = append(result.Tools, info)
	}
	return result, nil
}

func callerInfoOf(caller auth.Caller) callerInfo {
	info := callerInfo{
		Principal:       caller.Principal,
		Authenticated:   caller.Authenticated(),
		Scopes:          caller.Scopes,
		Local:           caller.Local,
		NeedsCredential: caller.NeedsCredential,
	}
	if caller.Problem != nil {
		info.Problem = &caller.Problem.Reason
	}
	return info
}
