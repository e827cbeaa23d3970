//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/checklist"
	"mcpdesk/diagnose"
)

func passOrFail(ok bool) diagnose.Status {
	if ok {
		return diagnose.Pass
	}
	return diagnose.Fail
}

// verdict is a report's summary, in green or red.
func verdict(summary string, ok bool) *widget.RichText {
	color := theme.ColorNameError
	if ok {
		color = theme.ColorNameSuccess
	}
	return text(tinted(color, strong(summary)))
}

func checklistView(report checklist.Report) fyne.CanvasObject {
	items := []fyne.CanvasObject{verdict(report.Summary, report.OK)}
	for _, step := range report.Steps {
		body := text(strong(step.Name), caption(sentence(step.Detail)), plain(step.Next))
		items = append(items, finding(step.Status, body))
	}
	return rows(items)
}

// shortened shows the start of a text: laying out a result at a server's limits would stall the window.
func shortened(style func(string) *widget.TextSegment, whole string) fyne.CanvasObject {
	start := firstRunes(whole, 8_000)
	if start == whole {
		return text(style(whole))
	}
	return text(style(start), caption("This is shortened. Copy gives all of it."))
}
