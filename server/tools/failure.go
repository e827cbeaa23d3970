package tools

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
)

// outcome is the part that every result has.
type outcome struct {
	OK   bool   `json:"ok"`
	Next string `json:"next" jsonschema:"what to do now"`
}

func succeeded(next string) outcome { return outcome{OK: true, Next: next} }

func (o outcome) nextStep() string { return o.Next }

// Failure is the result of anything that did not succeed.
type Failure struct {
	outcome
	Error      string `json:"error" jsonschema:"why the call failed"`
	Denied     bool   `json:"denied,omitempty"`
	Principal  string `json:"principal,omitempty" jsonschema:"who was denied"`
	Status     int    `json:"status,omitempty" jsonschema:"of a denial: 401, 403, 429, or 503 if switched off. Also 503 while the database is away"`
	RetryAfter int    `json:"retry_after_seconds,omitempty"`
}

// failureOf takes an error that has passed through publicError.
func failureOf(err error) Failure {
	refusal, _ := errors.AsType[*desk.Refusal](err)
	failure := Failure{outcome: outcome{Next: refusal.Next}, Error: refusal.Reason}
	if denial, ok := errors.AsType[*auth.Denial](err); ok {
		failure.Denied, failure.Principal, failure.Status, failure.RetryAfter = true, denial.Principal, denial.Status, denial.RetryAfter
	}
	if outage, ok := errors.AsType[*desk.Outage](err); ok {
		failure.Status, failure.RetryAfter = http.StatusServiceUnavailable, int(outage.RetryAfter.Seconds())
	}
	return failure
}

// statusOf is the HTTP status of an error that has passed through publicError.
func statusOf(err error) int {
	switch {
	case errors.Is(err, errInternal):
		return http.StatusInternalServerError
	case errors.As(err, new(notFound)):
		return http.StatusNotFound
	case errors.As(err, new(*desk.ConflictError)):
		return http.StatusConflict
	}
	return cmp.Or(failureOf(err).Status, http.StatusBadRequest)
}

func isOutage(err error) bool { return errors.As(err, new(*desk.Outage)) }

// notFound marks a refusal as "this resource does not exist", which has its own error code.
type notFound struct{ error }

func (n notFound) Unwrap() error { return n.error }

// rpcError is a JSON-RPC error with a code of our choosing.
type rpcError mcp.JSONRPCErrorDetails

func (e rpcError) Error() string { return e.Message }

func (e rpcError) JSONRPCError() mcp.JSONRPCError {
	return mcp.JSONRPCError{Error: mcp.JSONRPCErrorDetails(e)}
}

// codeDenied is outside the range that JSON-RPC and MCP keep for themselves.
const codeDenied = -31000

type errorData struct {
	Failure
	URI string `json:"uri,omitempty"`
}

// protocolError turns a public error into a JSON-RPC error, for a request that has no tool result to carry it.
func protocolError(err error) error { return server.NewHandlerError(rpcErrorOf(err, "")) }

// resourceError is protocolError for resources/read. Older revisions of MCP have a code for a missing resource.
func resourceError(ctx context.Context, err error, uri string) error {
	answer := rpcErrorOf(err, uri)
	if errors.As(err, new(notFound)) && !server.IsModernRequest(ctx) {
		answer.Code = mcp.RESOURCE_NOT_FOUND
	}
	return server.NewHandlerError(answer)
}

func rpcErrorOf(err error, uri string) rpcError {
	failure := failureOf(err)
	code := mcp.INVALID_PARAMS
	switch {
	case failure.Denied:
		code = codeDenied
	case errors.Is(err, errInternal) || isOutage(err):
		code = mcp.INTERNAL_ERROR
	}
	return rpcError{Code: code, Message: err.Error(), Data: errorData{Failure: failure, URI: uri}}
}
