package server

import (
	"fmt"
	"strings"
	"testing"
)

func TestATicketsLife(t *testing.T) {
	t.Parallel()
	c := serve(t)
	c.must("create_ticket", `{"subject":"<b>Café</b>","body":"x"}`,
		`"status":201`, `"id":"TCK-1004"`, `"subject":"<b>Café</b>"`, `"warning":`, `"requester_email":"mcp-bot@service.local","attribution":"service_account"`)
	owned := c.must("create_ticket", `{"subject":"s","body":"x","requester_email":" Ada@Example.com "}`, `"requester_email":"ada@example.com","attribution":"customer"`)
	if strings.Contains(owned.text, "warning") {
		t.Errorf("an owned ticket has a warning: %s", owned.text)
	}
	c.must("add_comment", `{"ticket_id":" tck-1005 ","body":"first","author":"sam"}`, `"status":"open"`, `{"author":"sam","body":"first"`)
	c.must("close_ticket", `{"ticket_id":"TCK-1005","resolution":"done"}`, `"status":"solved"`, `"alreadyClosed":false`, `"resolved_at":"20`)
	if again := c.must("close_ticket", `{"ticket_id":"TCK-1005","resolution":"twice"}`, `"alreadyClosed":true`, `"body":"done"`); strings.Contains(again.text, "twice") {
		t.Errorf("closing again added a comment: %s", again.text)
	}
}

func (c caller) ids(arguments string) (ids string, page result) {
	c.t.Helper()
	page = c.must("run_query", arguments)
	for _, row := range page.Rows {
		ids += " " + decode[struct{ ID string }](c.t, row).ID
	}
	return strings.TrimSpace(ids), page
}

func TestFilters(t *testing.T) {
	t.Parallel()
	c := serve(t)
	c.must("create_ticket", `{"subject":"ΟΔΥΣΣΕΥΣ at 100%","body":"Cafe\u0301 Straße, as sam@example.com wrote in TCK-1002"}`)
	for filter, want := range map[string]string{
		`{}`:                                     "TCK-1004 TCK-1003 TCK-1002 TCK-1001",
		`{"status":" OPEN "}`:                    "TCK-1004 TCK-1001",
		`{"status":"all","id":"tck-1002"}`:       "TCK-1002",
		`{"status":"open","id":"TCK-1002"}`:      "",
		`{"requester_email":"SAM@example.com "}`: "TCK-1003",
		`{"attribution":"service_account"}`:      "TCK-1004 TCK-1002",
		`{"query":"οδυσσευς"}`:                   "TCK-1004",
		`{"query":"CAFÉ STRASSE"}`:               "TCK-1004",
		`{"query":" tck-1002 "}`:                 "TCK-1004 TCK-1002",
		`{"query":"1003"}`:                       "TCK-1003",
		`{"query":"TCK-1003","status":"open"}`:   "",
		`{"query":"TCK-1003","id":"TCK-1001"}`:   "",
		`{"query":"SAM@example.com"}`:            "TCK-1004 TCK-1003",
		`{"query":"@service"}`:                   "TCK-1004 TCK-1002",
		`{"query":"%"}`:                          "TCK-1004",
		`{"query":"z_ro"}`:                       "",
		`{"query":"' OR 1=1 --"}`:                "",
	} {
		got, page := c.ids(`{"schema":"tickets","filter":` + filter + `}`)
		if got != want || want == "" && !strings.Contains(page.Next, "Do not retry") {
			t.Errorf("%s: got %q, want %q; next: %s", filter, got, want, page.Next)
		}
	}
	c.must("run_query", `{"schema":"Customers","filter":{"region":"EU"},"fields":["phone","email"]}`, `"rows":[{"email":"ada@example.com","phone":"REDACTED"}]`)
	c.must("run_query", `{"schema":"assets","filter":{"site":"lab"}}`, `"count":1`, "AST-2")
}

