//go:build linux

package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// eachBuild runs a benchmark on both builds of the executable.
func eachBuild(b *testing.B, run func(*testing.B, *sandbox)) {
	b.Run("desktop", func(b *testing.B) { run(b, newSandbox(b, desktopBuild(b))) })
	b.Run("static", func(b *testing.B) { run(b, newSandbox(b, staticBuild(b))) })
}

func residentMiB(t testing.TB, pid int) float64 {
	_, line, _ := strings.Cut(string(must[[]byte](t)(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), "VmRSS:")
	var kib float64
	must[int](t)(fmt.Sscan(line, &kib))
	return kib / 1024
}

func BenchmarkSpawnToToolsList(b *testing.B) {
	eachBuild(b, func(b *testing.B, s *sandbox) {
		s.run("tickets") // makes the store
		var resident float64
		for b.Loop() {
			client := startStdio(b, s.command(s.program, "serve", "--stdio"))
			check(b, client.initialize())
			check(b, client.request("tools/list", "{}", nil))
			b.StopTimer()
			resident = max(resident, residentMiB(b, client.process.Process.Pid))
			client.kill()
			b.StartTimer()
		}
		b.ReportMetric(resident, "MiB")
	})
}

func BenchmarkRegisterFiveEditors(b *testing.B) {
	eachBuild(b, func(b *testing.B, s *sandbox) {
		s.installEditors()
		for b.Loop() {
			s.run("register")
			b.StopTimer()
			s.run("undo")
			b.StartTimer()
		}
	})
}

func BenchmarkHealthyDiagnose(b *testing.B) {
	eachBuild(b, func(b *testing.B, s *sandbox) {
		s.installEditors()
		s.run("start")
		s.run("register")
		for b.Loop() {
			s.run("diagnose")
		}
	})
}

// BenchmarkPages times each page with 100,000 tickets. Its peer is the same page with the three of a new store.
func BenchmarkPages(b *testing.B) {
	send := func(b *testing.B, method, address, body string) {
		request := must[*http.Request](b)(http.NewRequest(method, address, strings.NewReader(body)))
		request.SetBasicAuth("demo", "demo")
		response, err := http.DefaultClient.Do(request)
		check(b, err)
		defer response.Body.Close()
		if text := must[[]byte](b)(io.ReadAll(response.Body)); response.StatusCode != http.StatusOK {
			b.Fatalf("%s: %s", response.Status, text)
		}
	}
	few, many := newSandbox(b, staticBuild(b)), newSandbox(b, staticBuild(b))
	few.run("start")
	many.run("start")
	for range 10 {
		send(b, http.MethodPost, many.url()+"/admin/api/generate", `{"count":10000}`)
	}
	for _, path := range slices.Concat(everyPage, []string{"/admin?before=2000", "/admin?status=open&attribution=service_account", "/admin?query=printer", "/admin?query=nowhere", "/admin?query=nowhere&status=open"}) {
		b.Run(strings.ReplaceAll(path[1:], "/", "_"), func(b *testing.B) {
			var peer time.Duration
			for b.Loop() {
				send(b, http.MethodGet, many.url()+path, "")
				b.StopTimer()
				began := time.Now()
				send(b, http.MethodGet, few.url()+path, "")
				peer += time.Since(began)
				b.StartTimer()
			}
			b.ReportMetric(float64(peer.Nanoseconds())/float64(b.N), "peer-ns/op")
		})
	}
}

// BenchmarkTwentyServers has five that hang and ignore SIGTERM. Its peer is one of those alone, which takes one time limit.
func BenchmarkTwentyServers(b *testing.B) {
	for name, which := range map[string]string{"twenty": "--all", "one that hangs": "s00"} {
		b.Run(name, func(b *testing.B) {
			s := newSandbox(b, staticBuild(b))
			s.twentyServers()
			for b.Loop() {
				s.wantFailure("no-answer", "diagnose", which, "--yes")
			}
		})
	}
}

// BenchmarkSuiteSteps reads and runs a suite of 1,000 steps, each with a schema to check, an expectation and a
// capture. Its peer sends the same calls to the same server, and judges nothing.
func BenchmarkSuiteSteps(b *testing.B) {
	const steps = 1000
	s := newSandbox(b, staticBuild(b))
	s.write("suite.yaml", "steps:\n"+strings.Repeat("- tool: echo\n  arguments: {message: hello}\n  expect:\n  - {path: json.length, equals: 5}\n  capture: {said: json.message}\n", steps))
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
