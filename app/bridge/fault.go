package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"mcpdesk/runtime/wire"
)

// The codes of a fault.
const (
	connRefused    = "CONN_REFUSED"
	invalidParams  = "INVALID_PARAMS"
	toolNotFound   = "TOOL_NOT_FOUND"
	authFailed     = "AUTH_FAILED"
	notAllowed     = "NOT_ALLOWED"
	timedOut       = "TIMEOUT"
	cancelled      = "CANCELLED"
	toolFailed     = "TOOL_FAILED"
	providerFailed = "PROVIDER_FAILED"
)

// fault is the error of an answer.
type fault struct {
	Code    string  `json:"code"`
	Message string  `json:"message"`
	Details details `json:"details"`
}

type details struct {
	Next   string          `json:"next,omitempty"`
	Cause  string          `json:"cause,omitempty"` // as Diagnose names it
	Schema json.RawMessage `json:"schema,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
}

func (f *fault) Error() string { return strings.TrimSpace(f.Message + " " + f.Details.Next) }

func faultf(code, format string, args ...any) *fault {
	return &fault{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (f *fault) withNext(next string) *fault {
	f.Details.Next = next
	return f
}

func notAllowedFault(p Provider) *fault {
	return faultf(notAllowed, "The user has not allowed %s.", p.ID).
		withNext(fmt.Sprintf("Ask the user to allow it on MCP Desk's Servers page, or to start the bridge with --allow %q.", p.ID))
}

// lateFault is for a call whose context has ended.
func lateFault(ctx context.Context, p Provider) *fault {
	if errors.Is(context.Cause(ctx), context.Canceled) {
		return faultf(cancelled, "The call was cancelled.")
	}
	next := "It may still have been carried out. Check before you call again, or start the bridge with a longer --timeout."
	if p.IsExtension() {
		next = "The editor may be waiting for the user to answer a dialog, and runs the tool if they agree. " + next
	}
	return faultf(timedOut, "%s did not answer in time.", p.ID).withNext(next)
}

// codeOf files a failure of the wire under one of the bridge's codes.
func codeOf(failure *wire.Failure, wasConnected bool) string {
	switch {
	case failure.Cause == wire.Unauthorized, failure.Cause == wire.Forbidden:
		return authFailed
	case failure.TimedOut:
		return timedOut
	case !wasConnected, failure.Cause == wire.PortClosed:
		return connRefused
	default:
		return providerFailed
	}
}
