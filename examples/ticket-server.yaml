# The ticket server's suite. Run all of it with `mcpdesk test examples/ticket-server.yaml`,
# or tick its steps in a "Test run" issue.
name: Ticket server
server:
  command: ${MCPDESK:-mcpdesk}
  args: [serve, --stdio]
  env: # the admin's login, which the log steps need
    MCP_USERNAME: ${DESK_ADMIN:-demo}
    MCP_PASSWORD: ${DESK_ADMIN_PASSWORD:-demo}
timeout: 10s

steps:
  # Set-up
  - name: check-version
    tool: describe_server
    expect:
      - {path: json.server.name, equals: mcp-ticket-demo}
      - {path: json.server.version, matches: '^${DESK_VERSION:-}(\d|\.|-|$)'}
    capture: {version: json.server.version}
    says: It runs version ${version}.

  - name: check-schemas
    tool: get_schema
    arguments: {name: tickets}
    expect:
      - {contains: requester_email}

  # Tests
  - name: ping
    ping: true

  - name: ping-store
    tool: run_query
    arguments: {schema: tickets, limit: 1}
    expect:
      - {path: "json.rows[0].id", matches: ^TCK-\d+$}

  - name: create-ticket
    tool: create_ticket
    arguments: {subject: Made by the example suite, body: It is closed again at the end., requester_email: ada@example.com}
    expect:
      - {path: json.ticket, contains: {status: open, requester_email: ada@example.com}}
    capture: {ticket: json.ticket.id}
    says: Created ${ticket}.

  - name: read-ticket
    resource: ticket://${ticket}
    expect:
      - {contains: Made by the example suite}

  - name: comment-on-ticket
    tool: add_comment
    arguments: {ticket_id: "${ticket}", body: Looking into it.}
    expect:
      - {path: "json.ticket.comments[-1].body", equals: Looking into it.}

  - name: close-ticket
    tool: close_ticket
    arguments: {ticket_id: "${ticket}", resolution: Done.}
    expect:
      - {path: json.ticket.status, equals: solved}

  - name: refuse-unknown-ticket
    tool: close_ticket
    arguments: {ticket_id: TCK-0}
    error: TCK-0

  # Logs
  - name: snapshot
    tool: run_query
    arguments: {schema: tickets, limit: 50}
    capture: {tickets: json.rows.length}
    says: The log holds the newest ${tickets} tickets.

  - name: error-summary
    tool: run_query
    arguments: {schema: errors, limit: 50}
    capture: {errors: json.rows.length}
    says: "Failed or denied calls on record: ${errors}."

cleanup:
  - name: leave-no-open-ticket
    tool: close_ticket
    arguments: {ticket_id: "${ticket}"}
