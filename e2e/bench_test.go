//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"mcpdesk/ideconfig/editors"
)

// eachBuild runs a benchmark on both builds of the executable.
func eachBuild(b *testing.B, run func(*testing.B, *sandbox)) {
	b.Run("desktop", func(b *testing.B) { run(b, newSandbox(b, desktopBuild(b))) })
	b.Run("static", func(b *testing.B) { run(b, newSandbox(b, staticBuild(b))) })
}

func fetchAsAdmin(t testing.TB, method, address, body string) {
	request := must[*http.Request](t)(http.NewRequest(method, address, strings.NewReader(body)))
	request.SetBasicAuth("demo", "demo")
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	if text := must[[]byte](t)(io.ReadAll(response.Body)); response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", response.Status, text)
	}
}

// generateTickets has the running server's lab add a multiple of 10,000.
func (s *sandbox) generateTickets(count int) {
	for range count / 10_000 {
		fetchAsAdmin(s.t, http.MethodPost, s.url()+"/admin/api/generate", `{"count":10000}`)
	}
}

// BenchmarkPages times each page with 100,000 tickets. Its peer is the same page with the three of a new store.
func BenchmarkPages(b *testing.B) {
	few, many := newSandbox(b, staticBuild(b)), newSandbox(b, staticBuild(b))
	few.run("start")
	many.run("start")
	many.generateTickets(100_000)
	filteredPages := []string{
		"/admin?before=2000",
		"/admin?status=open&attribution=service_account",
		"/admin?query=printer",
		"/admin?query=nowhere",
		"/admin?query=nowhere&status=open",
	}
	for _, path := range slices.Concat(everyPage, filteredPages) {
		b.Run(strings.ReplaceAll(path[1:], "/", "_"), func(b *testing.B) {
			var peer time.Duration
			for b.Loop() {
				fetchAsAdmin(b, http.MethodGet, many.url()+path, "")
				b.StopTimer()
				began := time.Now()
				fetchAsAdmin(b, http.MethodGet, few.url()+path, "")
				peer += time.Since(began)
				b.StartTimer()
			}
			b.ReportMetric(float64(peer.Nanoseconds())/float64(b.N), "peer-ns/op")
		})
	}
}

// BenchmarkTwentyServers has five that hang and ignore SIGTERM. Its peer is one of those alone, which takes one time limit.
func BenchmarkTwentyServers(b *testing.B) {
	for name, selector := range map[string]string{"twenty": "--all", "one that hangs": "s00"} {
		b.Run(name, func(b *testing.B) {
			s := newSandbox(b, staticBuild(b))
			s.twentyServers()
			for b.Loop() {
				s.wantFailure("no-answer", "diagnose", selector, "--yes")
			}
		})
	}
}

// BenchmarkSuiteSteps reads and runs a suite of 1,000 steps, each with a schema to check, an expectation and a
// capture. Its peer sends the same calls to the same server, and judges nothing.
func BenchmarkSuiteSteps(b *testing.B) {
	const steps = 1000
	s := newSandbox(b, staticBuild(b))
	const step = `- tool: echo
  arguments: {message: hello}
  expect:
  - {path: json.length, equals: 5}
  capture: {said: json.message}
`
	s.write("suite.yaml", "steps:\n"+strings.Repeat(step, steps))
	for name, run := range map[string]func(){
		"suite": func() { s.run("test", "suite.yaml", "--", s.program, "serve", "--showcase") },
		"bare client": func() {
			client := startStdio(b, s.command(s.program, "serve", "--showcase"))
			defer client.leave()
			check(b, client.initialize())
			for range steps {
				client.mustCall(b, "echo", `{"message":"hello"}`)
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*steps), "ms/step")
		})
	}
}

// BenchmarkBridge makes one call through the bridge. Its peer makes the same call to the same server directly.
func BenchmarkBridge(b *testing.B) {
	s := newSandbox(b, staticBuild(b))
	s.run("register", "--editor", "cursor", "--name", "show", "--", s.program, "serve", "--showcase")
	for name, way := range map[string]struct {
		args            []string
		tool, arguments string
	}{
		"bridged": {[]string{"bridge", "--allow", "show", "--log-level", "error"}, "execute_tool", `{"toolId":"show/echo","params":{"message":"hello"}}`},
		"direct":  {[]string{"serve", "--showcase"}, "echo", `{"message":"hello"}`},
	} {
		b.Run(name, func(b *testing.B) {
			client := startStdio(b, s.command(s.program, way.args...))
			defer client.leave()
			check(b, client.initialize())
			client.mustCall(b, way.tool, way.arguments) // which starts the server
			for b.Loop() {
				client.mustCall(b, way.tool, way.arguments)
			}
		})
	}
}

// BenchmarkGrid prints the grid of the editors, which each have every server. Its peer is the grid with one server.
func BenchmarkGrid(b *testing.B) {
	for _, count := range []int{1, 200, 2000} {
		b.Run(fmt.Sprint(count, " servers"), func(b *testing.B) {
			s := newSandbox(b, staticBuild(b))
			s.lend("sh")
			s.giveEveryEditor(count)
			for b.Loop() {
				if rows := strings.Count(s.run("servers"), "\nserver-"); rows != count {
					b.Fatalf("the grid has %d rows", rows)
				}
			}
		})
	}
}

// BenchmarkRegister adds a server to the files of all 30 editors, which exist already. Its peer adds it to three.
func BenchmarkRegister(b *testing.B) {
	for _, ids := range [][]string{everyEditor[:3], everyEditor} {
		b.Run(fmt.Sprint(len(ids), " editors"), func(b *testing.B) {
			s := newSandbox(b, staticBuild(b))
			s.lend("sh")
			s.registerIn(ids, "--name", "first", "--", "sh", "-c", "exit")
			for b.Loop() {
				s.registerIn(ids, "--name", "second", "--", "sh", "-c", "exit")
				b.StopTimer()
				s.run("undo")
				b.StartTimer()
			}
		})
	}
}

// giveEveryEditor registers one server, and repeats its entry under other names.
func (s *sandbox) giveEveryEditor(count int) {
	for _, editor := range editors.All {
		var report struct{ Files []struct{ Path string } }
		output := s.run("register", "--json", "--editor", editor.ID, "--name", "server-0", "--env", "LEVEL=debug", "--", "sh", "-c", "exit")
		check(s.t, json.Unmarshal([]byte(output), &report))
		for _, file := range report.Files {
			if !isFile(file.Path) { // VS Code has given its entry up, as it reads another editor's file
				continue
			}
			text := string(must[[]byte](s.t)(os.ReadFile(file.Path)))
			check(s.t, os.WriteFile(file.Path, []byte(withRepeatedEntry(text, count)), 0o600))
		}
	}
}

var firstEntry = regexp.MustCompile(`(?s)    "server-0": \{\n.*?\n    \}|\[mcp_servers.server-0\].*|  (?:- name: server-0|server-0:)\n.*`)

func withRepeatedEntry(text string, count int) string {
	return firstEntry.ReplaceAllStringFunc(text, func(entry string) string {
		var entries []string
		for i := range count {
			entries = append(entries, strings.ReplaceAll(entry, "server-0", fmt.Sprint("server-", i)))
		}
		if !strings.HasSuffix(entry, "}") { // only JSON has commas between them
			return strings.Join(entries, "\n")
		}
		return strings.Join(entries, ",\n")
	})
}
