package tools

import (
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/desk"
)

// prompt is a row of the table of prompts.
type prompt struct {
	name, description, text string
	// withTicket is the text when the optional ticket_id is given. The id replaces {id}.
	withTicket string
}

const ticketArgument = "ticket_id"

var prompts = []prompt{{
	name:        "search-open-tickets",
	description: "List the open tickets and their owners.",
	text: `Call run_query with schema "tickets" and filter {"status": "open"}, ` +
		"and follow next_cursor to the end. List each ticket's id, subject and requester_email.",
}, {
	name:        "attribution-scar",
	description: "See how a call that succeeds can still be wrong.",
	text: "Call create_ticket with a subject and a body, and no requester_email. " +
		"Then tell me who owns the ticket, quote the warning, and explain who would receive a reply.",
}, {
	name:        "schema-discovery",
	description: "Learn what can be queried, instead of guessing.",
	text: "Call get_schema with no name, and choose a schema of the kind query. " +
		"Call get_schema with its name, then run_query with one of its filters. Say what each step told you.",
}, {
	name:        "close-ticket-flow",
	description: "Read a ticket, comment on it and close it.",
	text:        "Find an open ticket with run_query, and ask me whether to close it. If I agree, " + closingSteps,
	withTicket:  `Close the ticket {id}: ` + closingSteps,
}, {
	name:        "diagnose-server",
	description: "Find out why tools are missing or calls are denied.",
	text: "Call describe_server. Compare server.tool_count with the number of this server's tools that you can see. " +
		"Report the auth mode, who I am, any problem with my credential, and each tool that is switched off or needs a scope that I lack.",
}}

const closingSteps = "read its thread with run_query and the id filter, say what was done with add_comment, " +
	"and call close_ticket with a resolution. Report its status and resolved_at."

func mountPrompts(mcpServer *server.MCPServer, middleware *Middleware) {
	for _, p := range prompts {
		mcpServer.AddPrompt(p.listing(), func(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			op := operation{name: string(mcp.MethodPromptsGet), rule: readRule("A prompt"), unmetered: true}
			text, err := handle(ctx, middleware, op, func(context.Context) (string, error) {
				return p.fill(request.Params.Arguments[ticketArgument])
			})
			if err != nil {
				return nil, protocolError(err)
			}
			message := mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text))
			return mcp.NewGetPromptResult(p.description, []mcp.PromptMessage{message}), nil
		})
	}
}

func (p prompt) listing() mcp.Prompt {
	listing := mcp.Prompt{Name: p.name, Description: p.description}
	if p.withTicket != "" {
		listing.Arguments = []mcp.PromptArgument{{Name: ticketArgument, Description: "such as TCK-1001; leave it out to choose one"}}
	}
	return listing
}

// fill takes nothing but a ticket's number from the caller, so no other text can become an instruction.
func (p prompt) fill(id string) (string, error) {
	if p.withTicket == "" || strings.TrimSpace(id) == "" {
		return p.text, nil
	}
	number, ok := desk.TicketNumber(id)
	if !ok {
		return "", desk.Refuse("Give one such as TCK-1001, or none.", "%s is not a ticket's id.", desk.Quote(id))
	}
	return strings.ReplaceAll(p.withTicket, "{id}", desk.TicketID(number)), nil
}

func promptNames() (names []string) {
	for _, p := range prompts {
		names = append(names, p.name)
	}
	return names
}
