package diagnose

import (
	"encoding/json"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
)

// ListedTools is what an editor's entry gave when a diagnosis asked for its tools, as a client with no capabilities.
type ListedTools struct {
	Filled      ideconfig.Filled
	Definitions []json.RawMessage
	// Hide masks the entry's secrets.
	Hide      func(string) string
	IsBuiltIn bool
}

// compareTools gives what the request's CompareTools has to say, if anything.
func (p *prober) compareTools(filled ideconfig.Filled, route route, tools []client.Tool) []Check {
	if p.compare == nil || filled.File.Editor == nil {
		return nil
	}
	listed := ListedTools{Filled: filled, Definitions: client.Definitions(tools), Hide: route.Hide, IsBuiltIn: p.builtIn.owns(filled.Entry)}
	check := p.compare(listed)
	if check == nil {
		return nil
	}
	check.ID, check.Title = "tool-definitions", "Tools are as they were accepted"
	return []Check{*check}
}

// offeredBy leaves out the tools that the entry hides.
func offeredBy(entry ideconfig.Entry, tools []client.Tool) (offered []client.Tool) {
	for _, tool := range tools {
		if entry.Offers(tool.Name) {
			offered = append(offered, tool)
		}
	}
	return offered
}
