package tools

import (
	"context"
	"encoding/json"
	"errors"

	"mcpdesk/server/auth"
	"mcpdesk/server/demo"
	"mcpdesk/server/desk"
)

// demoHandler makes an admin's action of one step of the demo set-up.
func demoHandler[Result any](
	server localDemoServer,
	step func(context.Context, demo.Server) (Result, error),
) func(context.Context, struct{}) (Result, error) {
	return func(ctx context.Context, _ struct{}) (Result, error) {
		asCaller := server
		asCaller.info = RequestInfoOf(ctx)
		result, err := step(ctx, asCaller)
		if fault, ok := errors.AsType[*demo.Error](err); ok {
			err = &desk.Refusal{Reason: fault.Reason, Next: fault.Next}
		}
		return result, err
	}
}

// localDemoServer is a demo.Server that calls the tools within this process, each behind the middleware.
type localDemoServer struct {
	middleware *Middleware
	registry   *registry
	tenant     string
	info       auth.RequestInfo // of the caller on whose behalf it calls
}

func (s localDemoServer) Call(ctx context.Context, name string, arguments, into any) error {
	t := s.registry.tool(name)
	op := t.operation(mustJSON(arguments))
	op.polled = true
	ctx = WithRequestInfo(ctx, func() auth.RequestInfo { return s.info })
	result, err := s.middleware.callTool(ctx, t, op)
	switch {
	case err == nil:
		return json.Unmarshal(mustJSON(result), into)
	case errors.Is(err, errInternal) || isOutage(err):
		return err
	default:
		return demoRefusal{err}
	}
}

func (s localDemoServer) As(_ context.Context, who demo.Credential, use func(demo.Caller) error) error {
	// A signed-in admin need not name the tenant, so neither need the roles that they try out.
	if s.info.SignIn != "" {
		s.info.Tenant = s.tenant
	}
	s.info.Key = ""
	s.info.SignIn = ""
	s.info.Username = who.Username
	s.info.Password = who.Password
	return use(s)
}

// demoRefusal is a demo.Refusal.
type demoRefusal struct{ error }

func (r demoRefusal) Unwrap() error     { return r.error }
func (r demoRefusal) DenialStatus() int { return failureOf(r.error).Status }
