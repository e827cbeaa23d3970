package tools

import "mcpdesk/server/auth"

// toolTable lists every tool. A new tool is a new row.
func (s *Service) toolTable() []*tool {
	return []*tool{
		define(s.describeServer, about{
			name: "describe_server", title: "Describe the server", effect: reads,
			purpose: "Says what this server offers and what you may do with it.",
			when:    "Use it first, and whenever a call is refused or a tool seems to be missing.",
		}),
		define(s.createTicket, about{
			name: "create_ticket", title: "Create a ticket", scope: auth.Write, effect: adds, audited: true,
			purpose: "Opens a support ticket.",
			when:    "Use it when someone reports a new problem. Pass their requester_email, or a bot owns the ticket and they never see a reply.",
		}),
		define(s.addComment, about{
			name: "add_comment", title: "Comment on a ticket", scope: auth.Write, effect: adds, audited: true,
			purpose: "Adds a comment to a ticket's thread.",
			when:    "Use it to reply or to record progress. It never changes the status.",
		}),
		define(s.closeTicket, about{
			name: "close_ticket", title: "Close a ticket", scope: auth.Write, effect: settles, audited: true,
			purpose: "Marks a ticket as solved.",
			when:    "Use it once the problem is mended. Closing a solved ticket changes nothing.",
		}),
		define(s.getSchema, about{
			name: "get_schema", title: "Get a schema", scope: auth.Read, effect: reads,
			purpose: "Lists the schemas, or describes one.",
			when:    "Use it before run_query to learn fields and filters, or with a tool's name to see its input and output.",
		}),
		define(s.runQuery, about{
			name: "run_query", title: "Run a query", scope: auth.Read, effect: reads,
			purpose: "Reads tickets, customers, assets, and the server's own records.",
			when:    `Use it for every look-up, list and search. For one ticket with its thread, pass schema "tickets" and filter {"id": "TCK-1001"}.`,
		}),
		define(s.updateSettings, about{
			name: "update_settings", title: "Update the settings", scope: auth.Admin, effect: removes, audited: true,
			purpose: "Changes the auth mode, rate limit, tracing, events or tool gates, all or nothing.",
			when:    "Use it when an admin asks for such a change. Pass only what should change.",
		}),
		define(s.importSettings, about{
			name: "import_settings", title: "Import settings", scope: auth.Admin, effect: removes, audited: true,
			purpose: "Restores settings that run_query exported.",
			when:    "Use it to copy a set-up from another server, or to go back to a saved one. Users, keys and the broker stay as they are.",
		}),
		define(s.setMQTT, about{
			name: "set_mqtt", title: "Set the MQTT broker", scope: auth.Admin, effect: removes, audited: true, reachesOut: true, showsWhenBare: true,
			purpose: "Publishes announced events to an MQTT broker.",
			when:    "Use it to set, test or remove the broker. With no arguments it shows the present one.",
		}),
		define(s.createUser, about{
			name: "create_user", title: "Create a user", scope: auth.Admin, effect: settles, audited: true,
			purpose: "Adds a user who signs in with a password.",
			when:    "Use it for a person. For a program, use issue_api_key.",
		}),
		define(s.deleteUser, about{
			name: "delete_user", title: "Delete a user", scope: auth.Admin, effect: removes, audited: true,
			purpose: "Removes a user, at once and everywhere.",
			when:    "Use it when a login should stop working. Their tickets stay.",
		}),
		define(s.issueKey, about{
			name: "issue_api_key", title: "Issue an API key", scope: auth.Admin, effect: adds, audited: true,
			purpose: "Makes an API key, and shows it once.",
			when:    "Use it to let an editor or a program in, with the fewest scopes that it needs.",
		}),
		define(s.revokeKey, about{
			name: "revoke_api_key", title: "Revoke an API key", scope: auth.Admin, effect: removes, audited: true,
			purpose: "Ends an API key, at once and everywhere.",
			when:    "Use it when a key has leaked or is no longer needed. It cannot be undone.",
		}),
		define(s.generateTraffic, about{
			name: "generate_traffic", title: "Generate traffic", scope: auth.Read, locked: true, effect: reads,
			purpose: "Makes a mix of good, bad and denied queries, with progress.",
			when:    "Use it to fill the counters and the trace for a demo. It changes no ticket, and counts against your rate limit.",
		}),
		define(s.startTimer, about{
			name: "start_timer", title: "Start a timer", scope: auth.Read, effect: adds,
			purpose: "Starts a countdown, or a stopwatch.",
			when:    "Use it to time something across calls.",
		}),
		define(s.stopTimer, about{
			name: "stop_timer", title: "Stop a timer", scope: auth.Read, effect: settles,
			purpose: "Stops a timer or a watch, and gives its reading.",
			when:    "Use it to end one early, or to read a stopwatch's final time.",
		}),
		define(s.pushTimer, about{
			name: "push_timer", title: "Announce a timer", scope: auth.Read, effect: adds,
			purpose: "Makes a running timer announce its time at an interval.",
			when:    "Use it to see notifications arrive. It works even while timer events are off.",
		}),
		define(s.pushLog, about{
			name: "push_log", title: "Announce a log line", scope: auth.Write, effect: adds,
			purpose: "Announces a line of text to every listener.",
			when:    "Use it to tell other clients, or MQTT subscribers, that something happened.",
		}),
		define(s.watchSystem, about{
			name: "watch_system", title: "Watch the system", scope: auth.Read, effect: adds,
			purpose: "Announces CPU, memory and load at an interval, for a while.",
			when:    "Use it to follow the machine's load. For one reading, use run_query with schema system.",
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
