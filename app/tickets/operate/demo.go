package operate

import (
	"context"

	"mcpdesk/runtime/ticketapi"
	"mcpdesk/server/demo"
)

// demoServer is a demo.Server over the wire.
type demoServer struct {
	ticketapi.Session
	target ticketapi.Target
}

func (d demoServer) As(ctx context.Context, who demo.Credential, use func(demo.Caller) error) error {
	login := ticketapi.Credential{User: who.Username, Password: who.Password}
	return withSession(ctx, login.On(d.target), func(_ context.Context, session ticketapi.Session) error { return use(session) })
}

// Demo runs demo.Apply, demo.Check or demo.Remove. Even Check may add a user for a moment, so each counts as a write.
func Demo[Result any](ctx context.Context, s *Server, action func(context.Context, demo.Server) (Result, error)) (Result, error) {
	var result Result
	if err := s.confirmWrite(); err != nil {
		return result, err
	}
	err := withSession(ctx, s.Target, func(ctx context.Context, session ticketapi.Session) (err error) {
		result, err = action(ctx, demoServer{Session: session, target: s.Target})
		return err
	})
	return result, err
}
