package store

import (
	"context"
	"database/sql"
	_ "embed" // for the index
	"slices"
	"strconv"
	"strings"

	"mcpdesk/server/desk"
)

//go:embed search_index.sql
var searchIndex string

// addSearchIndex is no migration: its triggers work for an earlier release too, whose processes may go on writing.
func (s *Store) addSearchIndex(ctx context.Context) error {
	if s.dialect != sqliteDialect {
		return nil
	}
	if indexed, err := scalar[bool](ctx, s.pool, "SELECT count(*) FROM sqlite_schema WHERE name = 'ticket_trigrams'"); indexed || err != nil {
		return err
	}
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error { return exec(ctx, tx, searchIndex) })
}

var asLiteral = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// Tickets returns the tickets that match, newest first.
func (s *Store) Tickets(ctx context.Context, search desk.Search) ([]desk.Summary, error) {
	conditions, args := []string{"TRUE"}, []any{search.Limit}
	where := func(applies bool, condition string, value any) {
		if applies {
			args = append(args, value)
			conditions = append(conditions, strings.Replace(condition, "?", "$"+strconv.Itoa(len(args)), 1))
		}
	}
	from, position := "tickets", "number"
	// The index only narrows the search, and LIKE has the last word. An id or an owner narrows it better.
	if wanted := trigramsOf(search.Text); wanted != "" && s.dialect == sqliteDialect && search.Number == 0 && search.Requester == "" {
		from, position = "ticket_trigrams CROSS JOIN tickets ON number = ticket_trigrams.rowid", "ticket_trigrams.rowid"
		where(true, "ticket_trigrams MATCH ?", wanted)
	}
	where(search.Number != 0, "number = ?", search.Number)
	where(search.Before != 0, position+" < ?", search.Before)
	where(search.IDPrefix != "", "CAST(number AS TEXT) LIKE ?", search.IDPrefix+"%")
	where(search.Status != "", "status = ?", search.Status)
	where(search.Requester != "", "requester = ?", search.Requester)
	where(search.InRequester != "", `requester LIKE ? ESCAPE '\'`, "%"+asLiteral.Replace(search.InRequester)+"%")
	where(search.Attribution != "", "attribution = ?", search.Attribution)
	where(search.Text != "", `tickets.folded LIKE ? ESCAPE '\'`, "%"+asLiteral.Replace(search.Text)+"%") // a fifth quicker than instr
	return collect(ctx, s.pool, scanSummary,
		"SELECT "+summaryColumns+" FROM "+from+" WHERE "+strings.Join(conditions, " AND ")+" ORDER BY "+position+" DESC LIMIT $1", args...)
}

// trigramsOf is an FTS5 query for the tickets that may hold a text. It is empty for one of under three characters.
func trigramsOf(text string) string {
	const most = 24 // each is a look-up, so those of a long text are spread over it
	var quoted []string
	characters := []rune(text)
	for at := 0; at+3 <= len(characters); at += 1 + len(characters)/most {
		quoted = append(quoted, `"`+strings.ReplaceAll(string(characters[at:at+3]), `"`, `""`)+`"`)
	}
	slices.Sort(quoted)
	return strings.Join(slices.Compact(quoted), " ")
}
