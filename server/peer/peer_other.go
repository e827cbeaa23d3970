//go:build !linux && !windows

package peer

import (
	"context"
	"net/netip"
)

// On macOS, the kernel's own list of sockets has a private layout, which lsof knows.
func ownsClientSocket(ctx context.Context, client, server netip.AddrPort) (bool, error) {
	return listedByLsof(ctx, client, server)
}
