//go:build cgo

package ui

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/checklist"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

// eventsPage has what causes events, beside the list of those that arrive.
type eventsPage struct {
	*shell
	operator *operator
	root     fyne.CanvasObject

	heard   *heardList
	streams *streamsView
	kinds   map[string]*widget.Check
	broker  *brokerView
}

func newEventsPage(sh *shell, operator *operator) *eventsPage {
	heard := newHeardList(sh)
	p := &eventsPage{
		shell:    sh,
		operator: operator,
		heard:    heard,
		streams:  newStreamsView(sh, operator, heard),
		kinds:    map[string]*widget.Check{},
		broker:   newBrokerView(sh, operator),
	}
	tabs := newTabStrip()
	tabs.add("Listen", container.NewVScroll(p.streams.content))
	tabs.add("Kinds", container.NewVScroll(p.kindSwitches()))
	tabs.add("Send", container.NewVScroll(newSendView(operator).content))
	tabs.add("MQTT", container.NewVScroll(p.broker.content))
	body := columns{310, gap, 0}.row(card(tabs.content), layout.NewSpacer(), card(heard.content))
	p.root = operator.frame("Events", body,
		widget.NewButton("Test the subscription", p.testSubscription),
		primaryButton("Run the demo", theme.MediaPlayIcon(), p.runDemo))
	return p
}

func (p *eventsPage) content() fyne.CanvasObject { return p.root }

func (*eventsPage) draw(app.Snapshot) {}

func (p *eventsPage) read(ctx context.Context, server *tickets.Operator) func() {
	settings, _ := server.Settings(ctx) // a switch that is used says why it cannot be
	broker, brokerErr := server.MQTT(ctx, nil)
	return func() {
		for kind, check := range p.kinds {
			check.Checked = slices.Contains(settings.Events, kind) // a setter would act as if the user had chosen
			check.Refresh()
		}
		p.heard.drawHint(settings.Events)
		p.broker.draw(broker, brokerErr)
	}
}

func (p *eventsPage) kindSwitches() fyne.CanvasObject {
	parts := []fyne.CanvasObject{text(caption("The server announces only these, to every listener and to MQTT."))}
	for _, kind := range operate.Kinds {
		p.kinds[kind] = widget.NewCheck(kind, func(on bool) { p.switchKind(kind, on) })
		parts = append(parts, p.kinds[kind])
	}
	return container.NewVBox(parts...)
}

func (p *eventsPage) switchKind(kind string, on bool) {
	summary := "Events of the kind " + kind + " are off"
	if on {
		summary = "Events of the kind " + kind + " are on"
	}
	p.operator.runAndSay("Switching "+kind, func(ctx context.Context, server *tickets.Operator) (string, bool, error) {
		_, err := server.Announce(ctx, on, kind)
		return summary, true, err
	})
}

func (p *eventsPage) testSubscription() {
	const doing = "Testing the subscription"
	overSSE := p.streams.chosen().SSE
	p.operator.runChecklist(doing, func(ctx context.Context, server *tickets.Operator) (checklist.Report, error) {
		return server.TestSubscription(ctx, overSSE)
	})
}

// runDemo first opens a stream, if there is none to hear it.
func (p *eventsPage) runDemo() {
	if len(p.streams.open) == 0 {
		p.streams.listen(operate.Stream{}, p.sendDemoEvents)
		return
	}
	p.sendDemoEvents()
}

func (p *eventsPage) sendDemoEvents() {
	p.operator.run("Running the demo", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		report, err := server.RunEventDemo(ctx)
		return func() {
			p.status.say(report.Summary, report.OK)
			if !report.OK {
				p.dialogs.showReport("The demo", questionWidth, checklistView(report))
			}
		}, err
	})
}
