package tools

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"mcpdesk/server/desk"
)

// queryTable lists every schema that run_query reads. A new schema is a new row.
func (s *Service) queryTable() []*query {
	return []*query{
		defineQuery[desk.Ticket](query{
			name:        "tickets",
			description: "Support tickets, newest first. body, comments and resolved_at come only with the id filter.",
			hint:        `These are all the matching tickets. Filter by {"id": …} to read one's thread; add_comment and close_ticket act on it.`,
		}, s.fetchTickets),
		listQuery(query{
			name: "customers", description: "The people who own tickets. phone reads REDACTED without the pii scope.",
		}, s.listCustomers),
		listQuery(query{name: "assets", description: "The machines that the desk looks after."}, s.desk.Assets),
	}
}

func (s *Service) fetchTickets(ctx context.Context, filter desk.TicketFilter, page page) (rows, error) {
	byID := strings.TrimSpace(filter.ID) != ""
	for _, field := range page.fields {
		if !byID && !slices.Contains(fieldNames(reflect.TypeFor[desk.Summary]()), field) {
			return rows{}, desk.Refuse(`Add filter {"id": …}, or leave that field out.`, "The field %s comes only with the id filter.", field)
		}
	}
	found, err := s.desk.Find(ctx, filter, page.after, page.limit+1)
	if err != nil {
		return rows{}, err
	}
	if byID && len(found) == 1 {
		ticket, err := s.desk.Ticket(ctx, filter.ID)
		return rows{items: []any{ticket}}, err
	}
	return pageOf(found, page.limit, func(last desk.Summary) int64 {
		number, _ := desk.TicketNumber(last.ID)
		return number
	}), nil
}

func (s *Service) listCustomers(ctx context.Context, filter desk.CustomerFilter) ([]desk.Customer, error) {
	return s.desk.Customers(ctx, filter, false)
}
