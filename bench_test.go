//go:build linux

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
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
