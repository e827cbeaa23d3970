package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
)

const (
	defaultRows = 10
	maxRows     = 50
)

// queryHandler answers run_query.
type queryHandler struct {
	registry *registry
	gate     *auth.Gate
}

// query is a row of the table of schemas that run_query reads.
type query struct {
	name, description string
	filter, row       reflect.Type
	adminOnly         bool
	hint              string // the next step after a last page
	fetch             func(ctx context.Context, filter object, page page) (rows, error)
}

// page is the part of a listing that a caller wants.
type page struct {
	after  int64 // the position that the last page ended at; 0 to start
	limit  int
	fields []string
}

// rows is one page. A next of 0 means that it is the last.
type rows struct {
	items []anyRow
	next  int64
}

// defineQuery makes a row from a typed fetch. Row gives the fields that a caller may ask for.
func defineQuery[Row, Filter any](row query, fetch func(context.Context, Filter, page) (rows, error)) *query {
	row.filter, row.row = reflect.TypeFor[Filter](), reflect.TypeFor[Row]()
	row.fetch = func(ctx context.Context, encoded object, page page) (rows, error) {
		var filter Filter
		if err := decodeStrictly("filter", encoded, &filter); err != nil {
			return rows{}, err
		}
		return fetch(ctx, filter, page)
	}
	return &row
}

// listQuery makes a row for a list that is small enough to fetch whole.
func listQuery[Row, Filter any](row query, list func(context.Context, Filter) ([]Row, error)) *query {
	return defineQuery[Row](row, func(ctx context.Context, filter Filter, page page) (rows, error) {
		all, err := list(ctx, filter)
		rest := all[min(page.after, int64(len(all))):]
		return pageOf(rest, page.limit, func(Row) int64 { return page.after + int64(page.limit) }), err
	})
}

// pageOf takes the first limit of found. If there are more, the next page starts after the last one's position.
func pageOf[Row any](found []Row, limit int, position func(Row) int64) rows {
	var result rows
	if len(found) > limit {
		found = found[:limit]
		result.next = position(found[limit-1])
	}
	result.items = make([]anyRow, len(found))
	for i := range found {
		result.items[i] = &found[i]
	}
	return result
}

type runQueryArgs struct {
	Schema string   `json:"schema" jsonschema:"what to read, such as tickets, customers or assets; get_schema lists them all"`
	Filter object   `json:"filter,omitempty" jsonschema:"values to match, such as {\"status\": \"open\"}; get_schema lists each schema's filters"`
	Fields []string `json:"fields,omitempty" jsonschema:"only these fields of each row"`
	Limit  *int     `json:"limit,omitempty" jsonschema:"rows in a page: 10 by default, at most 50"`
	Cursor string   `json:"cursor,omitempty" jsonschema:"the next_cursor of the page before"`
}

type runQueryResult struct {
	outcome
	Schema     string   `json:"schema"`
	Count      int      `json:"count" jsonschema:"the number of rows in this page"`
	Rows       []anyRow `json:"rows"`
	NextCursor string   `json:"next_cursor,omitempty" jsonschema:"present when there are more rows"`
}

func (h queryHandler) runQuery(ctx context.Context, args runQueryArgs) (runQueryResult, error) {
	q, err := desk.LookUp("schema", args.Schema, h.registry.queries, func(q *query) string { return q.name })
	if err != nil {
		return runQueryResult{}, err
	}
	if q.adminOnly {
		if err := h.gate.Check(accessOf(ctx).caller, adminRule("The schema "+q.name)); err != nil {
			return runQueryResult{}, err
		}
	}
	wanted, err := q.page(args)
	if err != nil {
		return runQueryResult{}, err
	}
	found, err := q.fetch(ctx, args.Filter, wanted)
	if err != nil {
		return runQueryResult{}, err
	}
	return q.result(found, wanted.fields)
}

// result keeps the wanted fields of each row, and says what to do next.
func (q *query) result(found rows, fields []string) (runQueryResult, error) {
	result := runQueryResult{Schema: q.name, Count: len(found.items), Rows: []anyRow{}}
	for _, item := range found.items {
		row, err := project(item, fields)
		if err != nil {
			return runQueryResult{}, err
		}
		result.Rows = append(result.Rows, row)
	}
	next := cmp.Or(q.hint, "These are all the matching rows.")
	switch {
	case found.next != 0:
		result.NextCursor = strconv.FormatInt(found.next, 10)
		next = "There are more rows. To read them, repeat this call with cursor set to next_cursor."
	case result.Count == 0:
		next = "Nothing matches. Do not retry the same query: widen the filter, or tell the user."
	}
	result.outcome = succeeded(next)
	return result, nil
}

// page checks the limit, the cursor and the fields of a call.
func (q *query) page(args runQueryArgs) (page, error) {
	limit := valueOr(args.Limit, defaultRows)
	if limit < 1 || limit > maxRows {
		return page{}, desk.Refuse("Call again within the limit, and follow next_cursor for more.", "limit must be from 1 to %d.", maxRows)
	}
	after, err := parseCursor(args.Cursor)
	if err != nil {
		return page{}, err
	}
	fields, err := q.parseFields(args.Fields)
	if err != nil {
		return page{}, err
	}
	return page{after: after, limit: limit, fields: fields}, nil
}

func parseCursor(cursor string) (int64, error) {
	if cursor == "" {
		return 0, nil
	}
	after, err := strconv.ParseInt(cursor, 10, 64)
	if err != nil || after < 1 {
		return 0, desk.Refuse("Pass the next_cursor of the page before, or no cursor.", "%s is not a cursor from this server.", desk.Quote(cursor))
	}
	return after, nil
}

// parseFields checks the names of a row's fields, and drops repeats.
func (q *query) parseFields(names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	valid := fieldNames(q.row)
	var fields []string
	for _, name := range names {
		field, err := desk.OneOf("field", name, valid)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(fields, field) {
			fields = append(fields, field)
		}
	}
	return fields, nil
}

// project keeps the given fields of a row, or all of them if none is given.
func project(row anyRow, fields []string) (anyRow, error) {
	if len(fields) == 0 {
		return row, nil
	}
	var all map[string]json.RawMessage
	if err := json.Unmarshal(mustJSON(row), &all); err != nil {
		return nil, err
	}
	kept := make(map[string]json.RawMessage, len(fields))
	for _, field := range fields {
		kept[field] = all[field]
	}
	return kept, nil
}

// checkChoice refuses a filter's value that no row can have. A blank one matches every row.
func checkChoice(name, value string, choices ...string) error {
	if strings.TrimSpace(value) == "" {
		return nil
	}
	_, err := desk.OneOf(name, value, choices)
	return err
}
