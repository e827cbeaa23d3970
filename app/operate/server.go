// Package operate is what an operator does to a ticket server. Like the server's own pages, it calls the tools.
package operate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"mcpdesk/diagnose/probe"
)

const callTimeout = 30 * time.Second

// Server is a ticket server, and how to call it.
type Server struct {
	// Name is its address, or words for a stdio child.
	Name string
	// URL is where its pages are. It is empty for a stdio child.
	URL string
	// Target holds the operator's credential.
	Target probe.Target
	// MayWrite, if set, is asked before the first change.
	MayWrite func() error
}

// ErrNoHTTP is the answer to what cannot be done over stdio.
var ErrNoHTTP = errors.New("this needs a server that answers over HTTP: start the server, or give another's URL")

func (s *Server) agreeToWrite() error {
	if s.MayWrite != nil {
		if err := s.MayWrite(); err != nil {
			return err
		}
		s.MayWrite = nil
	}
	return nil
}

// talk runs use in a session of its own.
func talk(ctx context.Context, target probe.Target, use func(context.Context, *probe.Session) error) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	session, err := probe.Connect(ctx, target)
	if err != nil {
		return err
	}
	defer session.Close()
	return forPeople(use(ctx, session))
}

var forAModel = regexp.MustCompile(`(?i)\b(call|retry|pass)\b|[a-z]_[a-z]`)

// forPeople replaces a next step that tells a model what to call.
func forPeople(err error) error {
	if refusal, ok := errors.AsType[*probe.ToolError](err); ok && forAModel.MatchString(refusal.Next) {
		const signIn = "Give an admin's key or login: in the window with Server…, or in a terminal with MCP_API_KEY or --user."
		refusal.Next = map[int]string{
			http.StatusUnauthorized: signIn, http.StatusForbidden: signIn,
			http.StatusServiceUnavailable: "An admin can switch it on: `mcpdesk settings set toolGates." + refusal.Tool + "=on`.",
		}[refusal.Status]
	}
	return err
}

func call[Result any](ctx context.Context, s *Server, tool string, arguments any) (result Result, err error) {
	err = talk(ctx, s.Target, func(ctx context.Context, session *probe.Session) error {
		return session.Call(ctx, tool, arguments, &result)
	})
	return result, err
}

// change is call for a tool that writes.
func change[Result any](ctx context.Context, s *Server, tool string, arguments any) (result Result, err error) {
	if err := s.agreeToWrite(); err != nil {
		return result, err
	}
	return call[Result](ctx, s, tool, arguments)
}

type query struct {
	Schema string `json:"schema"`
	Filter any    `json:"filter,omitempty"`
	Limit  int    `json:"limit"`
	Cursor string `json:"cursor,omitempty"`
}

// rowsOf reads a query's pages, until it has most rows.
func rowsOf[Row any](ctx context.Context, session *probe.Session, schema string, filter any, most int) ([]Row, error) {
	rows, ask := []Row{}, query{Schema: schema, Filter: filter, Limit: min(most, probe.PageSize)}
	for range most/probe.PageSize + 1 {
		var page struct {
			Rows []Row  `json:"rows"`
			Next string `json:"next_cursor"`
		}
		if err := session.Call(ctx, "run_query", ask, &page); err != nil {
			return nil, err
		}
		if rows, ask.Cursor = append(rows, page.Rows...), page.Next; page.Next == "" || len(rows) >= most {
			break
		}
	}
	return rows, nil
}

func list[Row any](ctx context.Context, s *Server, schema string, most int) (rows []Row, err error) {
	err = talk(ctx, s.Target, func(ctx context.Context, session *probe.Session) error {
		rows, err = rowsOf[Row](ctx, session, schema, nil, most)
		return err
	})
	return rows, err
}

func only[Row any](ctx context.Context, s *Server, schema string) (row Row, _ error) {
	rows, err := list[Row](ctx, s, schema, 1)
	if len(rows) == 0 {
		return row, cmp.Or(err, fmt.Errorf("%s gave no %s: check that it is a ticket server", s.Name, schema))
	}
	return rows[0], nil
}

// Describe says who the server takes the operator for.
func (s *Server) Describe(ctx context.Context) (identity probe.Identity, err error) {
	err = talk(ctx, s.Target, func(ctx context.Context, session *probe.Session) error {
		identity, err = session.Describe(ctx)
		return err
	})
	return identity, err
}

// Tools lists the server's tools.
func (s *Server) Tools(ctx context.Context) (tools []probe.Listing, err error) {
	err = talk(ctx, s.Target, func(ctx context.Context, session *probe.Session) error {
		tools, err = session.Listings(ctx)
		return err
	})
	return tools, err
}
