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

// failureOf takes an error that has been made readable.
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

// statusOf is a readable error as HTTP would put it.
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

// Explain gives the Failure that a caller may read for any error, or nil for none.
func (s *Service) Explain(ctx context.Context, operation string, err error) *Failure {
	if err == nil {
		return nil
	}
	return new(failureOf(s.readable(ctx, operation, err)))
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

// protocolError carries a readable error where there is no tool result to put it in.
func protocolError(err error, uri string, modern bool) error {
	failure, code := failureOf(err), mcp.INVALID_PARAMS
	switch {
	case failure.Denied:
		code = codeDenied
	case errors.As(err, new(notFound)) && !modern:
		code = mcp.RESOURCE_NOT_FOUND
	case errors.Is(err, errInternal) || isOutage(err):
		code = mcp.INTERNAL_ERROR
	}
	return server.NewHandlerError(rpcError{Code: code, Message: err.Error(), Data: errorData{failure, uri}})
}
