name: CRUD test
steps:
  - name: create
    tool: create_ticket
    arguments: {subject: "${subject}", body: "${body}", requester_email: "${requester}"}
    expect:
      - {path: json, contains: {ok: true, ticket: {status: open}}}
      - {path: json.ticket.id, matches: ^TCK-}
    capture: {id: json.ticket.id, owner: json.ticket.requester_email, warning: "json.warning?"}
    says: Created ${id} for ${owner}. ${warning:-}

  - name: get
    tool: run_query
    arguments: {schema: tickets, filter: {id: "${id}"}}
    expect:
      - {path: json, contains: {ok: true, rows: [{id: "${id}", subject: "${subject}", body: "${body}"}]}}
    says: Read ${id} back with the same subject and body.

  - name: comment
    tool: add_comment
    arguments: {ticket_id: "${id}", body: &comment A comment from the CRUD test., author: support@example.com}
    expect:
      - {path: json.ok, equals: true}
      - {path: "json.ticket.comments[-1].body", equals: *comment}
    says: The thread ends with the new comment.

  - name: close
    tool: close_ticket
    arguments: {ticket_id: "${id}", resolution: &resolution Closed by the CRUD test., closed_by: support@example.com}
    expect:
      - {path: json, contains: {ok: true, ticket: {status: solved}}}
      - {path: json.ticket.resolved_at, exists: true}
      - {path: "json.ticket.comments[-1].body", equals: *resolution}
    says: It is solved, with the resolution as its last comment.

  - name: find
    tool: run_query
    arguments: {schema: tickets, filter: {query: "${subject}"}, limit: 50}
    expect:
      - {path: json, contains: {ok: true, rows: [{id: "${id}", status: "${status}"}]}}
    says: A search for its subject finds it, ${status}.
