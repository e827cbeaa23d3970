package diagnose

import (
	"context"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
)

// neighbourTimeout leaves time for the other neighbours.
const neighbourTimeout = 3 * time.Second

// neighbour is an address close to an entry's, at which an MCP server may answer.
type neighbour struct {
	cause, from, url string
	sse              bool
	refused          bool // it wanted a credential, so we are not certain of it
}

// connect reaches a target. Where a URL fails, it looks for the server nearby, on the same host and port.
func connect(ctx context.Context, target wire.Target, triesSSE bool) (*client.Session, *neighbour, error) {
	session, err := connectFirst(ctx, target)
	if client.IsTurnedDown(err) && target.Foreign && !target.SSE {
		if modern, modernErr := client.OpenModern(ctx, target, client.Options{}); modernErr == nil {
			return modern, nil, nil
		}
	}
	if err == nil || target.Command != "" {
		return session, nil, err
	}
	for _, near := range neighboursOf(target, wire.CauseOf(err)) {
		session, nearErr := near.connect(ctx, target)
		near.refused = wire.CauseOf(nearErr) == wire.Unauthorized || wire.WantsSignIn(nearErr)
		isSameURL := near.url == target.URL
		switch {
		case nearErr == nil && isSameURL && near.sse && triesSSE:
			return session, nil, nil // the editor falls back on it by itself
		case nearErr == nil:
			session.Close()
			return nil, &near, err
		case near.refused && isSameURL:
			return nil, nil, nearErr
		case near.refused:
			return nil, &near, err
		}
	}
	if target.SSE && wire.CauseOf(err) == wire.NoAnswer && ctx.Err() == nil {
		session, err = client.Connect(ctx, target) // with the time that is left
	}
	return session, nil, err
}

// connectFirst gives an SSE target only a share of the time, as a Streamable HTTP server may hold its stream open in silence.
func connectFirst(ctx context.Context, target wire.Target) (*client.Session, error) {
	if deadline, isLimited := ctx.Deadline(); isLimited && target.SSE {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/3)
		defer cancel()
	}
	return client.Connect(ctx, target)
}

func (n neighbour) connect(ctx context.Context, target wire.Target) (*client.Session, error) {
	if !target.Foreign && n.url != target.URL {
		target.Headers = nil // our key goes only to the URL that it was saved for
	}
	target.URL, target.SSE = n.url, n.sse
	ctx, cancel := context.WithTimeout(ctx, neighbourTimeout)
	defer cancel()
	return client.Connect(ctx, target)
}

func neighboursOf(target wire.Target, cause string) []neighbour {
	address, err := url.Parse(target.URL)
	if err != nil {
		return nil
	}
	otherTransport := neighbour{cause: causeWrongTransport, from: target.URL, url: target.URL, sse: !target.SSE}
	switch {
	case cause == wire.PortClosed:
		return otherLoopbacks(target, *address)
	case cause == wire.NoAnswer && target.SSE:
		return []neighbour{otherTransport}
	case cause == wire.NotMCP:
		return append([]neighbour{otherTransport}, otherPaths(target, *address)...)
	}
	return nil
}

// otherLoopbacks is for a server that listens on IPv4 and is called on IPv6, or the other way round.
func otherLoopbacks(target wire.Target, address url.URL) (near []neighbour) {
	if !net.ParseIP(address.Hostname()).IsLoopback() && !strings.EqualFold(address.Hostname(), "localhost") {
		return nil
	}
	for _, host := range []string{"127.0.0.1", "::1"} {
		other := address
		other.Host = strings.TrimSuffix(net.JoinHostPort(host, address.Port()), ":")
		if other.Host != address.Host {
			near = append(near, neighbour{cause: causeAddressMismatch, from: target.URL, url: other.String(), sse: target.SSE})
		}
	}
	return near
}

func otherPaths(target wire.Target, address url.URL) (near []neighbour) {
	base := strings.TrimSuffix(address.Path, "/")
	parent := base
	for _, usualEnd := range []string{"/sse", "/mcp", "/messages"} {
		parent = strings.TrimSuffix(parent, usualEnd)
	}
	tried := []string{"", address.Path}
	for _, path := range []string{base, base + "/", parent + "/mcp", parent + "/mcp/", "/mcp", parent + "/sse", "/sse", parent + "/", "/"} {
		if slices.Contains(tried, path) {
			continue
		}
		tried = append(tried, path)
		other := address
		other.Path, other.RawPath = path, ""
		near = append(near, neighbour{cause: causeWrongPath, from: target.URL, url: other.String(), sse: strings.HasSuffix(path, "/sse")})
	}
	return near
}

// moveTo is the finding for an entry whose server is at a neighbour.
func moveTo(near neighbour, entry ideconfig.Entry, program ideconfig.Server) Check {
	written := entry.URL
	if upstream, isConnect := entry.Upstream(); isConnect {
		written = upstream.URL
	}
	if near.cause == causeWrongTransport {
		detail := "The server speaks " + transportName(near.sse) + ", and is called over " + transportName(!near.sse) + "."
		repair := Rewriting("Use its transport", entry, entry.MovedTo(written, near.sse, program))
		return Failed(near.cause, detail, "Use the transport that it speaks.").MendedBy(repair)
	}
	check := Failed(near.cause, "There is no MCP server at "+near.from+", but there is one at "+near.url+".", "Use that address.")
	if near.cause == causeAddressMismatch {
		check.Detail = "Nothing is listening at " + near.from + ", but the server is at " + near.url + ": one is IPv4 and the other IPv6."
	}
	isUncertain := near.refused && near.cause == causeWrongPath
	hasVariable := strings.TrimSpace(written) != near.from // whose value must not be written out
	if isUncertain || hasVariable {
		return check
	}
	return check.MendedBy(Rewriting("Use that address", entry, entry.MovedTo(near.url, near.sse, program)))
}

func transportName(sse bool) string {
	if sse {
		return "the legacy SSE transport"
	}
	return "Streamable HTTP"
}
