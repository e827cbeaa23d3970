//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// figures is what one side measured in one round, by the name of the work.
type figures map[string]float64

// target is a bound on the ratio of two medians: the peer's to ours if better, and otherwise ours to the peer's.
type target struct {
	work, unit string
	ratio      float64
	better     bool
}

func beats(work, unit string, times float64) target  { return target{work, unit, times, true} }
func within(work, unit string, times float64) target { return target{work, unit, times, false} }

// alternate runs the two sides in turn, so that a busy machine slows both, and prints a line for each target.
func alternate(b *testing.B, rounds int, ours, peer func() figures, targets ...target) {
	measured := [2]map[string][]float64{{}, {}}
	for range rounds {
		for side, run := range []func() figures{ours, peer} {
			for work, figure := range run() {
				measured[side][work] = append(measured[side][work], figure)
			}
		}
	}
	for _, t := range targets {
		ourMedian, peerMedian := median(measured[0][t.work]), median(measured[1][t.work])
		ratio, wording := ourMedian/peerMedian, "times the peer's (at most"
		met := ratio <= t.ratio
		if t.better {
			ratio, wording = peerMedian/ourMedian, "times better (at least"
			met = ratio >= t.ratio
		}
		verdict := "MISSED"
		if met {
			verdict = "met"
		}
		fmt.Printf("%-24s %-34s %8.3f against %8.3f %-4s %5.2f %s %g): %s\n", shortName(b),
			t.work, ourMedian, peerMedian, t.unit, ratio, wording, t.ratio, verdict)
	}
	b.SkipNow() // the lines above are the result
}

func median(figures []float64) float64 {
	slices.Sort(figures)
	return (figures[len(figures)/2] + figures[(len(figures)-1)/2]) / 2
}

func milliseconds(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds() * 1000
}

// cpuMilliseconds is all the processor time that a process has used, in the kernel too.
func cpuMilliseconds(t testing.TB, pid int) float64 {
	var used unix.Timespec
	check(t, unix.ClockGettime(int32(^pid<<3|2), &used)) // as clock_getcpuclockid makes it
	return float64(used.Nano()) / 1e6
}

// memoryMiB reads one figure of a process, such as VmRSS.
func memoryMiB(t testing.TB, pid int, figure string) float64 {
	_, line, _ := strings.Cut(readFile(t, fmt.Sprintf("/proc/%d/status", pid)), figure+":")
	var kib float64
	must[int](t)(fmt.Sscan(line, &kib))
	return kib / 1024
}

func nodePeer(t testing.TB, path string) string {
	if _, err := os.Stat("e2e/testdata/peers/node_modules"); err != nil {
		missing(t, "the Node peers are not installed; `make bench` installs them")
	}
	return must[string](t)(filepath.Abs(filepath.Join("e2e/testdata/peers", path)))
}

// shortName leaves out the benchmark's function.
func shortName(b *testing.B) string {
	_, name, _ := strings.Cut(b.Name(), "/")
	return name
}
