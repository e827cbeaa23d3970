package events

import (
	"fmt"
	"math"
	"runtime"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/load"
	"github.com/shirou/gopsutil/v4/mem"
)

// Load is how busy the server's machine is. A figure that the system does not give is null.
type Load struct {
	CPUs          int      `json:"cpus"`
	CPUPercent    *float64 `json:"cpu_percent" jsonschema:"of all cores, since the last reading"`
	MemoryPercent *float64 `json:"memory_percent"`
	MemoryTotalMB *uint64  `json:"memory_total_mb"`
	Load1         *float64 `json:"load_1m" jsonschema:"the load average over a minute"`
}

// MeasureLoad reads the machine's load without waiting.
func MeasureLoad() Load {
	rounded := func(value float64) *float64 { return new(math.Round(value*100) / 100) }
	measured := Load{CPUs: runtime.NumCPU()}
	if percent, err := cpu.Percent(0, false); err == nil && len(percent) > 0 {
		measured.CPUPercent = rounded(percent[0])
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		measured.MemoryPercent, measured.MemoryTotalMB = rounded(memory.UsedPercent), new(memory.Total>>20)
	}
	if average, err := load.Avg(); err == nil {
		measured.Load1 = rounded(average.Load1)
	}
	return measured
}

func (l Load) String() string {
	figure := func(value *float64, unit string) string {
		if value == nil {
			return "unknown"
		}
		return fmt.Sprint(*value, unit)
	}
	return fmt.Sprintf("CPU %s, memory %s, load %s", figure(l.CPUPercent, "%"), figure(l.MemoryPercent, "%"), figure(l.Load1, ""))
}
