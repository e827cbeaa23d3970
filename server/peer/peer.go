// Package peer asks the operating system who holds the other end of a TCP connection on loopback.
package peer

import (
	"context"
	"net"
	"net/netip"
)

// IsSameAccount reports whether an accepted connection comes from the account that runs this process.
// It is false for a connection from another machine. An error means that the system cannot tell.
func IsSameAccount(ctx context.Context, accepted net.Conn) (bool, error) {
	client, server := endpointOf(accepted.RemoteAddr()), endpointOf(accepted.LocalAddr())
	if !client.Addr().IsLoopback() {
		return false, nil
	}
	return ownsClientSocket(ctx, client, server)
}

// endpointOf gives an IPv4 address in its plain form, also where an IPv6 socket has accepted it.
func endpointOf(address net.Addr) netip.AddrPort {
	tcp, isTCP := address.(*net.TCPAddr)
	if !isTCP {
		return netip.AddrPort{}
	}
	endpoint := tcp.AddrPort()
	return netip.AddrPortFrom(endpoint.Addr().Unmap(), endpoint.Port())
}
