package probe

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
)

const goodbyeTimeout = time.Second

var errMalformedURL = &Failure{Cause: NotMCP, Detail: "The URL is malformed.", Next: "Correct it, as in https://example.com/mcp."}

// connection is a server reached over HTTP. It remembers a refusal, whose status and body mcp-go drops.
type connection struct {
	url     string
	headers map[string]string
	inner   *http.Transport
	refusal atomic.Pointer[Failure]
	aborted context.Context //nolint:containedctx // ends every request of the connection
	cancel  context.CancelFunc
	dropped func() // told when the stream of notifications ends; nil if none is wanted

	serve     func(serverRequest) *transport.JSONRPCResponse // nil leaves the server's requests to mcp-go
	lastPost  atomic.Pointer[http.Request]                   // has the URL and headers for an answer
	answering atomic.Int32
}

func (c *connection) dial(target Target, listen bool) (wire transport.Interface, _ link, err error) {
	c.url, c.headers, c.inner = target.URL, target.Headers, http.DefaultTransport.(*http.Transport).Clone()
	c.aborted, c.cancel = context.WithCancel(context.Background())
	client := &http.Client{Transport: c, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		// An entry's headers are meant for its own server, so a redirect to any other is reported and not followed.
		const most = 5
		if first := before[0]; !target.Foreign || len(before) > most || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	if address, err := url.Parse(target.URL); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, nil, errMalformedURL
	}
	quiet := slog.New(slog.DiscardHandler)
	if target.SSE {
		wire, err = transport.NewSSE(target.URL, transport.WithHTTPClient(client), transport.WithHeaders(target.Headers), transport.WithSSELogger(quiet))
	} else {
		options := []transport.StreamableHTTPCOption{transport.WithHTTPBasicClient(client), transport.WithHTTPHeaders(target.Headers), transport.WithHTTPLogger(quiet)}
		if listen {
			options = append(options, transport.WithContinuousListening()) //nolint:staticcheck // only the older revisions have a stream of events
		}
		wire, err = transport.NewStreamableHTTP(target.URL, options...)
	}
	if err != nil {
		return nil, nil, errMalformedURL
	}
	return wire, c, nil
}

func (c *connection) RoundTrip(request *http.Request) (*http.Response, error) {
	if host := request.URL.Hostname(); strings.HasSuffix(host, ".invalid") { // RFC 6761: no resolver need be asked
		return nil, &net.DNSError{Name: host, Err: "no such host", IsNotFound: true}
	}
	ctx, cancel := context.WithCancel(request.Context())
	context.AfterFunc(c.aborted, cancel)
	if request.Method == http.MethodDelete {
		time.AfterFunc(goodbyeTimeout, cancel)
		request = request.Clone(ctx)
		for name, value := range c.headers { // mcp-go leaves them out, and a server keeps a session that a stranger ends
			request.Header.Set(name, value)
		}
	}
	if request.Method == http.MethodPost {
		c.lastPost.Store(request)
	}
	response, err := c.inner.RoundTrip(request.WithContext(ctx))
	if request.Method == http.MethodGet && c.serve != nil && c.lastPost.Load() != nil && (err != nil || response.StatusCode != http.StatusOK) {
		return response, err // a server need not have a stream of its own
	}
	c.refusal.Store(nil)
	if err == nil && c.serve != nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		response.Body = c.withoutRequests(response.Body)
	}
	if c.dropped != nil && request.Method == http.MethodGet {
		if err != nil || response.StatusCode != http.StatusOK {
			defer c.dropped()
		} else {
			response.Body = watchedStream{response.Body, time.AfterFunc(silenceLimit, c.dropped)}
		}
	}
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10)) // the status alone will do
	c.refusal.Store(statusFailure(response, body))
	copied := *response
	copied.Body = io.NopCloser(bytes.NewReader(body))
	return &copied, nil
}

func statusFailure(response *http.Response, body []byte) *Failure {
	detail := fmt.Sprintf("The server answered HTTP %s: %s", response.Status, excerpt(body))
	var reply struct{ Error struct{ Message string } }
	if strings.HasPrefix(http.DetectContentType(body), "text/html") {
		detail = fmt.Sprintf("The server answered HTTP %s, with a web page.", response.Status)
	} else if json.Unmarshal(body, &reply) == nil && reply.Error.Message != "" {
		detail = fmt.Sprintf("The server answered HTTP %s: %s", response.Status, excerpt([]byte(reply.Error.Message)))
	}
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized && strings.Contains(response.Header.Get("WWW-Authenticate"), "resource_metadata"):
		return &Failure{Cause: Unauthorized, Detail: "It wants an OAuth sign-in. " + detail, Next: "Sign in from the editor, which keeps the token to itself. If you have, the server may well work there."}
	case status == http.StatusUnauthorized:
		return &Failure{Cause: Unauthorized, Detail: detail, Next: "Give the entry a valid key, or sign in from the editor."}
	case status == http.StatusForbidden:
		return &Failure{Cause: Forbidden, Detail: detail, Next: "Use a key that is allowed to do this."}
	case status == http.StatusTooManyRequests:
		if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
			return &Failure{Cause: RateLimited, Detail: detail, Next: fmt.Sprintf("Wait %d s, and try again.", seconds)}
		}
		return &Failure{Cause: RateLimited, Detail: detail, Next: "Wait, and try again."}
	case status >= http.StatusInternalServerError:
		return &Failure{Cause: Refused, Detail: detail, Next: "See the server's log."}
	case status < http.StatusBadRequest:
		return &Failure{Cause: NotMCP, Detail: "The server redirects to " + response.Header.Get("Location") + ".", Next: "Put that URL in the entry, if you trust it."}
	}
	return &Failure{Cause: NotMCP, Detail: detail, Next: "Check the URL's path: MCP is usually at /mcp."}
}

func (c *connection) explain(err error) *Failure {
	if errors.Is(err, transport.ErrMessageTooLarge) {
		return flooded("data")
	}
	if refusal := c.refusal.Load(); refusal != nil {
		return refusal
	}
	return NetworkFailure(c.url, err)
}

// NetworkFailure names the cause of an error in reaching url, or returns nil if the network is not at fault.
func NetworkFailure(url string, err error) *Failure {
	operation, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.As(err, new(*net.DNSError)):
		return &Failure{Cause: DNSFailed, Detail: "The host name in " + url + " does not resolve.", Next: "Check its spelling, and whether a redeploy changed it."}
	case errors.As(err, new(*tls.CertificateVerificationError)), errors.As(err, new(tls.RecordHeaderError)), errors.Is(err, http.ErrSchemeMismatch):
		return &Failure{Cause: TLSFailed, Detail: "No secure connection could be made: " + err.Error() + ".", Next: "Check the certificate, and whether the server speaks http or https."}
	case errors.Is(err, context.DeadlineExceeded):
		return &Failure{Cause: NoAnswer, TimedOut: true, Detail: url + " did not answer in time.", Next: "Restart the server, or allow a longer --timeout."}
	case isNetwork && operation.Op == "dial":
		return &Failure{Cause: PortClosed, Detail: "Nothing is listening at " + url + ".", Next: "Start the server, or correct the port."}
	}
	return nil
}

func (c *connection) abort() { c.cancel() }

func (*connection) prepareToClose() {}

func (c *connection) close() {
	c.cancel()
	c.inner.CloseIdleConnections()
}
