package tools

import (
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/journal"
)

// queryTable lists every schema that run_query reads. A new schema is a new row.
func queryTable(h handlers) []*query {
	return []*query{
		defineQuery[desk.Ticket](query{
			name:        "tickets",
			description: "Support tickets, newest first. body, comments and resolved_at come only with the id filter.",
			hint:        `These are all the matching tickets. Filter by {"id": …} to read one's thread; add_comment and close_ticket act on it.`,
		}, h.tickets.fetchTickets),
		listQuery(query{
			name:        "customers",
			description: "The people who own tickets. phone reads REDACTED without the pii scope.",
		}, h.tickets.listCustomers),
		listQuery(query{
			name:        "assets",
			description: "The machines that the desk looks after.",
		}, h.tickets.listAssets),
		listQuery(query{
			name:        "timers",
			description: "Timers and watches of the last day, newest first, as they read now.",
		}, h.timers.listTimers),
		listQuery(query{
			name:        "system",
			description: "One row: the server's version and uptime, and its machine's load.",
		}, h.system.listSystem),
		listQuery(query{
			name:        "settings",
			description: "One row: the settings, without secrets.",
			hint:        "Keep this row to restore it later with import_settings.",
		}, listSettings),
		defineQuery[events.Event](query{
			name:        "events",
			description: "What was announced, newest first. Events are off until an admin switches them on.",
		}, h.records.fetchEvents),
		listQuery(query{
			name:        "users",
			description: "Who may sign in with a password.",
			adminOnly:   true,
		}, h.accounts.listUsers),
		listQuery(query{
			name:        "api_keys",
			description: "The API keys, without their secrets.",
			adminOnly:   true,
		}, h.accounts.listKeys),
		h.records.bookQuery(journal.Audit, "Who changed tickets, settings or accounts, newest first."),
		h.records.bookQuery(journal.Trace, "Every call, newest first, while the audit setting is on."),
		h.records.bookQuery(journal.Errors, "Calls that failed or were denied, newest first."),
		listQuery(query{
			name:        "counters",
			description: "Calls, failures and denials for each tool.",
			adminOnly:   true,
		}, h.records.listCounters),
		listQuery(query{
			name:        "clients",
			description: "The MCP clients that have listed or called tools.",
			adminOnly:   true,
		}, h.records.listClients),
		listQuery(query{
			name:        "demo",
			description: "One row while MCP Desk's demo set-up is applied: what it found and made.",
			adminOnly:   true,
		}, listDemo),
	}
}
