package server

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync"

	"mcpdesk/server/peer"
)

var forwardingHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip", "Via"}

type sameAccountKey struct{}

// noteConnection lets a connection's requests ask whether our own account made it. The system is asked once.
func (s *Server) noteConnection(ctx context.Context, connection net.Conn) context.Context {
	return context.WithValue(ctx, sameAccountKey{}, sync.OnceValue(func() bool {
		same, err := peer.IsSameAccount(ctx, connection)
		if err != nil {
			s.unknownPeer.Do(func() {
				s.log.Warn("the system cannot tell which account is calling, so the call is not taken for the owner's",
					"error", err)
			})
		}
		return same
	}))
}

// isFromOwner reports whether the account that runs the server sent a request itself, and did not pass on another's.
func isFromOwner(r *http.Request) bool {
	forwarded := slices.ContainsFunc(forwardingHeaders, func(name string) bool { return r.Header[name] != nil })
	isSameAccount, noted := r.Context().Value(sameAccountKey{}).(func() bool)
	return !forwarded && isLoopbackHost(r.Host) && noted && isSameAccount()
}
