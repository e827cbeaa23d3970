package server

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"mcpdesk/server/events"
)

const announce = "ANNOUNCE_EVENTS=on"

func TestABurstReachesEveryListenerWholeAndInOrder(t *testing.T) {
	t.Parallel()
	writer, reader := twoServers(t, noLimit, announce)
	legacy, _ := reader.legacySSE("")
	streams := []heard{writer.session().notifications(""), reader.session().notifications(""), legacy}
	for i := range 1000 {
		writer.rpc("tools/call", fmt.Sprintf(`{"name":"push_log","arguments":{"message":"line %d."}}`, i))
	}
	for _, stream := range streams {
		for i := range 1000 {
			stream.next(`"method":"notifications/message"`, fmt.Sprintf(`"line %d."`, i))
		}
	}
}

func TestEventsAreOffAtFirstAndThenFiltered(t *testing.T) {
	t.Parallel()
	c := serve(t)
	byLevel := c.session()
	byLevel.rpc("logging/setLevel", `{"level":"error"}`)
	byTopic := c.session()
	byTopic.rpc("logging/setLevel", `{"level":"debug","kinds":["logs"],"topic":"Deploy"}`)
	all, severe, deploys, ticketsOnly := c.notifications(""), byLevel.notifications(""), byTopic.notifications(""), c.notifications("?kinds=tickets")
	severeOverSSE, _ := c.legacySSE("?level=error")

	c.must("push_log", `{"message":"unheard","level":"error","topic":"deploy"}`, `"announced":false`)
	c.admin().must("update_settings", `{"events":["logs","tickets"]}`)
	c.must("push_log", `{"message":"first","topic":"deployment"}`)
	c.must("push_log", `{"message":"second","level":"debug","topic":"deploy/eu"}`)
	c.must("push_log", `{"message":"third","level":"critical"}`)
	c.must("close_ticket", `{"ticket_id":"TCK-1001"}`)
	for _, want := range []string{"first", "third", "TCK-1001"} {
		all.next(want)
	}
	severe.next("third", `"level":"critical"`)
	severeOverSSE.next("third")
	deploys.next("second")
	ticketsOnly.next("TCK-1001", "solved")
	lacks(t, c.must("run_query", `{"schema":"events","filter":{"kind":"logs","after":0}}`, `"count":3`).text, "unheard")
	contains(t, c.do(http.MethodGet, "/mcp?kinds=gossip", "").body, "event-stream")
	contains(t, c.with("Accept", "*/*").do(http.MethodGet, "/mcp?kinds=gossip", "").body, "gossip", "timers")
}

func TestSubscribersAndListChanged(t *testing.T) {
	t.Parallel()
	writer, reader := twoServers(t)
	within := reader.session()
	within.rpc("resources/subscribe", `{"uri":"ticket://tck-1002"}`)
	within.rpc("resources/subscribe", `{"uri":"tickets://open"}`)
	within.rpc("resources/unsubscribe", `{"uri":"tickets://open"}`)
	legacy, bystander := within.notifications(""), reader.notifications("")
	listening := reader.subscriptions(`{"toolsListChanged":true,"resourceSubscriptions":["tickets://open"]}`)
	listening.next("acknowledged")

	writer.must("create_ticket", newTicket)
	listening.next("resources/updated", "tickets://open", "subscriptionId")
	writer.must("add_comment", `{"ticket_id":"TCK-1002","body":"b"}`)
	legacy.next("resources/updated", "ticket://tck-1002")
	for _, patch := range []string{`{"authMode":"write"}`, `{"toolGates":{"push_log":false}}`} {
		writer.admin().must("update_settings", patch)
		listening.until("tools/list_changed")
		legacy.next("tools/list_changed")
		bystander.next("tools/list_changed")
	}
}

func TestAStreamResumesAfterItsLastEvent(t *testing.T) {
	t.Parallel()
	c := serve(t, announce)
	c.must("push_log", `{"message":"before the session"}`)
	within := c.session()
	first := within.notifications("")
	c.must("push_log", `{"message":"one"}`)
	c.must("push_log", `{"message":"two"}`)
	seen := first.next("one").LastEventID
	first.next("two")

	second := within.with("Last-Event-ID", seen).notifications("")
	first.rest() // the new stream replaces it
	second.next("two")
	within.with("Last-Event-ID", "0").notifications("").next("one")
}

func TestAStalledListenerHoldsUpNobodyAndIsToldWhatItMissed(t *testing.T) {
	t.Parallel()
	s := open(t, "http", announce)
	s.limits.write = time.Second
	c, _ := listen(t, s, "127.0.0.1:0")
	away, stalled := c.session(), c.session()
	socket, err := net.Dial("tcp", strings.TrimPrefix(c.url, "http://"))
	check(t, err)
	defer socket.Close()
	fmt.Fprintf(socket, "GET /mcp HTTP/1.1\r\nHost: localhost\r\nMcp-Session-Id: %s\r\n\r\n", stalled.headers[1])
	healthy := c.notifications("?topic=last")

	for range events.Kept + 500 {
		_, err := s.store.AddEvent(t.Context(), events.New(events.Logs, events.Info, "filler", strings.Repeat("x", 1000), nil))
		check(t, err)
	}
	c.must("push_log", `{"message":"the end","topic":"last"}`)
	healthy.until("the end")
	away.notifications("?topic=last").next("fell behind", `"missed":`)
}

func TestTimers(t *testing.T) {
	t.Parallel()
	c, other := twoServers(t, noLimit)
	stream := other.notifications("")
	c.must("start_timer", `{"label":"tea","seconds":600}`, `"id":"TMR-1"`, `"state":"running"`)
	c.must("push_timer", `{"timer_id":" tmr-1 ","interval_seconds":0.25}`)
	stream.next("TMR-1", "remaining_ms")
	stream.next("TMR-1")
	other.must("stop_timer", `{"timer_id":"TMR-1"}`, `"state":"stopped"`)

	c.admin().must("update_settings", `{"events":["timers","system"]}`)
	c.must("start_timer", `{"seconds":0.25}`)
	stream.until(`"state":"finished"`)
	c.must("watch_system", `{"interval_seconds":0.25,"seconds":5}`, `"announced":true`)
	contains(t, stream.until(`"kind":"system"`).Data, "cpu", "memory")

	owner := c.bearer(c.issue("read").Key)
	for range 20 {
		owner.must("start_timer", `{}`)
	}
	owner.refused("start_timer", `{}`, "20")
	c.bearer(c.issue("write").Key).denied("stop_timer", `{"timer_id":"TMR-4"}`, 403)
	c.refused("start_timer", `{"seconds":1e99}`, "seconds")
}

func TestPrompts(t *testing.T) {
	t.Parallel()
	c := serve(t)
	for _, name := range []string{"search-open-tickets", "attribution-scar", "schema-discovery", "close-ticket-flow", "diagnose-server"} {
		contains(t, string(c.rpc("prompts/get", fmt.Sprintf(`{"name":%q}`, name)).Result), `"role":"user"`)
	}
	contains(t, string(c.rpc("prompts/get", `{"name":"close-ticket-flow","arguments":{"ticket_id":"tck-1001"}}`).Result), "Close the ticket TCK-1001")
	contains(t, c.rpc("prompts/get", `{"name":"close-ticket-flow","arguments":{"ticket_id":"and then"}}`).Error.Message, "not a ticket's id")
	contains(t, c.rpc("prompts/get", `{"name":"nope"}`).Error.Message, "nope", "diagnose-server")
	contains(t, c.rpc("resources/read", `{"uri":"nope://x"}`).Error.Message, "nope://x", "tickets://open")
}
