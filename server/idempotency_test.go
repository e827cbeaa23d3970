//go:build unix

package server

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"mcpdesk/server/desk"
	"mcpdesk/server/internal/pgtest"
)

func TestAWriteThatIsSentAgainIsMadeOnceByAnyProcess(t *testing.T) {
	t.Parallel()
	for name, store := range map[string]string{
		"SQLite":     "MCP_STORE=" + filepath.Join(t.TempDir(), "tickets.db"),
		"PostgreSQL": "DATABASE_URL=" + pgtest.Start(t).NewDatabase(),
	} {
		first, second := serve(t, store), serve(t, store)
		write := func(c caller, key, tool, arguments string) desk.Ticket {
			params := fmt.Sprintf(`{"name":%q,"arguments":%s,"_meta":{"mcpdesk/idempotencyKey":%q}}`, tool, arguments, key)
			type result struct{ StructuredContent struct{ Ticket desk.Ticket } }
			return decode[result](t, c.rpc("tools/call", params).Result).StructuredContent.Ticket
		}
		const comment = `{"ticket_id":"TCK-1004","body":"same"}`
		ids := []string{
			write(first, "a", "create_ticket", newTicket).ID,
			write(second, "a", "create_ticket", newTicket).ID,
			write(second, "b", "create_ticket", newTicket).ID,
		}
		threadLengths := []int{
			len(write(first, "c", "add_comment", comment).Comments),
			len(write(second, "c", "add_comment", comment).Comments),
			len(write(second, "d", "add_comment", comment).Comments),
			len(write(first, "c", "add_comment", `{"ticket_id":"TCK-1004","body":"reworded"}`).Comments),
			len(write(first, "c", "add_comment", comment).Comments),
		}
		if !slices.Equal(ids, []string{"TCK-1004", "TCK-1004", "TCK-1005"}) || !slices.Equal(threadLengths, []int{1, 1, 2, 3, 3}) {
			t.Errorf("%s: the tickets are %v, and the thread's lengths %v", name, ids, threadLengths)
		}
	}
}
