package bridge

import (
	"context"
	"net"

	"github.com/Microsoft/go-winio"
)

func dialWindow(ctx context.Context, address string) (net.Conn, error) {
	return winio.DialPipeContext(ctx, address)
}
