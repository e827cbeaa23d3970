//go:build linux

package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// BenchmarkTraffic measures what it costs to stand between an editor and its server.
func BenchmarkTraffic(b *testing.B) {
	b.Run("wrap", func(b *testing.B) { eachBuild(b, wrapBesideDirect) })
	b.Run("connect", func(b *testing.B) { eachBuild(b, connectBesideMCPRemote) })
	b.Run("query", queryOfManyRecords)
}

func printAgainstLimit(b *testing.B, work string, figure, limit float64, unit string) {
	verdict := "MISSED"
	if figure <= limit {
		verdict = "met"
	}
	fmt.Printf("%-24s %-34s %8.3f %-4s (at most %g): %s\n", shortName(b), work, figure, unit, limit, verdict)
}

func wrapBesideDirect(b *testing.B, s *sandbox) {
	const rounds, calls = 20, 500
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"message":"The printer is offline."}}}`
	direct := startTalker(b, s.command(s.program, "serve", "--showcase"))
	wrapped := startTalker(b, s.wrapped("showcase", s.program, "serve", "--showcase"))
	times := map[*talker][]float64{}
	for range rounds {
		for _, editor := range []*talker{direct, wrapped} {
			for range calls {
				times[editor] = append(times[editor], milliseconds(func() { wantIn(b, editor.ask(call), "offline") }))
			}
		}
	}
	memory := memoryMiB(b, wrapped.Process.Pid, "RssAnon")
	wrapped.ending()
	messages, _ := s.traffic("--tool", "echo")
	work := fmt.Sprintf("added to a direct call of %.3f ms", median(times[direct]))
	printAgainstLimit(b, work, median(times[wrapped])-median(times[direct]), 0.15, "ms")
	printAgainstLimit(b, "messages not recorded", float64(2*rounds*calls-len(messages)), 0, "")
	printAgainstLimit(b, "unshared memory after those calls", memory, 10, "MiB")

	large := startTalker(b, s.wrapped("large", need(b, "cat")))
	for range 5 {
		go fmt.Fprintf(large.input, `{"jsonrpc":"2.0","result":{"text":"%s"},"id":1}`+"\n", strings.Repeat("word ", 2_000_000))
		large.next()
	}
	printAgainstLimit(b, "and after messages of 10 MB", memoryMiB(b, large.Process.Pid, "RssAnon"), 10, "MiB")
	b.SkipNow() // the lines above are the result
}

func connectBesideMCPRemote(b *testing.B, s *sandbox) {
	const spawn, private = "spawn to tools/list", "idle memory, unshared"
	s.run("start")
	side := func(command func() *exec.Cmd) func() figures {
		return func() figures {
			var editor *talker
			took := milliseconds(func() {
				editor = startTalker(b, command())
				editor.ask(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
					`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
				wantIn(b, editor.ask(`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`), "run_query")
			})
			defer killAndWait(editor.Cmd)
			time.Sleep(time.Second)
			return figures{spawn: took, private: memoryMiB(b, editor.Process.Pid, "RssAnon")}
		}
	}
	address := s.url() + "/mcp"
	ours := func() *exec.Cmd { return s.command(s.program, "connect", "--server", "tickets", address) }
	peer := func() *exec.Cmd {
		return s.command(need(b, "node"), nodePeer(b, "node_modules/.bin/mcp-remote"), address)
	}
	alternate(b, 7, side(ours), side(peer), beats(spawn, "ms", 10), beats(private, "MiB", 5))
}

func queryOfManyRecords(b *testing.B) {
	const records = 100_000
	s := newSandbox(b, staticBuild(b))
	editor := startTalker(b, s.wrapped("notes", answeringServer(b)...))
	for id := range records / 2 {
		editor.callTool(id, "The printer on the third floor is offline.")
	}
	editor.ending()
	wantIn(b, s.run("traffic", "--stats"), fmt.Sprint(records/2))
	for _, flags := range []string{"--limit 100", "--errors", "--search nowhere", "--stats"} {
		var times []float64
		for range 9 {
			times = append(times, milliseconds(func() { s.run(strings.Fields("traffic " + flags)...) }))
		}
		printAgainstLimit(b, "100,000 records, "+flags, median(times), 100, "ms")
	}
	b.SkipNow() // the lines above are the result
}
