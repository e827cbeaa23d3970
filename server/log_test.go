package server

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"mcpdesk/server/internal/journal"
)

type logPage struct {
	Entries []journal.Entry
	Older   string
}

func (c caller) log(query string) logPage {
	c.t.Helper()
	return decode[logPage](c.t, []byte(c.admin().do(http.MethodGet, "/log"+query, "").body))
}

func TestTheLogSaysWhichKeyDidWhatToWhichTicket(t *testing.T) {
	t.Parallel()
	c := serve(t)
	first, second := c.issue("write"), c.issue("write") // they have the same label
	c.bearer(first.Key).must("create_ticket", `{"subject":"Basic authentication fails","body":"pwd=Hunter5xyz"}`)
	c.bearer(second.Key).must("add_comment", `{"ticket_id":" tck-1004","body":"or else Hunter5xyz"}`)
	c.bearer(second.Key).must("create_ticket", newTicket)
	c.admin().wants(200, http.MethodPost, "/admin/api/tickets/edit", `{"ticket_id":"1004","body":"Hunter5xyz again"}`)
	c.admin().must("revoke_api_key", fmt.Sprintf(`{"id":%q}`, first.ID))
	c.bearer(first.Key).denied("close_ticket", `{"ticket_id":"TCK-1004"}`, 401)
	c.bearer("mcpk_unknown").denied("get_schema", `{}`, 401)

	created := "create_ticket key:write " + first.ID + " TCK-1004"
	commented := "add_comment key:write " + second.ID + " TCK-1004"
	createdOther := "create_ticket key:write " + second.ID + " TCK-1005"
	for query, want := range map[string][]string{
		"?ticket_id=tck-1004":                 {"/admin/api/tickets/edit user:demo  TCK-1004", commented, created},
		"?principal=" + first.ID:              {created},
		"?principal=write&tool=create_ticket": {createdOther, created},
		"?book=errors&outcome=denied":         {"get_schema anonymous  ", "close_ticket key:write " + first.ID + " TCK-1004"},
		"?book=errors&outcome=failed":         nil,
	} {
		var got []string
		for _, entry := range c.log(query).Entries {
			got = append(got, strings.Join([]string{entry.Tool, entry.Principal, entry.KeyID, entry.TicketID}, " "))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	c.admin().must("run_query", `{"schema":"audit","filter":{"principal":"key:write","ticket_id":"TCK-1005"}}`, `"count":1`, second.ID)
	page := c.admin().page("/log").body
	contains(t, page, first.ID, `href="/admin/tickets/TCK-1004"`)
	lacks(t, page, "Hunter5xyz", "fails")
}

func TestTheLogFoldsRepeatsAndPagesPastThem(t *testing.T) {
	t.Parallel()
	c := serve(t).admin()
	for i := range 50 {
		c.refused("get_schema", fmt.Sprintf(`{"name":"wrong-%d"}`, i), "Unknown")
	}
	for range 210 {
		c.refused("get_schema", `{"name":"the same"}`, "Unknown")
	}
	page := c.page("/log?book=errors").body
	if rows := strings.Count(page, "400 failed"); rows != 50 || !strings.Contains(page, ">210 times<") {
		t.Errorf("the page has %d rows, or no run of 210", rows)
	}
	if rest := c.log(c.log("?book=errors").Older).Entries; len(rest) != 1 || rest[0].Arguments != `{"name":"wrong-0"}` {
		t.Errorf("the next page has %+v", rest)
	}
}
