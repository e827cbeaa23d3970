package oauth

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"

	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// requestTimeout is for each request to an authorization server.
const requestTimeout = 15 * time.Second

// reach is how close to this machine an address is. A server's metadata may lead no closer than the server is itself.
type reach int

const (
	public reach = iota
	private
	local
	// forbidden is for such as the link-local addresses, at which a cloud's machines keep their own credentials.
	forbidden
)

var sharedAddressSpace = netip.MustParsePrefix("100.64.0.0/10")

func reachOf(ip netip.Addr) reach {
	switch ip = ip.Unmap(); {
	case ip.IsLoopback():
		return local
	case ip.IsPrivate() || sharedAddressSpace.Contains(ip):
		return private
	case ip.IsGlobalUnicast():
		return public
	}
	return forbidden
}

// guard makes the requests that a server's metadata leads to.
type guard struct {
	closest reach
	lookUp  func(ctx context.Context, host string) []netip.Addr
}

func lookUp(ctx context.Context, host string) []netip.Addr {
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host) // a proxy may know the name all the same
	return addresses
}

// guardFor trusts a server as far as the most public of its addresses.
func guardFor(ctx context.Context, server string) guard {
	g := guard{lookUp: lookUp}
	address, err := url.Parse(server)
	if err != nil {
		return g
	}
	if loopback.IsLocal(address) {
		g.closest = local
		return g
	}
	for i, ip := range g.lookUp(ctx, address.Hostname()) {
		if i == 0 || reachOf(ip) < g.closest {
			g.closest = min(reachOf(ip), local)
		}
	}
	return g
}

func unsafeAddress(address, reason string) *wire.Failure {
	return fail(UnsafeAddress, "The server's operator must correct its OAuth metadata.",
		"The sign-in leads to %s, %s. MCP Desk does not go there.", quoted(address), reason)
}

// check is for any address in the metadata, also the one that only the browser goes to.
func (g guard) check(ctx context.Context, address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return unsafeAddress(address, "which is no web address")
	}
	isLocal := loopback.IsLocal(parsed)
	if parsed.Scheme != "https" && (parsed.Scheme != "http" || !isLocal) {
		return unsafeAddress(address, "which does not use HTTPS")
	}
	if isLocal {
		return g.allow(address, local)
	}
	for _, ip := range g.lookUp(ctx, parsed.Hostname()) {
		if err := g.allow(address, reachOf(ip)); err != nil {
			return err
		}
	}
	return nil
}

func (g guard) allow(address string, its reach) error {
	if its > g.closest {
		return unsafeAddress(address, "a private address that this server has no business with")
	}
	return nil
}

// RoundTrip checks each redirect too. It checks again when it connects, as a name can change its address in between.
func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := g.check(request.Context(), request.URL.String()); err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableKeepAlives = true
	if proxy, _ := transport.Proxy(request); proxy == nil { // the user's own proxy may well be private
		transport.DialContext = (&net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
			socket, _ := netip.ParseAddrPort(address) // an invalid one is forbidden
			return g.allow(request.URL.String(), reachOf(socket.Addr()))
		}}).DialContext
	}
	return transport.RoundTrip(request)
}

// client follows no redirect of a POST, which would take a code or a token to another address.
func (g guard) client() *http.Client {
	const mostRedirects = 5
	return &http.Client{Transport: g, Timeout: requestTimeout, CheckRedirect: func(_ *http.Request, earlier []*http.Request) error {
		if earlier[0].Method != http.MethodGet || len(earlier) > mostRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

// unreachable explains a request that got no answer.
func unreachable(address string, err error) *wire.Failure {
	if failure, isOurs := errors.AsType[*wire.Failure](err); isOurs {
		return failure
	}
	detail := "The request to " + redact.Text(address) + " failed."
	if failure := wire.NetworkFailure(redact.Text(address), err); failure != nil {
		detail = failure.Detail
	}
	return fail(ServiceUnreachable, "Check the network, and try again.", "The sign-in service cannot be reached. %s", detail)
}