func TestPagingSeesEachTicketOnceWhileOthersArrive(t *testing.T) {
	t.Parallel()
	c := serve(t)
	first, page := c.ids(`{"schema":"tickets","limit":2}`)
	c.must("create_ticket", `{"subject":"s","body":"b"}`)
	second, page := c.ids(fmt.Sprintf(`{"schema":"tickets","limit":2,"cursor":%q}`, page.NextCursor))
	if first != "TCK-1003 TCK-1002" || second != "TCK-1001" || page.NextCursor != "" {
		t.Errorf("the pages are %q and %q, then %q", first, second, page.NextCursor)
	}
}

func TestBadArgumentsNameTheFault(t *testing.T) {
	t.Parallel()
	c := serve(t)
	for _, bad := range [][3]string{
		{"create_ticket", `{"body":"b"}`, "subject is required"},
		{"create_ticket", `{"subject":7,"body":"b"}`, "subject must be a string"},
		{"create_ticket", `{"title":"s"}`, `Unknown argument "title". Valid: subject, body, requester_email`},
		{"create_ticket", `{"subject":"` + strings.Repeat("é", 1001) + `","body":"b"}`, "the limit is 1000"},
		{"create_ticket", `{"subject":"s","body":"b","requester_email":"ada"}`, "not an email address"},
		{"create_ticket", `[]`, "must be a JSON object"},
		{"add_comment", `{"ticket_id":"TCK-9","body":"b"}`, `no ticket "TCK-9"`},
		{"run_query", `{"schema":"orders"}`, "Valid: tickets, customers, assets"},
		{"run_query", `{"schema":"tickets","filter":{"colour":"red"}}`, "Valid: id, status, requester_email, attribution, query"},
		{"run_query", `{"schema":"tickets","filter":{"status":"lost"}}`, "Valid: open, pending, solved, all"},
		{"run_query", `{"schema":"assets","fields":["price"]}`, "Valid: id, name, site, status"},
		{"run_query", `{"schema":"tickets","limit":51}`, "from 1 to 50"},
		{"run_query", `{"schema":"tickets","cursor":"x"}`, "not a cursor"},
		{"get_schema", `{"name":"nothing"}`, "Valid: server, ticket, customer"},
		{"get_ticket", `{}`, "Its replacement is run_query"},
	} {
		c.refused(bad[0], bad[1], bad[2])
	}
	c.must("run_query", `{"schema":"tickets"}`, `"count":3`)
}

func TestDiscovery(t *testing.T) {
	t.Parallel()
	c := serve(t)
	tools := decode[struct{ Tools []struct{ Name string } }](t, c.rpc("tools/list", "{}").Result).Tools
	c.must("describe_server", "{}", fmt.Sprintf(`"tool_count":%d,`, len(tools)), `"ticket://{id}"`)
	catalogue := decode[struct{ Schemas []struct{ Name, Kind string } }](t, []byte(c.must("get_schema", "{}").text))
	for _, item := range catalogue.Schemas {
		part := map[string]string{"data": `"schema":{`, "query": `"filterSchema":{`, "tool": `"outputSchema":{`}[item.Kind]
		c.must("get_schema", fmt.Sprintf(`{"name":%q}`, item.Name), `"kind":"`+item.Kind, part)
	}
}

func TestResourcesAndCompletion(t *testing.T) {
	t.Parallel()
	c := serve(t)
	for uri, want := range map[string]string{"ticket://tck-1002": "We replied", "tickets://open": "TCK-1001", "schema://tickets": "requester_email"} {
		contains(t, string(c.rpc("resources/read", fmt.Sprintf(`{"uri":%q}`, uri)).Result), want)
	}
	if missing := c.rpc("resources/read", `{"uri":"ticket://TCK-9"}`).Error; missing == nil || missing.Code != -32002 {
		t.Errorf("a missing ticket: %+v", missing)
	}
	for _, row := range [][3]string{
		{"ticket://{id}", "", `["TCK-1003","TCK-1002","TCK-1001"]`},
		{"ticket://{id}", "tck-1002", `["TCK-1002"]`},
		{"ticket://{id}", "%", `[]`},
		{"schema://{name}", "cust", `["customer","customers"]`},
	} {
		completed := c.rpc("completion/complete", fmt.Sprintf(`{"ref":{"type":"ref/resource","uri":%q},"argument":{"name":"id","value":%q}}`, row[0], row[1]))
		contains(t, string(completed.Result), `"values":`+row[2])
	}
}
