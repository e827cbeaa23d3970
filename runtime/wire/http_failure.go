package wire

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"

	"mcpdesk/runtime/redact"
)

// NetworkFailure names the cause of an error in reaching url, or returns nil if the network is not at fault.
func NetworkFailure(url string, err error) *Failure {
	operation, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.As(err, new(*net.DNSError)):
		return &Failure{
			Cause:  DNSFailed,
			Detail: "The host name in " + url + " does not resolve.",
			Next:   "Check its spelling, and whether a redeploy changed it.",
		}
	case isTLSError(err):
		return &Failure{
			Cause:  TLSFailed,
			Detail: "No secure connection could be made: " + redact.Text(err.Error()) + ".",
			Next:   "Check the certificate, and whether the server speaks http or https.",
		}
	case errors.Is(err, context.DeadlineExceeded):
		return &Failure{
			Cause:    NoAnswer,
			TimedOut: true,
			Detail:   url + " did not answer in time.",
			Next:     "Restart the server, or allow a longer --timeout.",
		}
	case isNetwork && operation.Op == "dial":
		return &Failure{Cause: PortClosed, Detail: "Nothing is listening at " + url + ".", Next: "Start the server, or correct the port."}
	}
	return nil
}

func isTLSError(err error) bool {
	return errors.As(err, new(*tls.CertificateVerificationError)) ||
		errors.As(err, new(tls.RecordHeaderError)) ||
		errors.Is(err, http.ErrSchemeMismatch)
}

// statusFailure explains an answer whose status is not 2xx, with the server's own reason.
func statusFailure(response *http.Response, request Message) *Failure {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status alone will do
	failure := &Failure{Status: response.StatusCode, Detail: describeAnswer(response, body), Reply: replyIn(body, request)}
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized && strings.Contains(response.Header.Get("WWW-Authenticate"), "resource_metadata"):
		failure.Cause = Unauthorized
		failure.Detail = "It wants an OAuth sign-in. " + failure.Detail
		failure.Next = "Give the entry a valid token, or take its Authorization header out and run `mcpdesk login`."
	case status == http.StatusUnauthorized:
		failure.Cause, failure.Next = Unauthorized, "Give the entry a valid key. If the server uses OAuth, run `mcpdesk login`."
	case status == http.StatusForbidden:
		failure.Cause, failure.Next = Forbidden, "Use a key that is allowed to do this."
	case status == http.StatusTooManyRequests:
		failure.Cause, failure.Next = RateLimited, "Wait, and try again."
		if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
			failure.Next = fmt.Sprintf("Wait %d s, and try again.", seconds)
		}
	case status >= http.StatusInternalServerError:
		failure.Cause, failure.Next = ServerError, "See the server's log."
	case status < http.StatusBadRequest:
		failure.Cause, failure.Next = NotMCP, "Put that URL in the entry, if you trust it."
		failure.Detail = "The server redirects to " + redact.Text(response.Header.Get("Location")) + "."
	default:
		failure.Cause, failure.Next = NotMCP, "Check the URL's path: MCP is usually at /mcp."
	}
	return failure
}

// describeAnswer masks our credential, which some servers repeat when they refuse it.
func describeAnswer(response *http.Response, body []byte) string {
	if strings.HasPrefix(http.DetectContentType(body), "text/html") {
		return fmt.Sprintf("The server answered HTTP %s, with a web page.", response.Status)
	}
	var reply struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &reply) == nil && reply.Error.Message != "" {
		body = []byte(reply.Error.Message)
	}
	var sent redact.Secrets
	for name, values := range response.Request.Header {
		if redact.HoldsKey(name, values[0]) {
			sent = append(sent, redact.WithoutScheme(values[0]))
		}
	}
	return fmt.Sprintf("The server answered HTTP %s: %s", response.Status, sent.HideKnown(Excerpt(body)))
}

// replyIn is nil unless body is a reply with the request's own id.
func replyIn(body []byte, request Message) *Message {
	reply, err := Parse(body)
	if err != nil || !request.IsRequest() || !reply.IsReply() || IDKey(reply.ID) != IDKey(request.ID) {
		return nil
	}
	return &reply
}

// wrongContent explains a 2xx answer that is neither JSON nor a stream of events.
func wrongContent(response *http.Response, request Message) *Failure {
	body, _ := io.ReadAll(io.LimitReader(response.Body, MaxMessageBytes)) // its type alone will do
	failure := Garbled(fmt.Sprintf("it is HTTP %s, with the content type %.80q", response.Status, mediaTypeOf(response)))
	failure.Status, failure.Reply = response.StatusCode, replyIn(body, request)
	return failure
}

func statusOf(err error) int {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Status
	}
	return 0
}
