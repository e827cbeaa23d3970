package diagnose

import (
	"context"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
)

// neighbour is an address close to an entry's, at which an MCP server answers.
type neighbour struct {
	cause, from, url string
	sse              bool
	refused          bool // it wanted a credential, so we are not certain of it
}

// connect reaches a target. Where a URL fails, it looks for the server nearby, on the same host and port.
func connect(ctx context.Context, target probe.Target, triesSSE bool) (*probe.Session, *neighbour, error) {
	// A Streamable HTTP server may hold an SSE client's stream open in silence, so that attempt gets only a share of the time.
	first := ctx
	if deadline, limited := ctx.Deadline(); limited && target.SSE {
		var cancel context.CancelFunc
		first, cancel = context.WithTimeout(ctx, time.Until(deadline)/3)
		defer cancel()
	}
	session, err := probe.Connect(first, target)
	if err == nil || target.Command != "" {
		return session, nil, err
	}
	for _, near := range neighboursOf(target, causeOf(err)) {
		other := target
		if other.URL, other.SSE = near.url, near.sse; !target.Foreign && near.url != target.URL {
			other.Headers = nil // our key goes only to the URL that it was saved for
		}
		session, nearErr := attempt(ctx, other)
		if nearErr == nil && triesSSE && near.url == target.URL && near.sse {
			return session, nil, nil
		}
		if near.refused = causeOf(nearErr) == probe.Unauthorized; near.refused && near.url == target.URL {
			return nil, nil, nearErr
		}
		if nearErr == nil {
			session.Close()
		}
		if nearErr == nil || near.refused {
			near.from = target.URL
			return nil, &near, err
		}
	}
	if target.SSE && causeOf(err) == probe.NoAnswer && ctx.Err() == nil {
		session, err = probe.Connect(ctx, target)
	}
	return session, nil, err
}

// attempt leaves time for the other neighbours.
func attempt(ctx context.Context, target probe.Target) (*probe.Session, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	return probe.Connect(ctx, target)
}

func neighboursOf(target probe.Target, cause string) (near []neighbour) {
	address, err := url.Parse(target.URL)
	if err != nil {
		return nil
	}
	if ip := net.ParseIP(address.Hostname()); cause == probe.PortClosed && (ip.IsLoopback() || strings.EqualFold(address.Hostname(), "localhost")) {
		for _, host := range []string{"127.0.0.1", "::1"} {
			other := *address
			if other.Host = strings.TrimSuffix(net.JoinHostPort(host, address.Port()), ":"); other.Host != address.Host {
				near = append(near, neighbour{cause: causeAddressMismatch, url: other.String(), sse: target.SSE})
			}
		}
	}
	if cause == probe.NotMCP || cause == probe.NoAnswer && target.SSE {
		near = append(near, neighbour{cause: causeWrongTransport, url: target.URL, sse: !target.SSE})
	}
	if cause != probe.NotMCP {
		return near
	}
	base := strings.TrimSuffix(address.Path, "/")
	parent := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(base, "/sse"), "/mcp"), "/messages")
	tried := []string{address.Path}
	for _, path := range []string{base, base + "/", parent + "/mcp", parent + "/mcp/", "/mcp", parent + "/sse", "/sse", parent + "/", "/"} {
		if path != "" && !slices.Contains(tried, path) {
			other := *address
			other.Path, other.RawPath, tried = path, "", append(tried, path)
			near = append(near, neighbour{cause: causeWrongPath, url: other.String(), sse: strings.HasSuffix(path, "/sse")})
		}
	}
	return near
}

func (r *run) moveTo(near neighbour, entry ideconfig.Entry) Check {
	transports := map[bool]string{false: "Streamable HTTP", true: "the legacy SSE transport"}
	check := fail(near.cause, "There is no MCP server at "+near.from+", but there is one at "+near.url+".", "Use that address.")
	switch near.cause {
	case causeAddressMismatch:
		check.Detail = "Nothing is listening at " + near.from + ", but the server is at " + near.url + ": one is IPv4 and the other IPv6."
	case causeWrongTransport:
		check.Detail, check.Next = "The server speaks "+transports[near.sse]+", and is called over "+transports[!near.sse]+".", "Use the transport that it speaks."
	}
	spelt := entry.URL
	if upstream, isConnect := entry.Upstream(); isConnect {
		spelt = upstream.URL
	}
	if near.cause == causeWrongTransport {
		return check.mendedBy(rewrite("Use its transport", entry, entry.MovedTo(spelt, near.sse, r.Ours.Program())))
	}
	if near.refused && near.cause == causeWrongPath || strings.TrimSpace(spelt) != near.from { // a variable's value must not be written out
		return check
	}
	return check.mendedBy(rewrite("Use that address", entry, entry.MovedTo(near.url, near.sse, r.Ours.Program())))
}
