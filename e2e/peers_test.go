//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// BenchmarkPeers prints the first table of docs/benchmarks.md.
func BenchmarkPeers(b *testing.B) {
	b.Run("stdio", func(b *testing.B) { eachBuild(b, stdioBesideTheSDK) })
	b.Run("http", httpBesideTheSDK)
	b.Run("register", func(b *testing.B) { eachBuild(b, registerBesideAddMCP) })
	b.Run("diagnose", func(b *testing.B) { eachBuild(b, diagnoseBesideInspector) })
	b.Run("window", launchBesideEmptyApp)
	b.Run("tray", idleBesideEmptyApp)
	b.Run("tickets", tenTimesTheTickets)
}

func stdioBesideTheSDK(b *testing.B, s *sandbox) {
	const spawn, resident, private = "spawn to tools/list", "idle memory, resident", "idle memory, unshared"
	s.run("tickets") // makes the store
	side := func(program string, args ...string) func() figures {
		return func() figures {
			var client *stdioClient
			took := milliseconds(func() {
				client = startStdio(b, s.command(program, args...))
				check(b, client.initialize())
				check(b, client.request("tools/list", "{}", nil))
			})
			defer client.kill()
			time.Sleep(time.Second)
			pid := client.process.Process.Pid
			return figures{spawn: took, resident: memoryMiB(b, pid, "VmRSS"), private: memoryMiB(b, pid, "RssAnon")}
		}
	}
	alternate(b, 15, side(s.program, "serve", "--stdio"), side(need(b, "node"), nodePeer(b, "server.js")),
		beats(spawn, "ms", 20), beats(resident, "MiB", 3), beats(private, "MiB", 5))
}

// httpSession sends one message at a time on each of its connections.
type httpSession struct {
	t       testing.TB
	client  *http.Client
	url, id string
	sent    atomic.Int64 // counts the messages, and so numbers them
}

func openHTTPSession(t testing.TB, port string) *httpSession {
	s := &httpSession{
		t:      t,
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Second}}, // before Node closes it
		url:    "http://127.0.0.1:" + port + "/mcp",
	}
	s.send("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`, `"serverInfo"`)
	return s
}

func (s *httpSession) send(method, params, want string) {
	message := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, s.sent.Add(1), method, params)
	request := must[*http.Request](s.t)(http.NewRequest(http.MethodPost, s.url, strings.NewReader(message)))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if s.id != "" {
		request.Header.Set("Mcp-Session-Id", s.id)
	}
	response, err := s.client.Do(request)
	if err != nil {
		s.t.Error(err)
		return
	}
	defer response.Body.Close()
	if reply, err := io.ReadAll(response.Body); err != nil || !bytes.Contains(reply, []byte(want)) {
		s.t.Errorf("%v: want %s in %s", err, want, reply)
	}
	if method == "initialize" {
		s.id = response.Header.Get("Mcp-Session-Id")
	}
}

func (s *httpSession) queryTickets(filter string, wantRows int) {
	s.send("tools/call", `{"name":"run_query","arguments":{"schema":"tickets","filter":`+filter+`}}`, fmt.Sprintf(`"count":%d,`, wantRows))
}

func httpBesideTheSDK(b *testing.B) {
	const alone, busy, calls = "CPU a run_query, 1 connection", "CPU a run_query, 16 connections", 3200
	s, port := newSandbox(b, staticBuild(b)), freePort(b)
	admin := s.adminOverStdio()
	admin.mustCall(b, "update_settings", `{"rateLimit":{"enabled":false}}`)
	for range 7 {
		admin.mustCall(b, "create_ticket", `{"subject":"The printer on the third floor is offline","body":"It is.","requester_email":"ada@example.com"}`)
	}
	admin.leave()
	s.run("start")
	peer := startStdio(b, s.command(need(b, "node"), nodePeer(b, "server.js"), port))
	_, _ = peer.receive.Token() // its first word says that it listens

	side := func(port string, pid int) func() figures {
		session := openHTTPSession(b, port)
		perCall := func(connections int) float64 {
			before := cpuMilliseconds(b, pid)
			var calling sync.WaitGroup
			for range connections {
				calling.Go(func() {
					for range calls / connections {
						session.queryTickets("{}", 10)
					}
				})
			}
			calling.Wait()
			return (cpuMilliseconds(b, pid) - before) / calls
		}
		for range 3 {
			perCall(16) // so that Node has compiled its hot code
		}
		return func() figures { return figures{alone: perCall(1), busy: perCall(16)} }
	}
	alternate(b, 7, side(s.port, s.server().PID), side(port, peer.process.Process.Pid), beats(alone, "ms", 1.5), beats(busy, "ms", 1.5))
}

// timePeer runs a Node program, whose output must hold want.
func (s *sandbox) timePeer(want, program string, args ...string) float64 {
	command := s.command(need(s.t, "node"), append([]string{nodePeer(s.t, "node_modules/.bin/"+program)}, args...)...)
	return milliseconds(func() { wantIn(s.t, string(must[[]byte](s.t)(command.CombinedOutput())), want) })
}

