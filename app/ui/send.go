//go:build cgo

package ui

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

// sendView causes events: a line, a timer or a ticket.
type sendView struct {
	operator *operator
	content  fyne.CanvasObject

	line, timer *formView
}

func newSendView(operator *operator) *sendView {
	v := &sendView{operator: operator}
	v.line = newFormView(compactRow,
		inputField("message", "Line", ""),
		choiceField("level", "Level", operate.Levels...),
		inputField("topic", "Topic", "general"))
	v.line.showSaved(map[string]string{"message": "Hello from MCP Desk", "level": "info"})
	v.timer = newFormView(compactRow, inputField("seconds", "Seconds", ""), inputField("every", "Every, s", ""))
	v.timer.showSaved(map[string]string{
		"seconds": fmt.Sprint(operate.DefaultTimer.Seconds),
		"every":   fmt.Sprint(operate.DefaultTimer.Every),
	})
	v.content = container.NewVBox(
		v.line.content,
		leading(widget.NewButton("Post the line", v.postLine)),
		widget.NewSeparator(),
		v.timer.content,
		leading(widget.NewButton("Push countdown", v.pushCountdown), widget.NewButton("Push clock", v.pushClock)),
		widget.NewSeparator(),
		leading(widget.NewButton("Open a test ticket", v.openTicket)))
	return v
}

func (v *sendView) postLine() {
	values := v.line.values()
	v.send("Posting the line", func(ctx context.Context, server *tickets.Operator) (operate.Sent, error) {
		return server.PostLine(ctx, values["message"], values["level"], values["topic"])
	})
}

func (v *sendView) pushCountdown() { v.pushTimer("Pushing the countdown", v.chosenTimer()) }

func (v *sendView) pushClock() {
	timer := v.chosenTimer()
	timer.Clock = true
	v.pushTimer("Running the clock", timer)
}

// chosenTimer has 0 for what is no number. That is refused, with the limits.
func (v *sendView) chosenTimer() operate.Timer {
	values := v.timer.values()
	seconds, _ := strconv.ParseFloat(strings.TrimSpace(values["seconds"]), 64)
	every, _ := strconv.ParseFloat(strings.TrimSpace(values["every"]), 64)
	return operate.Timer{Seconds: seconds, Every: every}
}

func (v *sendView) pushTimer(doing string, timer operate.Timer) {
	v.send(doing, func(ctx context.Context, server *tickets.Operator) (operate.Sent, error) {
		return server.PushTimer(ctx, timer)
	})
}

func (v *sendView) openTicket() {
	v.send("Opening the ticket", func(ctx context.Context, server *tickets.Operator) (operate.Sent, error) {
		return server.OpenTestTicket(ctx)
	})
}

func (v *sendView) send(doing string, work func(context.Context, *tickets.Operator) (operate.Sent, error)) {
	v.operator.runAndSay(doing, func(ctx context.Context, server *tickets.Operator) (string, bool, error) {
		sent, err := work(ctx, server)
		return sent.Summary, sent.Announced, err
	})
}
