//go:build unix

package relay

import (
	"context"
	"net"
)

func dialWindow(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", address)
}
