//go:build unix

package server

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mcpdesk/server/internal/pgtest"
)

func (c caller) at(other caller) caller {
	other.headers = c.headers
	return other
}

func TestReplicasShareAccountsLimitsAndTimers(t *testing.T) {
	t.Parallel()
	database := "DATABASE_URL=" + pgtest.Start(t).NewDatabase()
	a, b := serve(t, database), serve(t, database)
	a.admin().must("update_settings", `{"authMode":"write","rateLimit":{"limit":4}}`)
	a.admin().must("create_user", `{"username":"ada","password":"secret","scopes":["read"]}`)
	b.refused("create_ticket", `{"subject":"s","body":"b"}`, "needs a credential")

	key := a.issue("write")
	for range 2 {
		a.bearer(key.Key).must("get_schema", `{}`)
		b.bearer(key.Key).must("get_schema", `{}`)
	}
	a.bearer(key.Key).refused("get_schema", `{}`, "rate limit of 4 calls")
	b.admin().must("revoke_api_key", fmt.Sprintf(`{"id":%q}`, key.ID))
	a.bearer(key.Key).refused("get_schema", `{}`, "revoked")

	b.login("ada", "secret").must("get_schema", `{}`)
	for range 5 {
		a.login("ada", "guess").refused("get_schema", `{}`, "is wrong")
		b.login("ada", "guess").refused("get_schema", `{}`, "is wrong")
	}
	a.login("ada", "guess").refused("get_schema", `{}`, "Too many wrong passwords")

	stream := b.notifications("?kinds=timers")
	a.admin().must("start_timer", `{"label":"tea"}`)
	b.admin().must("push_timer", `{"timer_id":"TMR-1","interval_seconds":0.25}`)
	stream.next("TMR-1 tea running")
}

func TestASessionsCallsMayGoToAnyReplica(t *testing.T) {
	t.Parallel()
	database := "DATABASE_URL=" + pgtest.Start(t).NewDatabase()
	a, b := serve(t, database), serve(t, database)
	a.admin().must("update_settings", `{"events":["logs"]}`)
	within := a.admin().session()
	stream := within.at(b).notifications("")
	within.at(b).must("push_log", `{"message":"from afar"}`)
	stream.next("from afar")
	b.with(within.headers[2:]...).wants(404, http.MethodPost, "/mcp", message("ping", "{}"))

	within.wants(200, http.MethodDelete, "/mcp", "")
	within.at(b).wants(404, http.MethodPost, "/mcp", message("ping", "{}"))
	stream.rest()
}

// startReplica runs the built program. ready waits until it listens.
func startReplica(t *testing.T, program, database string) (ready func() caller, kill func()) {
	command := exec.Command(program, "serve", "--http", "--port", "0")
	command.Env = []string{"HOME=" + t.TempDir(), "DATABASE_URL=" + database, noLimit, "ANNOUNCE_EVENTS=on"}
	log, err := command.StderrPipe()
	check(t, err)
	check(t, command.Start())
	kill = sync.OnceFunc(func() {
		check(t, command.Process.Kill())
		_ = command.Wait() // it reports the kill
	})
	t.Cleanup(kill)
	return func() caller {
		line, _ := bufio.NewReader(log).ReadString('\n')
		go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the process
		url := regexp.MustCompile(`http://127.0.0.1:\d+`).FindString(line)
		if url == "" {
			t.Fatalf("a replica said: %s", line)
		}
		return caller{t: t, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 8}}, url: url}
	}, kill
}

// load creates tickets on each replica in turn, as a load balancer would have it.
type load struct {
	acknowledged sync.Map // id → subject
	count        atomic.Int64
	stopping     atomic.Bool
}

func (l *load) run(t *testing.T, writer int, replicas []caller) {
	for n := 0; !l.stopping.Load() && t.Context().Err() == nil; n++ {
		subject := fmt.Sprintf("writer %d ticket %d", writer, n)
		response, err := replicas[n%len(replicas)].send(t.Context(), http.MethodPost, "/mcp",
			message("tools/call", fmt.Sprintf(`{"name":"create_ticket","arguments":{"subject":%q,"body":"b"}}`, subject)))
		if err != nil {
			continue // the killed replica
		}
		var answer struct {
			Result struct {
				StructuredContent struct {
					Ticket     struct{ ID string }
					Error      string
					RetryAfter int `json:"retry_after_seconds"`
				}
			}
		}
		err = json.NewDecoder(response.Body).Decode(&answer)
		response.Body.Close()
		switch got := answer.Result.StructuredContent; {
		case got.Ticket.ID != "":
			l.count.Add(1)
			if _, doubled := l.acknowledged.LoadOrStore(got.Ticket.ID, subject); doubled {
				t.Errorf("%s was given out twice", got.Ticket.ID)
			}
		case err == nil && got.RetryAfter == 0:
			t.Errorf("a failure with no hint to retry: %s", got.Error)
		default:
			time.Sleep(20 * time.Millisecond)
		}
	}
}

