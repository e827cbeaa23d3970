package server

import (
	"context"
	"net"
	"net/http"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// fromAnotherAccount returns a caller whose sockets belong to another user id.
func (c caller) fromAnotherAccount() caller {
	c.t.Helper()
	if os.Geteuid() != 0 {
		const reason = "acting as another account needs root"
		if os.Getenv("CI") == "true" {
			c.t.Fatal(reason)
		}
		c.t.Skip(reason)
	}
	transport := &http.Transport{DialContext: dialAsAnotherUser}
	c.t.Cleanup(transport.CloseIdleConnections)
	c.ownersClient, c.client = c.client, &http.Client{Transport: transport, CheckRedirect: c.client.CheckRedirect}
	return c
}

// dialAsAnotherUser relies on a socket taking its owner from the thread that makes it.
func dialAsAnotherUser(ctx context.Context, network, address string) (net.Conn, error) {
	const anotherUser = 4242
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Setfsuid(anotherUser); err != nil {
		return nil, err
	}
	defer unix.Setfsuid(0) //nolint:errcheck // root may always go back
	return new(net.Dialer).DialContext(ctx, network, address)
}
