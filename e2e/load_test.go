//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// BenchmarkLoad keeps 64 connections busy. `make bench` runs it for a minute.
func BenchmarkLoad(b *testing.B) {
	const connections = 64
	s := newSandbox(b, staticBuild(b))
	s.adminOverStdio().mustCall(b, "update_settings", `{"rateLimit":{"enabled":false},"events":["tickets"]}`)
	s.run("start")
	pid := s.server().PID
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}}
	calls := slices.Concat(
		[]string{`"create_ticket","arguments":{"subject":"Under load","body":"One call in ten writes."}`},
		slices.Repeat([]string{
			`"run_query","arguments":{"schema":"tickets"}`,
			`"run_query","arguments":{"schema":"tickets","filter":{"id":"TCK-1001"}}`,
			`"describe_server","arguments":{}`,
		}, 3))

	var sent atomic.Int64
	finished := make(chan struct{})
	b.SetParallelism(max(1, connections/runtime.GOMAXPROCS(0)))
	b.ResetTimer()
	go func() {
		defer close(finished)
		b.RunParallel(func(work *testing.PB) {
			for work.Next() {
				if err := callOverHTTP(client, s.port, calls[int(sent.Add(1))%len(calls)]); err != nil {
					b.Error(err)
				}
			}
		})
	}()

	var resident []float64
	for busy := true; busy; {
		select {
		case <-finished:
			busy = false
		case <-time.After(250 * time.Millisecond):
		}
		resident = append(resident, memoryMiB(b, pid, "VmRSS"))
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
	b.ReportMetric(slices.Max(resident[:len(resident)/4+1]), "first-quarter-MiB")
	b.ReportMetric(slices.Max(resident), "peak-MiB")
}

func callOverHTTP(client *http.Client, port, call string) error {
	body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":` + call + `}}`
	response, err := client.Post("http://127.0.0.1:"+port+"/mcp", "application/json", strings.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply struct {
		Result struct {
			StructuredContent struct {
				OK    bool
				Error string
			}
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return err
	}
	if result := reply.Result.StructuredContent; !result.OK {
		return fmt.Errorf("%s: HTTP %d: %s", call, response.StatusCode, result.Error)
	}
	return nil
}