func registerBesideAddMCP(b *testing.B, s *sandbox) {
	const work = "three editors"
	side := func(register func() float64) func() figures {
		return func() figures {
			files := []string{vscodeFile, cursorFile, geminiFile}
			for _, file := range files {
				s.write(file, "{\n}\n")
				// A file that was saved a moment ago would be watched for a further save.
				check(b, os.Chtimes(s.path(file), time.Time{}, time.Now().Add(-time.Minute)))
			}
			took := register()
			for _, file := range files {
				wantIn(b, s.read(file), "mcp-ticket-demo")
			}
			return figures{work: took}
		}
	}
	alternate(b, 15, side(func() float64 {
		return milliseconds(func() { s.run("register", "--editor", "vscode,cursor,gemini") })
	}), side(func() float64 {
		return s.timePeer("", "add-mcp", s.program+" serve --stdio", "--name", "mcp-ticket-demo", "--global", "--yes",
			"-a", "vscode", "-a", "cursor", "-a", "gemini-cli")
	}), beats(work, "ms", 10))
}

func diagnoseBesideInspector(b *testing.B, s *sandbox) {
	const work = "a healthy run, five editors"
	s.lend("node")
	s.installEditors()
	s.run("start")
	s.run("register")
	alternate(b, 15, func() figures {
		return figures{work: milliseconds(func() { s.run("diagnose") })}
	}, func() figures {
		return figures{work: s.timePeer("run_query", "mcp-inspector", "--cli", s.url()+"/mcp", "--method", "tools/list")}
	}, beats(work, "ms", 10))
}

// eachApp readies a desktop on which the ticket server runs, and five editors have it and so many other servers.
// measure is given a started app whose window shows.
func eachApp(b *testing.B, servers int, measure func(d *desktop, pid int, launch float64) figures) (ours, peer func() figures) {
	d, _ := newTrayDesktop(b)
	d.program = desktopBuild(b) // measure the program as it is released
	d.run("start")
	d.run("register")
	if servers > 0 {
		var entries []string
		for i := range servers {
			entries = append(entries, fmt.Sprintf(`"server-%d": {"command": "/bin/sh", "args": ["-c", "exit"], "env": {"LEVEL": "debug"}}`, i))
		}
		d.write("servers.json", `{"mcpServers": {`+strings.Join(entries, ",")+`}}`)
		d.run("import", "servers.json", "--yes")
	}
	empty := filepath.Join(b.TempDir(), "empty")
	inCheckout(b, `go build -o "$EMPTY" ./e2e/testdata/peers/fyne`, "EMPTY="+empty)
	windows := d.service("xprop", "-root", "-spy", "_NET_CLIENT_LIST")
	side := func(program string) func() figures {
		return func() figures {
			app := d.command(program)
			launch := milliseconds(func() {
				check(b, app.Start())
				for shown := 0; shown < 2; { // the panel is one
					shown = strings.Count(windows(), "0x")
				}
			})
			defer func() {
				killAndWait(app)
				d.awaitWindow(false)
			}()
			return measure(d, app.Process.Pid, launch)
		}
	}
	return side(d.program), side(empty)
}

func launchBesideEmptyApp(b *testing.B) {
	const work = "launch to window shown"
	ours, peer := eachApp(b, 0, func(_ *desktop, _ int, launch float64) figures { return figures{work: launch} })
	alternate(b, 11, ours, peer, within(work, "ms", 1.5))
}

func idleBesideEmptyApp(b *testing.B) {
	const memory, cpu, seconds = "idle memory, resident", "idle CPU a second", 10
	ours, peer := eachApp(b, 200, func(d *desktop, pid int, _ float64) figures {
		time.Sleep(2 * time.Second)
		d.closeWindow()
		d.awaitWindow(false)
		time.Sleep(3 * time.Second)
		before := cpuMilliseconds(b, pid)
		time.Sleep(seconds * time.Second)
		return figures{cpu: (cpuMilliseconds(b, pid) - before) / seconds, memory: memoryMiB(b, pid, "VmRSS")}
	})
	alternate(b, 3, ours, peer, within(memory, "MiB", 1.3), within(cpu, "ms", 1.2))
}

func tenTimesTheTickets(b *testing.B) {
	queries := []struct {
		target
		filter string
		rows   int
	}{
		{within("list", "ms", 1.5), `{}`, 10},
		{within("list by status", "ms", 1.5), `{"status":"open"}`, 10},
		{within("get", "ms", 1.5), `{"id":"TCK-5000"}`, 1},
		{within("search, a common word", "ms", 3), `{"query":"printer"}`, 10},
		{within("search, one old ticket", "ms", 3), `{"query":"fax machine"}`, 1},
		{within("search, no match", "ms", 3), `{"query":"nowhere"}`, 0},
	}
	side := func(tickets int) func() figures {
		s := newSandbox(b, staticBuild(b))
		admin := s.adminOverStdio()
		admin.mustCall(b, "update_settings", `{"rateLimit":{"enabled":false}}`)
		admin.mustCall(b, "create_ticket", `{"subject":"The fax machine hums","body":"All night."}`)
		admin.leave()
		s.run("start")
		s.generateTickets(tickets)
		session := openHTTPSession(b, s.port)
		return func() figures {
			took := figures{}
			for _, q := range queries {
				took[q.work] = milliseconds(func() { session.queryTickets(q.filter, q.rows) })
			}
			return took
		}
	}
	var targets []target
	for _, q := range queries {
		targets = append(targets, q.target)
	}
	alternate(b, 101, side(100_000), side(10_000), targets...)
}
