package tools

import (
	"cmp"
	"context"

	"mcpdesk/assets"
)

type serverInfo struct {
	Name      string `json:"name"`
	Version   string `json:"version"`
	ToolCount int    `json:"tool_count" jsonschema:"if the chat sees fewer tools than this, the editor dropped some"`
	StoreID   string `json:"store_id" jsonschema:"equal on two connections exactly when they share their tickets"`
}

type callerInfo struct {
	Principal     string   `json:"principal"`
	Authenticated bool     `json:"authenticated"`
	Scopes        []string `json:"scopes"`
}

type authInfo struct {
	Mode string `json:"mode"`
}

type rateInfo struct {
	Enabled bool `json:"enabled"`
}

type toolInfo struct {
	Name               string `json:"name"`
	RequiredScope      string `json:"required_scope"`
	CredentialRequired bool   `json:"credential_required_now"`
	Available          bool   `json:"available"`
	Purpose            string `json:"purpose"`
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

func (s *Service) describeServer(context.Context, struct{}) (describeResult, error) {
	result := describeResult{
		outcome: succeeded("Call get_schema to see what can be queried, or run_query with schema tickets."),
		Server:  serverInfo{Name: assets.ServerName, Version: assets.Version, ToolCount: s.ToolCount(), StoreID: s.store.ID()},
		You:     callerInfo{Principal: "anonymous", Scopes: []string{}},
		Auth:    authInfo{Mode: "off"},
		Prompts: []string{},
	}
	for _, t := range s.tools {
		result.Tools = append(result.Tools, toolInfo{Name: t.name, RequiredScope: cmp.Or(t.scope, "open"), Available: true, Purpose: t.purpose})
	}
	for _, r := range s.resourceTable() {
		result.Resources = append(result.Resources, r.uri)
	}
	return result, nil
}
