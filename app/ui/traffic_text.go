//go:build cgo

package ui

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/traffic"
	"mcpdesk/ideconfig"
)

func editorName(id string) string {
	if editor, err := ideconfig.EditorByID(id); err == nil {
		return editor.Name
	}
	return cmp.Or(flat(id), "Other client")
}

// clockTime is such as "14:02:59", or "3 Jan 14:02" for another day.
func clockTime(at time.Time) *widget.TextSegment {
	if isToday(at) {
		return muted(at.Local().Format(time.TimeOnly))
	}
	return muted(at.Local().Format("2 Jan 15:04"))
}

func latency(milliseconds float64) string {
	switch {
	case milliseconds == 0:
		return ""
	case milliseconds < 0.1:
		return "<0.1 ms"
	case milliseconds < 10:
		return fmt.Sprintf("%.1f ms", milliseconds)
	case milliseconds < 1000:
		return fmt.Sprintf("%.0f ms", milliseconds)
	}
	return fmt.Sprintf("%.1f s", milliseconds/1000)
}

func statusText(status string) *widget.TextSegment {
	switch status {
	case traffic.StatusOK:
		return tinted(theme.ColorNameSuccess, plain(status))
	case traffic.StatusPending:
		return tinted(theme.ColorNamePrimary, plain(status))
	case traffic.StatusCancelled, traffic.StatusRefused, traffic.StatusStray:
		return tinted(theme.ColorNameWarning, plain(status))
	}
	return tinted(theme.ColorNameError, plain(status))
}

func callPanes(call traffic.Call) []pane {
	answer := pane{title: "Answer"}
	switch {
	case call.Answer != nil:
		answer = messagePane(answer.title, *call.Answer)
	case call.Status == traffic.StatusPending:
		answer.note = "It has no answer yet."
	case call.Status == traffic.StatusCancelled:
		answer.note = "The call was cancelled before an answer came."
	default:
		answer.note = "The session ended before an answer came. Launches says how it ended."
	}
	return []pane{messagePane("Request", call.Message), answer}
}

func messageTitle(message traffic.Message) string {
	switch {
	case message.From == traffic.FromStderr:
		return "A line of stderr"
	case message.Status == traffic.StatusStray:
		return "A line that is no JSON-RPC message"
	}
	return "A message from the " + message.From
}

func messagePane(title string, message traffic.Message) pane {
	shown := pane{title: title, text: plaintext.IndentJSON(message.Body)}
	if message.From == traffic.FromStderr || message.Status == traffic.StatusStray {
		shown.text = message.Gist()
	}
	switch {
	case message.Shortened:
		shown.note = "shortened"
	case message.Masked:
		shown.note = "masked"
	}
	return shown
}

func launchPanes(session traffic.Session) []pane {
	target := "Command: " + strings.Join(session.Command, " ")
	if session.URL != "" {
		target = "URL: " + session.URL
	}
	facts := []string{
		target,
		"Folder: " + session.Folder,
		"Outcome: " + session.Outcome(),
		"Variables: " + cmp.Or(strings.Join(session.Variables, " "), "none"),
	}
	stderr := pane{title: "Last lines of stderr", text: strings.Join(session.Stderr, "\n")}
	if stderr.text == "" {
		stderr.note = "The server wrote nothing there."
	}
	return []pane{{title: "Launch", text: strings.Join(facts, "\n")}, stderr}
}
