//go:build cgo

package ui

import (
	"cmp"
	"fmt"
	"slices"

	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/traffic"
)

// trafficKind is what one tab of the Traffic page lists.
type trafficKind struct {
	title, noun string
	columns     []string
	widths      columns
	// read is called off the UI thread.
	read                    func(traffic.Service, traffic.Filter) (trafficRows, error)
	isOfTools, isOfLaunches bool
}

var trafficKinds = []trafficKind{{
	title: "Calls", noun: "call", read: readCalls,
	columns: []string{"Time", "Editor", "Server", "Call", "Status", "Took"},
	widths:  columns{104, 104, 104, 0, 100, 76},
}, {
	title: "Messages and stderr", noun: "message", read: readMessages,
	columns: []string{"Time", "Server", "From", "Message", "Status", "Content"},
	widths:  columns{104, 104, 90, 140, 100, 0},
}, {
	title: "By tool", noun: "tool", read: readToolStats, isOfTools: true,
	columns: []string{"Server", "Tool", "Calls", "Errors", "Median", "95th percentile"},
	widths:  columns{130, 0, 76, 70, 84, 112},
}, {
	title: "Launches", noun: "launch", read: readLaunches, isOfLaunches: true,
	columns: []string{"Time", "Editor", "Server", "Outcome"},
	widths:  columns{104, 120, 130, 0},
}}

// trafficRows has the newest first.
type trafficRows struct {
	rows     []trafficRow
	hasOlder bool
	dropped  int64
}

// trafficRow is made off the UI thread, since a body can be long.
type trafficRow struct {
	id                   string
	server, editor, tool string
	texts                []*widget.TextSegment
	panes                func() []pane
	// repeatableCall is the name of a call of a tool, or is empty.
	repeatableCall string
}

func (r trafficRow) key() string { return r.id }

func (r trafficRow) cells() []*widget.TextSegment { return r.texts }

func rowsOf[T any](page traffic.Page[T], limit int, rowOf func(T) trafficRow) trafficRows {
	found := trafficRows{hasOlder: len(page.Found) == limit, dropped: page.Dropped}
	for _, each := range slices.Backward(page.Found) {
		found.rows = append(found.rows, rowOf(each))
	}
	return found
}

func readCalls(service traffic.Service, filter traffic.Filter) (trafficRows, error) {
	page, err := service.Calls(filter)
	return rowsOf(page, filter.Limit, callRow), err
}

func callRow(call traffic.Call) trafficRow {
	row := trafficRow{id: call.Call, server: call.Server, editor: call.Editor, tool: call.Tool}
	name := muted(flat(call.Method))
	if call.From == traffic.FromServer {
		name.Text += ", from the server"
	}
	if call.Tool != "" {
		name = plain(flat(call.Tool))
		row.repeatableCall = call.Call
	}
	took := ""
	if call.Answer != nil {
		took = latency(call.Milliseconds)
	}
	row.texts = []*widget.TextSegment{
		clockTime(call.Time), plain(editorName(call.Editor)), plain(flat(call.Server)), name, statusText(call.Status), muted(took),
	}
	row.panes = func() []pane { return callPanes(call) }
	return row
}

func readMessages(service traffic.Service, filter traffic.Filter) (trafficRows, error) {
	page, err := service.Messages(filter)
	// Lines that came in one write have the same time, so they are numbered.
	counts := map[string]int{}
	return rowsOf(page, filter.Limit, func(message traffic.Message) trafficRow {
		row := messageRow(message)
		counts[row.id]++
		row.id = fmt.Sprint(row.id, " ", counts[row.id])
		return row
	}), err
}

func messageRow(message traffic.Message) trafficRow {
	const longestGist = 100
	from := editorName(message.Editor)
	if message.From != traffic.FromEditor {
		from = message.From
	}
	name := plain(flat(cmp.Or(message.Tool, message.Method)))
	gist := singleSpaced(firstRunes(message.Gist(), longestGist))
	return trafficRow{
		id:     fmt.Sprint(message.Session, " ", message.Time.UnixMicro()),
		server: message.Server, editor: message.Editor, tool: message.Tool,
		texts: []*widget.TextSegment{
			clockTime(message.Time), plain(flat(message.Server)), plain(from), name, statusText(message.Status), muted(gist),
		},
		panes: func() []pane { return []pane{messagePane(messageTitle(message), message)} },
	}
}

func readToolStats(service traffic.Service, filter traffic.Filter) (trafficRows, error) {
	filter.Limit = 0 // the figures are of the whole record
	page, err := service.Stats(filter)
	found := trafficRows{dropped: page.Dropped}
	for _, stats := range page.Found {
		found.rows = append(found.rows, statsRow(stats))
	}
	return found, err
}

func statsRow(stats traffic.ToolStats) trafficRow {
	failures := plain(withCommas(stats.Errors))
	if stats.Errors > 0 {
		failures = tinted(theme.ColorNameError, failures)
	}
	return trafficRow{
		id: stats.Tool + " of " + stats.Server, server: stats.Server, tool: stats.Tool,
		texts: []*widget.TextSegment{
			plain(flat(stats.Server)), plain(flat(stats.Tool)), plain(withCommas(stats.Calls)), failures,
			plain(latency(stats.Median)), plain(latency(stats.P95)),
		},
	}
}

func readLaunches(service traffic.Service, filter traffic.Filter) (trafficRows, error) {
	sessions, err := service.Launches(filter)
	page := traffic.Page[traffic.Session]{Found: sessions}
	for _, session := range sessions {
		page.Dropped += session.Dropped
	}
	return rowsOf(page, filter.Limit, launchRow), err
}

func launchRow(session traffic.Session) trafficRow {
	outcome := plain(capitalised(flat(session.Outcome())))
	if session.HasFailed() {
		outcome = tinted(theme.ColorNameError, outcome)
	}
	return trafficRow{
		id: session.ID, server: session.Server, editor: session.Editor,
		texts: []*widget.TextSegment{clockTime(session.Time), plain(editorName(session.Editor)), plain(flat(session.Server)), outcome},
		panes: func() []pane { return launchPanes(session) },
	}
}
