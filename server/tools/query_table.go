package tools

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/journal"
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
		listQuery(query{name: "timers", description: "Timers and watches of the last day, newest first, as they read now."}, s.listTimers),
		listQuery(query{name: "system", description: "One row: the server's version and uptime, and its machine's load."}, s.listSystem),
		listQuery(query{
			name: "settings", description: "One row: the settings, without secrets.",
			hint: "Keep this row to restore it later with import_settings.",
		}, listSettings),
		defineQuery[events.Event](query{name: "events", description: "What was announced, newest first. Events are off until an admin switches them on."}, s.fetchEvents),
		listQuery(query{name: "users", description: "Who may sign in with a password.", adminOnly: true}, s.listUsers),
		listQuery(query{name: "api_keys", description: "The API keys, without their secrets.", adminOnly: true}, s.listKeys),
		s.bookQuery(journal.Audit, "Who changed tickets, settings or accounts, newest first."),
		s.bookQuery(journal.Trace, "Every call, newest first, while the audit setting is on."),
		s.bookQuery(journal.Errors, "Calls that failed or were denied, newest first."),
		listQuery(query{name: "counters", description: "Calls, failures and denials for each tool.", adminOnly: true}, s.listCounters),
		listQuery(query{name: "clients", description: "The MCP clients that have listed or called tools.", adminOnly: true}, s.listClients),
		listQuery(query{name: "demo", description: "One row while MCP Desk's demo set-up is applied: what it found and made.", adminOnly: true}, listDemo),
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
		return rows{items: []anyRow{ticket}}, err
	}
	return pageOf(found, page.limit, desk.Summary.Number), nil
}

func (s *Service) listCustomers(ctx context.Context, filter desk.CustomerFilter) ([]desk.Customer, error) {
	return s.desk.Customers(ctx, filter, accessOf(ctx).caller.Holds(auth.PII))
}

// checkChoice refuses a filter's value that no row can have. A blank one matches every row.
func checkChoice(name, value string, choices ...string) (err error) {
	if strings.TrimSpace(value) != "" {
		_, err = desk.OneOf(name, value, choices)
	}
	return err
}