func (l *load) awaitMore(t *testing.T) {
	goal := l.count.Load() + 150
	eventually(t, "more tickets were made", func() bool { return l.count.Load() >= goal })
}

func TestThreeReplicasOutliveAKillAndADatabaseCrash(t *testing.T) {
	t.Parallel()
	postgres, program := pgtest.Start(t), filepath.Join(t.TempDir(), "mcpdesk")
	build := exec.Command("go", "build", "-o", program, "mcpdesk")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(t, build.Run())
	database := postgres.NewDatabase()
	first, killFirst := startReplica(t, program, database)
	second, _ := startReplica(t, program, database)
	third, _ := startReplica(t, program, database)
	replicas := []caller{first(), second(), third()}
	lines, ticks := replicas[2].notifications("?kinds=logs"), replicas[1].notifications("?kinds=timers")
	replicas[0].must("start_timer", `{}`)
	replicas[0].must("push_timer", `{"timer_id":"TMR-1","interval_seconds":0.5}`)

	var (
		work    load
		writers sync.WaitGroup
	)
	t.Cleanup(writers.Wait)
	for writer := range 9 {
		writers.Go(func() { work.run(t, writer, replicas) })
	}
	work.awaitMore(t)
	killFirst()
	work.awaitMore(t)

	postgres.Crash()
	contains(t, replicas[1].call("run_query", `{"schema":"tickets"}`).text, "cannot be reached", `"status":503`, `"retry_after_seconds":2`)
	if health := replicas[2].do(http.MethodGet, "/health", ""); health.status != 503 {
		t.Errorf("/health in an outage: %+v", health)
	}
	postgres.Resume()
	work.awaitMore(t)
	work.stopping.Store(true)
	writers.Wait()

	time.Sleep(time.Second) // after which a connection from before the crash is tested before use
	replicas[1].must("push_log", `{"message":"heard on another replica"}`)
	lines.next("heard on another replica")
	contains(t, replicas[2].do(http.MethodGet, "/health", "").body, `"ok":true`)
	for range len(ticks.events) + 2 {
		ticks.next("TMR-1 running")
	}

	stored := map[string]string{}
	for page := (result{}); len(stored) == 0 || page.NextCursor != ""; {
		page = replicas[2].must("run_query", fmt.Sprintf(`{"schema":"tickets","limit":50,"cursor":%q}`, page.NextCursor))
		for _, row := range page.Rows {
			ticket := decode[struct{ ID, Subject string }](t, row)
			stored[ticket.ID] = ticket.Subject
		}
	}
	for id, subject := range work.acknowledged.Range {
		if stored[id.(string)] != subject {
			t.Errorf("%s (%s) was acknowledged, and is stored as %q", id, subject, stored[id.(string)])
		}
	}
}

func TestReplicasShareSignInsAndChores(t *testing.T) {
	t.Parallel()
	database := "DATABASE_URL=" + pgtest.Start(t).NewDatabase()
	a, b := serve(t, database).with("Host", "localhost"), serve(t, database)
	_, onPage := a.signIn("demo", "demo")
	for _, chore := range [][2]string{
		{"generate", `{"count":201}`}, {"tickets/edit", `{"ticket_id":"TCK-1002","status":"solved"}`}, {"tickets/delete", `{"ticket_id":"TCK-1003"}`}, {"reset", ""},
	} {
		onPage.at(b).wants(200, http.MethodPost, "/admin/api/"+chore[0], chore[1])
	}
	onPage.must("run_query", `{"schema":"tickets"}`, `"count":3`, "TCK-1003", "pending")
	onPage.must("create_ticket", `{"subject":"s","body":"b"}`, "TCK-1205")
	onPage.at(b).wants(303, http.MethodPost, "/sign-out", "")
	onPage.wants(401, http.MethodGet, "/admin", "")
}
