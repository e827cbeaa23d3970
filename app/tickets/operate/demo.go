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
	return talk(ctx, ticketapi.Credential{User: who.Username, Password: who.Password}.On(d.target), func(_ context.Context, session ticketapi.Session) error { return use(session) })
}

// Demo runs demo.Apply, demo.Check or demo.Remove. Even Check may add a user for a moment, so each counts as a write.
func Demo[Result any](ctx context.Context, s *Server, act func(context.Context, demo.Server) (Result, error)) (result Result, err error) {
	if err := s.agreeToWrite(); err != nil {
		return result, err
	}
	err = talk(ctx, s.Target, func(ctx context.Context, session ticketapi.Session) error {
		result, err = act(ctx, demoServer{session, s.Target})
		return err
	})
	return result, err
}
