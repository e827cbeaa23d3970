package tools

import (
	"context"
	"encoding/json"
	"errors"

	"mcpdesk/server/auth"
	"mcpdesk/server/demo"
	"mcpdesk/server/desk"
	"mcpdesk/server/internal/settings"
)

// AdminAPI serves /admin/api/NAME: what an admin may do that no model needs a tool for.
type AdminAPI struct {
	middleware *Middleware
	actions    []*tool
}

func adminActionTable(tickets ticketAdminHandlers, demoServer localDemoServer) []*tool {
	return []*tool{
		defineTool(tickets.editTicket, toolSpec{name: "tickets/edit", audited: true}),
		defineTool(tickets.deleteTicket, toolSpec{name: "tickets/delete", audited: true}),
		defineTool(tickets.generateTickets, toolSpec{name: "generate", audited: true}),
		defineTool(tickets.resetTickets, toolSpec{name: "reset", audited: true}),
		defineTool(demoHandler(demoServer, demo.Apply), toolSpec{name: "demo/apply"}),
		defineTool(demoHandler(demoServer, demo.Check), toolSpec{name: "demo/check"}),
		defineTool(demoHandler(demoServer, demo.Remove), toolSpec{name: "demo/remove"}),
	}
}

// AdminFailure is why an action was not done.
type AdminFailure struct {
	Failure
	Conflicts []desk.Conflict `json:"conflicts,omitempty"`
}

// Run runs an action behind the middleware, and returns its result or why there is none.
func (a *AdminAPI) Run(ctx context.Context, name string, arguments json.RawMessage) (any, *AdminFailure) {
	action, lookUpErr := desk.LookUp("chore", name, a.actions, func(t *tool) string { return t.name })
	op := operation{name: "/admin/api", arguments: arguments, writes: true}
	if lookUpErr == nil {
		op.name = "/admin/api/" + action.name
		op.audited = action.audited
	}
	rule := adminRule(op.name)
	rule.Writes = op.audited
	op.rule = func(*settings.Settings) auth.Rule { return rule }

	result, err := handle(ctx, a.middleware, op, func(ctx context.Context) (any, error) {
		if lookUpErr != nil { // reported here, so that only an admin learns the valid names
			return nil, notFound{lookUpErr}
		}
		return action.run(ctx, arguments)
	})
	if err != nil {
		return nil, adminFailureOf(err)
	}
	return result, nil
}

func adminFailureOf(err error) *AdminFailure {
	failure := &AdminFailure{Failure: failureOf(err)}
	failure.Status = statusOf(err)
	if conflict, ok := errors.AsType[*desk.ConflictError](err); ok {
		failure.Conflicts = conflict.Conflicts
	}
	return failure
}
