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
	maxCompletions = 100 // the protocol's limit
)

// resource is a row of the table of resources. One with a complete function is a template.
type resource struct {
	uri, name, description string
	read                   func(ctx context.Context, key string) (any, error)
	complete               func(ctx context.Context, typed string) ([]string, error)
}

func (s *Service) resourceTable() []resource {
	return []resource{{
		uri: "ticket://{id}", name: "ticket", description: "One ticket with its thread.",
		read: s.readTicket,
		complete: func(ctx context.Context, typed string) ([]string, error) {
			return s.desk.CompleteID(ctx, typed, maxCompletions+1)
		},
	}, {
		uri: "tickets://open", name: "open-tickets", description: "The newest 50 open tickets.",
		read: func(ctx context.Context, _ string) (any, error) {
			return s.runQuery(ctx, runQueryArgs{Schema: "tickets", Filter: object(`{"status":"open"}`), Limit: new(maxRows)})
		},
	}, {
		uri: "schema://{name}", name: "schema", description: "One schema, as get_schema describes it.",
		read: s.readSchema, complete: s.completeSchema,
	}}
}

// notFound marks a refusal as "this resource does not exist", which has its own error code.
type notFound struct{ error }

func (n notFound) Unwrap() error { return n.error }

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
	body, err := guarded(func() (any, error) { return r.read(ctx, key) })
	if err == nil {
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: jsonType, Text: string(mustJSON(body))}}, nil
	}
	code := mcp.INTERNAL_ERROR
	if errors.As(err, new(notFound)) {
		code = mcp.RESOURCE_NOT_FOUND
		if server.IsModernRequest(ctx) {
			code = mcp.INVALID_PARAMS
		}
	}
	return nil, protocolError(code, map[string]string{"uri": uri}, s.refusalOf(ctx, r.uri, err))
}

// completer routes completion requests to the table.
type completer struct{ service *Service }

func (c completer) CompleteResourceArgument(ctx context.Context, uri string, argument mcp.CompleteArgument, _ mcp.CompleteContext) (*mcp.Completion, error) {
	for _, r := range c.service.resourceTable() {
		if r.uri != uri || r.complete == nil {
			continue
		}
		values, err := guarded(func() ([]string, error) { return r.complete(ctx, argument.Value) })
		if err != nil {
			return nil, c.service.refusalOf(ctx, uri, err)
		}
		return &mcp.Completion{Values: append([]string{}, values[:min(len(values), maxCompletions)]...), HasMore: len(values) > maxCompletions}, nil
	}
	return &mcp.Completion{Values: []string{}}, nil
}
