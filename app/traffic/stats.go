package traffic

import (
	"cmp"
	"math"
	"slices"
)

// ToolStats sums up the calls of one tool.
type ToolStats struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`
	Calls  int    `json:"calls"`
	// Errors counts those that failed, were refused or were never answered.
	Errors int `json:"errors"`
	// Median and P95 are in milliseconds, of the calls that the server answered.
	Median float64 `json:"median_ms"`
	P95    float64 `json:"p95_ms"`
}

// toolCall is as much of a call as the sums need.
type toolCall struct {
	tool   toolKey
	status string
	took   int64
}

type toolKey struct{ server, name string }

// Stats gives a row for each tool, the most called first.
func (s Service) Stats(filter Filter) (Page[ToolStats], error) {
	calls, err := query(s, filter, func(e entry) bool { return e.isCall && e.tool != "" }, func(e entry) toolCall {
		return toolCall{toolKey{e.session.launch.Server, e.tool}, e.status, e.took}
	})
	byTool := map[toolKey][]toolCall{}
	for _, call := range calls.Found {
		byTool[call.tool] = append(byTool[call.tool], call)
	}
	page := Page[ToolStats]{Found: []ToolStats{}, Dropped: calls.Dropped, Cursor: calls.Cursor}
	for tool, calls := range byTool {
		page.Found = append(page.Found, sumUp(tool, calls))
	}
	slices.SortFunc(page.Found, func(a, b ToolStats) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Server, b.Server), cmp.Compare(a.Tool, b.Tool))
	})
	return page, err
}

func sumUp(tool toolKey, calls []toolCall) ToolStats {
	stats := ToolStats{Server: tool.server, Tool: tool.name, Calls: len(calls)}
	var times []int64
	for _, call := range calls {
		if isFailure(call.status) {
			stats.Errors++
		}
		if call.status == StatusOK || call.status == StatusError {
			times = append(times, call.took)
		}
	}
	if len(times) > 0 {
		slices.Sort(times)
		stats.Median, stats.P95 = percentile(times, 50), percentile(times, 95)
	}
	return stats
}

// percentile is the least of the sorted times that so many percent of them do not exceed.
func percentile(times []int64, percent float64) float64 {
	rank := int(math.Ceil(percent * float64(len(times)) / 100))
	return milliseconds(times[rank-1])
}
