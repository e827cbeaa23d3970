//go:build unix

package bridge

import (
	"context"
	"net"
)

func dialWindow(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", address)
}
