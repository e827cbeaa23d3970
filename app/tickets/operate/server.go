// Package operate is what an operator does to a ticket server. Like the server's own pages, it calls the tools.
package operate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"mcpdesk/app/checklist"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/ticketapi"
)

const callTimeout = 30 * time.Second

// Server is a ticket server, and how to call it.
type Server struct {
	// Name is its address, or words for a stdio child.
	Name string
	// URL is where its pages are. It is empty for a stdio child.
	URL string
	// Target holds the operator's credential.
	Target ticketapi.Target
	// MayWrite, if set, is asked before the first change.
	MayWrite func() error
}

// ErrNoHTTP is the answer to what cannot be done over stdio.
var ErrNoHTTP = errors.New("this needs a server that answers over HTTP: start the server, or give another's URL")

func (s *Server) confirmWrite() error {
	if s.MayWrite == nil {
		return nil
	}
	if err := s.MayWrite(); err != nil {
		return err
	}
	s.MayWrite = nil
	return nil
}

// withSession runs use in a session of its own.
func withSession(ctx context.Context, target ticketapi.Target, use func(context.Context, ticketapi.Session) error) error {
	return rewordAdvice(ticketapi.Talk(ctx, target, callTimeout, use))
}

var adviceForAModel = regexp.MustCompile(`(?i)\b(call|retry|pass)\b|[a-z]_[a-z]`)

// rewordAdvice replaces a next step that tells a model what to call.
func rewordAdvice(err error) error {
	refusal, ok := errors.AsType[*ticketapi.ToolError](err)
	if !ok || !adviceForAModel.MatchString(refusal.Next) {
		return err
	}
	switch refusal.Status {
	case http.StatusUnauthorized, http.StatusForbidden:
		refusal.Next = "Give an admin's key or login: in the window with Server…, or in a terminal with MCP_API_KEY or --user."
	case http.StatusServiceUnavailable:
		refusal.Next = "An admin can switch it on: `mcpdesk settings set toolGates." + refusal.Tool + "=on`."
	default:
		refusal.Next = ""
	}
	return err
}

// isDenial reports whether a status says that the credential is missing, wrong or too weak.
func isDenial(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

// noResult is for a tool whose result is not needed.
type noResult struct{}

func call[Result any](ctx context.Context, s *Server, tool string, arguments any) (result Result, err error) {
	err = withSession(ctx, s.Target, func(ctx context.Context, session ticketapi.Session) error {
		return session.Call(ctx, tool, arguments, &result)
	})
	return result, err
}

// change is call for a tool that writes.
func change[Result any](ctx context.Context, s *Server, tool string, arguments any) (result Result, err error) {
	if err := s.confirmWrite(); err != nil {
		return result, err
	}
	return call[Result](ctx, s, tool, arguments)
}

func list[Row any](ctx context.Context, s *Server, schema string, limit int) (rows []Row, err error) {
	err = withSession(ctx, s.Target, func(ctx context.Context, session ticketapi.Session) error {
		rows, err = ticketapi.Rows[Row](ctx, session, schema, nil, limit)
		return err
	})
	return rows, err
}

// singleRow reads a schema that has just one row.
func singleRow[Row any](ctx context.Context, s *Server, schema string) (row Row, _ error) {
	rows, err := list[Row](ctx, s, schema, 1)
	if len(rows) > 0 {
		return rows[0], nil
	}
	if err != nil {
		return row, err
	}
	return row, fmt.Errorf("%s gave no %s: check that it is a ticket server", s.Name, schema)
}

// Describe says who the server takes the operator for.
func (s *Server) Describe(ctx context.Context) (identity ticketapi.Identity, err error) {
	err = withSession(ctx, s.Target, func(ctx context.Context, session ticketapi.Session) error {
		identity, err = session.Describe(ctx)
		return err
	})
	return identity, err
}

// Tools lists the server's tools.
func (s *Server) Tools(ctx context.Context) (tools []client.Tool, err error) {
	err = withSession(ctx, s.Target, func(ctx context.Context, session ticketapi.Session) error {
		tools, err = session.Tools(ctx)
		return err
	})
	return tools, err
}

func lastStep(report *checklist.Report) *checklist.Step { return &report.Steps[len(report.Steps)-1] }

// randomSuffix keeps the name of something temporary from clashing with another.
func randomSuffix(length int) string { return strings.ToLower(rand.Text()[:length]) }
