package assets

// Prompt is text to paste into any chat that has the ticket server's tools.
type Prompt struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Teaches string   `json:"teaches,omitempty"`
	Tools   []string `json:"tools,omitempty"`
	Text    string   `json:"text"`
}

const usePrefix = "Use the " + ServerName + " MCP server. "

// Prompts lists the canned prompts. None holds an ampersand, at which one editor's link is said to stop.
func Prompts() []Prompt {
	return []Prompt{{
		ID:      "1",
		Title:   "Discover the server",
		Teaches: "One call tells a model what it may do.",
		Tools:   []string{"describe_server"},
		Text: usePrefix + "Call describe_server, then tell me the auth mode, my scopes, my rate budget, " +
			"and which tools need a credential right now.",
	}, {
		ID:      "2",
		Title:   "Find open tickets",
		Teaches: "One query tool with a filter replaces many search tools.",
		Tools:   []string{"run_query"},
		Text: usePrefix + `Call run_query with schema "tickets" and filter {"status": "open"}. ` +
			"List each ticket's id, subject and owner (requester_email).",
	}, {
		ID:      "3",
		Title:   "Create a ticket with no requester",
		Teaches: "A call can succeed and still be wrong: a bot ends up as the owner.",
		Tools:   []string{"create_ticket"},
		Text: usePrefix + `Call create_ticket with the subject "Printer is offline" and a one-line body. ` +
			"Leave requester_email out on purpose. " +
			"Then tell me who owns the ticket, quote the warning, and say who would receive a reply.",
	}, {
		ID:      "4",
		Title:   "Create a ticket for Ada",
		Teaches: "With a requester, the ticket belongs to a person and can be found again.",
		Tools:   []string{"create_ticket", "run_query"},
		Text: usePrefix + `Call create_ticket with the subject "Cannot sign in", a one-line body, ` +
			`and requester_email "ada@example.com". ` +
			`Then call run_query with schema "tickets" and filter {"requester_email": "ada@example.com"}, ` +
			"and list her tickets.",
	}, {
		ID:      "5",
		Title:   "Comment on an open ticket",
		Teaches: "A model reads first, and writes with the id that it found.",
		Tools:   []string{"run_query", "add_comment"},
		Text: usePrefix + "Find an open ticket with run_query. " +
			`Call add_comment on it with author "support@example.com" and a short, helpful reply. ` +
			"Show me the thread afterwards.",
	}, {
		ID:      "6",
		Title:   "Close a ticket with a note",
		Teaches: "A write reports its effect, so nothing has to be assumed.",
		Tools:   []string{"run_query", "close_ticket"},
		Text: usePrefix + "Pick an open ticket with run_query. Call close_ticket on it with a one-line resolution. " +
			"Report the status and resolved_at from the result.",
	}, {
		ID:      "7",
		Title:   "Discover the schemas, then query",
		Teaches: "Schema discovery lets one query tool serve every kind of data.",
		Tools:   []string{"get_schema", "run_query"},
		Text: usePrefix + "Call get_schema with no name to list the schemas. " +
			`Call it again with name "tickets" to read the fields and filters. ` +
			"Using only what you learnt there, call run_query for the open tickets.",
	}, {
		ID:      "8",
		Title:   "Look up a customer's phone",
		Teaches: "The server decides who sees personal data, not the model.",
		Tools:   []string{"run_query"},
		Text: usePrefix + `Call run_query with schema "customers" and filter {"email": "ada@example.com"}. ` +
			"Tell me whether her phone number shows, and explain why or why not.",
	}, {
		ID:      "9",
		Title:   "Report on access",
		Teaches: "Auth can be inspected before a call is refused.",
		Tools:   []string{"describe_server"},
		Text: usePrefix + "Call describe_server. " +
			"Report the auth mode, every tool that is locked or switched off, " +
			"and the scope that each tool that writes requires.",
	}, {
		ID:      "10",
		Title:   "Count the tools",
		Teaches: "An editor can connect and silently offer fewer tools, or none.",
		Tools:   []string{"describe_server"},
		Text: usePrefix + "First list the tools of that server that you can see. " +
			"Then call describe_server and compare your list with its tool_count. " +
			"Name any that are missing and explain what could cause the gap. " +
			"If you cannot call describe_server at all, say so plainly.",
	}, {
		ID:      "11",
		Title:   "Read a result's shape",
		Teaches: "A structured result explains itself, next step included.",
		Tools:   []string{"run_query"},
		Text: usePrefix + `Call run_query once, with schema "tickets". ` +
			"From that result alone, list its top-level fields, list the fields of one ticket, " +
			`and quote its "next" word for word.`,
	}, {
		ID:      "12",
		Title:   "Check a result against its schema",
		Teaches: "An output schema is a contract that a client can check.",
		Tools:   []string{"get_schema", "run_query"},
		Text: usePrefix + `Call get_schema with name "run_query" and read its outputSchema. ` +
			`Then call run_query with schema "tickets", and check the result against that schema field by field.`,
	}, {
		ID:      "13",
		Title:   "Read resources",
		Teaches: "Resources offer the same data, but not every editor offers resources.",
		Tools:   []string{"run_query"},
		Text: usePrefix + "Read the resources tickets://open and ticket://TCK-1001, and summarise both. " +
			"If you cannot read resources here, say so, and get the same data with run_query instead.",
	}}
}
