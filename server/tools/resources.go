package tools

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/desk"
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

func (s *Service) resourceTable() []resource {
	return []resource{{
		uri: ticketTemplate, tool: "run_query", name: "ticket", description: "One ticket with its thread.",
		read: s.readTicket,
		complete: func(ctx context.Context, typed string) ([]string, error) {
			return s.desk.CompleteID(ctx, typed, maxCompletions+1)
		},
	}, {
		uri: openTickets, tool: "run_query", name: "open-tickets", description: "The newest 50 open tickets.",
		read: func(ctx context.Context, _ string) (any, error) {
			return s.runQuery(ctx, runQueryArgs{Schema: "tickets", Filter: object(`{"status":"open"}`), Limit: new(maxRows)})
		},
	}, {
		uri: "schema://{name}", tool: "get_schema", name: "schema", description: "One schema, as get_schema describes it.",
		read: s.readSchema, complete: s.completeSchema,
	}}
}

func (s *Service) resourceURIs() (uris []string) {
	for _, r := range s.resourceTable() {
		uris = append(uris, r.uri)
	}
	return uris
}

func (s *Service) readTicket(ctx context.Context, id string) (any, error) {
	ticket, err := s.desk.Ticket(ctx, id)
	if errors.Is(err, desk.ErrNoTicket) {
		err = notFound{desk.Refuse("Read tickets://open to find an id.", "There is no ticket %s.", desk.Quote(id))}
	}
	return ticket, err
}

func (s *Service) readSchema(_ context.Context, name string) (any, error) {
	detail, err := s.schemaNamed(name)
	if err != nil {
		return nil, notFound{err}
	}
	return detail, nil
}

func (s *Service) completeSchema(_ context.Context, typed string) (names []string, _ error) {
	for _, item := range s.catalogue() {
		if strings.HasPrefix(item.Name, strings.ToLower(strings.TrimSpace(typed))) {
			names = append(names, item.Name)
		}
	}
	return names, nil
}

func (s *Service) mountResources(mcpServer *server.MCPServer) {
	for _, r := range s.resourceTable() {
		read := func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			return s.readResource(ctx, r, request.Params.URI)
		}
		if r.complete == nil {
			mcpServer.AddResource(mcp.NewResource(r.uri, r.name, mcp.WithResourceDescription(r.description), mcp.WithMIMEType(jsonType)), read)
		} else {
			mcpServer.AddResourceTemplate(mcp.NewResourceTemplate(r.uri, r.name, mcp.WithTemplateDescription(r.description), mcp.WithTemplateMIMEType(jsonType)), read)
		}
	}
}

func (s *Service) readResource(ctx context.Context, r resource, uri string) ([]mcp.ResourceContents, error) {
	_, key, _ := strings.Cut(uri, "://")
	key, _ = url.PathUnescape(key) // it matched the template, so its escapes are sound
	op := operation{name: string(mcp.MethodResourcesRead), rule: asTool(r.tool), arguments: mustJSON(uri)}
	body, err := attend(ctx, s, op, func(ctx context.Context) (any, error) { return r.read(ctx, key) })
	if err != nil {
		return nil, protocolError(err, uri, server.IsModernRequest(ctx))
	}
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: jsonType, Text: string(mustJSON(body))}}, nil
}
