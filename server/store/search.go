package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/server/desk"
)

var likeEscaper = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// containing is the LIKE pattern for any value that holds text.
func containing(text string) string { return "%" + likeEscaper.Replace(text) + "%" }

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
	// The index only narrows the search, and LIKE decides what matches. An id or an owner narrows it better.
	trigrams := trigramsOf(search.Text)
	if trigrams != "" && s.dialect == sqliteDialect && search.Number == 0 && search.Requester == "" {
		from, position = "ticket_trigrams CROSS JOIN tickets ON number = ticket_trigrams.rowid", "ticket_trigrams.rowid"
		where(true, "ticket_trigrams MATCH ?", trigrams)
	}
	where(search.Number != 0, "number = ?", search.Number)
	where(search.Before != 0, position+" < ?", search.Before)
	where(search.IDPrefix != "", "CAST(number AS TEXT) LIKE ?", search.IDPrefix+"%")
	where(search.Status != "", "status = ?", search.Status)
	where(search.Requester != "", "requester = ?", search.Requester)
	where(search.InRequester != "", `requester LIKE ? ESCAPE '\'`, containing(search.InRequester))
	where(search.Attribution != "", "attribution = ?", search.Attribution)
	where(search.Text != "", `tickets.folded LIKE ? ESCAPE '\'`, containing(search.Text)) // LIKE is a fifth quicker than instr
	query := fmt.Sprintf("SELECT %s FROM %s WHERE %s ORDER BY %s DESC LIMIT $1",
		summaryColumns, from, strings.Join(conditions, " AND "), position)
	return collect(ctx, s.pool, scanSummary, query, args...)
}

// trigramsOf is an FTS5 query for the tickets that may hold a text. It is empty for one of under three characters.
func trigramsOf(text string) string {
	const most = 24 // each is a look-up, so those of a long text are spread over it
	var quoted []string
	characters := []rune(text)
	step := 1 + len(characters)/most
	for at := 0; at+3 <= len(characters); at += step {
		trigram := string(characters[at : at+3])
		quoted = append(quoted, `"`+strings.ReplaceAll(trigram, `"`, `""`)+`"`)
	}
	slices.Sort(quoted)
	return strings.Join(slices.Compact(quoted), " ")
}
