package wire

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wait"
)

const (
	jsonType   = "application/json"
	streamType = "text/event-stream"

	mostRedirects   = 5
	retryInterval   = 200 * time.Millisecond
	idleConnections = 64
)

// httpClient is what the two HTTP transports share: credentials, redirects and waiting.
type httpClient struct {
	target  Target
	address *url.URL
	client  *http.Client
}

// httpRequest is one request, which may have to be sent more than once.
type httpRequest struct {
	method  string
	address *url.URL // nil is the target's own
	header  http.Header
	// message is the body of a POST. For the GET that opens an SSE connection, it is the handshake that will follow.
	message Message
}

func newHTTPClient(target Target) (*httpClient, error) {
	address, err := url.Parse(target.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, &Failure{Cause: NotMCP, Detail: "The URL is malformed.", Next: "Correct it, as in https://example.com/mcp."}
	}
	if err := checkHeaders(target.Headers); err != nil {
		return nil, err
	}
	connections := http.DefaultTransport.(*http.Transport).Clone()
	connections.MaxIdleConnsPerHost = idleConnections
	leaveRedirectToUs := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := &http.Client{Transport: connections, CheckRedirect: leaveRedirectToUs}
	return &httpClient{target: target, address: address, client: client}, nil
}

// do returns an answer with a 2xx status. It waits for a server that is not up yet, where that cannot repeat a write.
func (h *httpClient) do(ctx context.Context, request httpRequest) (response *http.Response, err error) {
	wait.AtMost(ctx, h.target.Wait, retryInterval, func() bool {
		response, err = h.followRedirects(ctx, request) //nolint:bodyclose // the caller does
		return err == nil || !isWorthWaitingFor(err, request.message)
	})
	return response, err
}

func isWorthWaitingFor(err error, message Message) bool {
	failure, ok := errors.AsType[*Failure](err)
	switch {
	case !ok || !message.IsRequest():
		return false
	case failure.Cause == PortClosed || failure.Cause == DNSFailed:
		return true // the server cannot have heard
	case message.opensConnection():
		// A container's port takes connections, and drops them, before its server listens.
		return failure.Status >= http.StatusInternalServerError || failure.lostAnswer
	}
	return !message.mayWrite() && IsGatewayStatus(failure.Status)
}

// IsGatewayStatus reports whether this is how a router answers while it has no server behind it.
func IsGatewayStatus(status int) bool {
	return status == http.StatusBadGateway || status == http.StatusServiceUnavailable || status == http.StatusGatewayTimeout
}

func (h *httpClient) followRedirects(ctx context.Context, request httpRequest) (*http.Response, error) {
	if request.address == nil {
		request.address = h.address
	}
	for redirects := 0; ; redirects++ {
		response, err := h.send(ctx, request)
		if err != nil || response.StatusCode < http.StatusMultipleChoices {
			return response, err
		}
		next := h.redirectOf(response)
		if next == nil || redirects == mostRedirects {
			defer response.Body.Close()
			return nil, statusFailure(response, request.message)
		}
		response.Body.Close()
		request.address = next
	}
}

// redirectOf is nil unless the redirect is safe to follow. An entry's headers are meant for its own origin alone.
func (h *httpClient) redirectOf(response *http.Response) *url.URL {
	status := response.StatusCode
	keepsMethod := status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect ||
		status < http.StatusBadRequest && response.Request.Method == http.MethodGet
	next, err := response.Location()
	if err != nil || !keepsMethod || !h.target.Foreign || !h.isSameOrigin(next) {
		return nil
	}
	return next
}

func (h *httpClient) isSameOrigin(other *url.URL) bool {
	return other.Scheme == h.address.Scheme && strings.EqualFold(other.Host, h.address.Host)
}

func (h *httpClient) send(ctx context.Context, wanted httpRequest) (*http.Response, error) {
	if host := wanted.address.Hostname(); strings.HasSuffix(host, ".invalid") { // RFC 6761: no resolver need be asked
		return nil, NetworkFailure(h.shownURL(), &net.DNSError{Name: host, Err: "no such host", IsNotFound: true})
	}
	request, err := h.build(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if h.target.SignIn == nil || request.Header.Get("Authorization") != "" || request.URL.User != nil {
		return h.roundTrip(request, wanted.message)
	}
	return h.target.SignIn.Authorize(ctx, h.target.URL, wanted.message.Raw != nil, func(token string) (*http.Response, error) {
		attempt := request.Clone(ctx)
		attempt.Body, _ = request.GetBody() // it is in memory
		if token != "" {
			attempt.Header.Set("Authorization", "Bearer "+token)
		}
		return h.roundTrip(attempt, wanted.message)
	})
}

func (h *httpClient) roundTrip(request *http.Request, message Message) (*http.Response, error) {
	response, err := h.client.Do(request)
	if err == nil {
		return response, nil
	}
	if failure := NetworkFailure(h.shownURL(), err); failure != nil {
		return nil, failure
	}
	return nil, broke(message, err)
}

func (h *httpClient) build(ctx context.Context, wanted httpRequest) (*http.Request, error) {
	var body []byte
	if wanted.method == http.MethodPost {
		body = wanted.message.Raw
	}
	request, err := http.NewRequestWithContext(ctx, wanted.method, wanted.address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	for name, value := range h.target.Headers {
		request.Header.Set(name, value)
	}
	if h.target.Credentials != nil {
		credentials, err := h.target.Credentials(wanted.address)
		if err != nil {
			return nil, err
		}
		maps.Copy(request.Header, credentials)
	}
	maps.Copy(request.Header, wanted.header)
	if body != nil {
		request.Header.Set("Content-Type", jsonType)
	}
	return request, nil
}

func (h *httpClient) shownURL() string { return redact.Text(h.target.URL) }

func (h *httpClient) explainTimeout() *Failure {
	return NetworkFailure(h.shownURL(), context.DeadlineExceeded)
}

func mediaTypeOf(response *http.Response) string {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // a malformed one is none of ours
	return mediaType
}
