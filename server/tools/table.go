package tools

// toolTable lists every tool. A new tool is a new row.
func (s *Service) toolTable() []*tool {
	return []*tool{
		define(s.describeServer, about{
			name: "describe_server", title: "Describe the server", effect: reads,
			purpose: "Says what this server offers and what you may do with it.",
			when:    "Use it first, and whenever a call is refused or a tool seems to be missing.",
		}),
		define(s.createTicket, about{
			name: "create_ticket", title: "Create a ticket", scope: "write", effect: adds,
			purpose: "Opens a support ticket.",
			when:    "Use it when someone reports a new problem. Pass their requester_email, or a bot owns the ticket and they never see a reply.",
		}),
		define(s.addComment, about{
			name: "add_comment", title: "Comment on a ticket", scope: "write", effect: adds,
			purpose: "Adds a comment to a ticket's thread.",
			when:    "Use it to reply or to record progress. It never changes the status.",
		}),
		define(s.closeTicket, about{
			name: "close_ticket", title: "Close a ticket", scope: "write", effect: settles,
			purpose: "Marks a ticket as solved.",
			when:    "Use it once the problem is mended. Closing a solved ticket changes nothing.",
		}),
		define(s.getSchema, about{
			name: "get_schema", title: "Get a schema", scope: "read", effect: reads,
			purpose: "Lists the schemas, or describes one.",
			when:    "Use it before run_query to learn fields and filters, or with a tool's name to see its input and output.",
		}),
		define(s.runQuery, about{
			name: "run_query", title: "Run a query", scope: "read", effect: reads,
			purpose: "Reads tickets, customers or assets.",
			when:    `Use it for every look-up, list and search. For one ticket with its thread, pass schema "tickets" and filter {"id": "TCK-1001"}.`,
		}),
	}
}

// retired maps the tools of earlier servers to what replaced them.
var retired = map[string]string{
	"search_tickets":  `run_query with schema "tickets" and a filter such as {"query": "text"}`,
	"get_ticket":      `run_query with schema "tickets" and filter {"id": "TCK-1001"}`,
	"list_schemas":    "get_schema with no name",
	"lookup_customer": `run_query with schema "customers" and filter {"email": "ada@example.com"}`,
}
