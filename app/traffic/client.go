package traffic

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/ideconfig/editors"
)

type clientInfo struct{ Name string }

type capabilities map[string]json.RawMessage

// client is what is known of the editor at the other end.
type client struct {
	// candidates are the ids of the editors that it may be. With none, it may be any.
	candidates   []string
	name, editor string
	capabilities capabilities
}

func newClient(candidates []string) client {
	return client{candidates: candidates, editor: cmp.Or(candidates...)}
}

// learnFrom reads the handshake, or else what each request carries in the revision that has none.
func (c *client) learnFrom(request message) {
	name, declared := request.Params.Meta.ClientInfo.Name, request.Params.Meta.Capabilities
	if request.Method == mcp.MethodInitialize {
		name, declared = request.Params.ClientInfo.Name, request.Params.Capabilities
	}
	if declared != nil {
		c.capabilities = declared
	}
	if name != "" && name != c.name {
		c.name, c.editor = name, cmp.Or(editors.IDOfClient(name, c.candidates...), cmp.Or(c.candidates...))
	}
}

func (c *client) capabilityNames() []string { return slices.Sorted(maps.Keys(c.capabilities)) }
