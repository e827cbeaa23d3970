package tools

import (
	"context"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	jsonType       = "application/json"
	ticketScheme   = "ticket://"
	ticketTemplate = ticketScheme + "{id}"
	openTickets    = "tickets://open"
)

// resource is a row of the table of resources. One with a complete function is a template.
type resource struct {
	uri, name, description string
	tool                   string // the one that reads the same, and whose rule it follows
	read                   func(ctx context.Context, key string) (any, error)
	complete               func(ctx context.Context, typed string) ([]string, error)
}

func (r resource) isTemplate() bool { return r.complete != nil }

func resourceTable(h handlers) []resource {
	return []resource{{
		uri:         ticketTemplate,
		name:        "ticket",
		description: "One ticket with its thread.",
		tool:        "run_query",
		read:        h.tickets.readTicket,
		complete:    h.tickets.completeID,
	}, {
		uri:         openTickets,
		name:        "open-tickets",
		description: "The newest 50 open tickets.",
		tool:        "run_query",
		read: func(ctx context.Context, _ string) (any, error) {
			return h.query.runQuery(ctx, runQueryArgs{Schema: "tickets", Filter: object(`{"status":"open"}`), Limit: new(maxRows)})
		},
	}, {
		uri:         "schema://{name}",
		name:        "schema",
		description: "One schema, as get_schema describes it.",
		tool:        "get_schema",
		read:        h.catalogue.readSchema,
		complete:    h.catalogue.completeSchema,
	}}
}

func mountResources(mcpServer *server.MCPServer, middleware *Middleware, resources []resource) {
	for _, r := range resources {
		read := func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			return readResource(ctx, middleware, r, request.Params.URI)
		}
		if r.isTemplate() {
			template := mcp.NewResourceTemplate(r.uri, r.name, mcp.WithTemplateDescription(r.description), mcp.WithTemplateMIMEType(jsonType))
			mcpServer.AddResourceTemplate(template, read)
		} else {
			listing := mcp.NewResource(r.uri, r.name, mcp.WithResourceDescription(r.description), mcp.WithMIMEType(jsonType))
			mcpServer.AddResource(listing, read)
		}
	}
}

func readResource(ctx context.Context, middleware *Middleware, r resource, uri string) ([]mcp.ResourceContents, error) {
	_, key, _ := strings.Cut(uri, "://")
	key, _ = url.PathUnescape(key) // it matched the template, so its escapes are sound
	op := operation{name: string(mcp.MethodResourcesRead), rule: ruleOfTool(r.tool), arguments: mustJSON(uri)}
	body, err := handle(ctx, middleware, op, func(ctx context.Context) (any, error) { return r.read(ctx, key) })
	if err != nil {
		return nil, resourceError(ctx, err, uri)
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: jsonType, Text: string(mustJSON(body))}}, nil
}
