//go:build cgo

package ui

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/checklist"
	"mcpdesk/app/form"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

// eventsPage has what causes events, beside the list of those that arrive.
type eventsPage struct {
	ui   *ui
	root fyne.CanvasObject

	streams *streams
	kinds   map[string]*widget.Check
	broker  *formView
	verdict *widget.RichText // on the broker
}

func compactField(name, title, hint string, choices ...string) formField {
	return formField{Field: form.Field{Name: name, Hint: hint, Choices: choices, Secret: name == "password"}, title: title}
}

func newEventsPage(u *ui) *eventsPage {
	p := &eventsPage{ui: u, streams: newStreams(u), kinds: map[string]*widget.Check{}, verdict: text()}
	tabs := newTabStrip()
	tab := func(title string, parts ...fyne.CanvasObject) {
		tabs.add(title, container.NewVScroll(container.NewVBox(parts...)))
	}
	tab("Listen", p.streams.controls)
	tab("Kinds", p.kindSwitches()...)
	tab("Send", p.senders()...)
	tab("MQTT", p.brokerForm()...)
	p.root = u.operator.frame("Events", columns{310, gap, 0}.row(card(tabs.content), layout.NewSpacer(), card(p.streams.heardView)),
		widget.NewButton("Test the subscription", p.testSubscription), primaryButton("Run the demo", theme.MediaPlayIcon(), p.runDemo))
	return p
}

func (p *eventsPage) content() fyne.CanvasObject { return p.root }

func (*eventsPage) draw(app.Snapshot) {}

func (p *eventsPage) read(ctx context.Context, server *tickets.Operator) func() {
	settings, _ := server.Settings(ctx) // a switch that is used says why it cannot be
	broker, err := server.MQTT(ctx, nil)
	return func() {
		for kind, check := range p.kinds {
			check.Checked = slices.Contains(settings.Events, kind) // a setter would act as if the user had chosen
			check.Refresh()
		}
		p.streams.drawHint(settings.Events)
		summary, _ := broker.Verdict()
		if err != nil {
			summary = sentence(err.Error())
		}
		setText(p.verdict, caption(summary))
		m := broker.MQTT
		p.broker.showSaved(map[string]string{"url": m.URL, "topicPrefix": m.TopicPrefix, "username": m.Username, "qos": strconv.Itoa(m.QoS), "retain": fmt.Sprint(m.Retain)})
	}
}

func (p *eventsPage) kindSwitches() []fyne.CanvasObject {
	parts := []fyne.CanvasObject{text(caption("The server announces only these, to every listener and to MQTT."))}
	for _, kind := range operate.Kinds {
		p.kinds[kind] = widget.NewCheck(kind, func(on bool) {
			p.ui.operator.does("Switching "+kind, func(ctx context.Context, server *tickets.Operator) (string, bool, error) {
				_, err := server.Announce(ctx, on, kind)
				return "Events of the kind " + kind + map[bool]string{true: " are on", false: " are off"}[on], true, err
			})
		})
		parts = append(parts, p.kinds[kind])
	}
	return parts
}

func (p *eventsPage) send(doing string, act func(context.Context, *tickets.Operator) (operate.Sent, error)) {
	p.ui.operator.does(doing, func(ctx context.Context, server *tickets.Operator) (string, bool, error) {
		sent, err := act(ctx, server)
		return sent.Summary, sent.Announced, err
	})
}

func (p *eventsPage) senders() []fyne.CanvasObject {
	line := newFormView(compactRow, compactField("message", "Line", ""), compactField("level", "Level", "", operate.Levels...), compactField("topic", "Topic", "general"))
	line.showSaved(map[string]string{"message": "Hello from MCP Desk", "level": "info"})
	timer := newFormView(compactRow, compactField("seconds", "Seconds", ""), compactField("every", "Every, s", ""))
	timer.showSaved(map[string]string{"seconds": fmt.Sprint(operate.DefaultTimer.Seconds), "every": fmt.Sprint(operate.DefaultTimer.Every)})
	push := func(doing string, clock bool) func() {
		return func() {
			number := func(name string) float64 {
				value, _ := strconv.ParseFloat(strings.TrimSpace(timer.values()[name]), 64) // 0 is refused, with the limits
				return value
			}
			wanted := operate.Timer{Seconds: number("seconds"), Every: number("every"), Clock: clock}
			p.send(doing, func(ctx context.Context, server *tickets.Operator) (operate.Sent, error) {
				return server.PushTimer(ctx, wanted)
			})
		}
	}
	return []fyne.CanvasObject{
		line.content, leading(widget.NewButton("Post the line", func() {
			typed := line.values()
			p.send("Posting the line", func(ctx context.Context, server *tickets.Operator) (operate.Sent, error) {
				return server.PostLine(ctx, typed["message"], typed["level"], typed["topic"])
			})
		})),
		widget.NewSeparator(), timer.content,
		leading(widget.NewButton("Push countdown", push("Pushing the countdown", false)), widget.NewButton("Push clock", push("Running the clock", true))),
		widget.NewSeparator(), leading(widget.NewButton("Open a test ticket", func() {
			p.send("Opening the ticket", func(ctx context.Context, server *tickets.Operator) (operate.Sent, error) {
				return server.OpenTestTicket(ctx)
			})
		})),
	}
}

func (p *eventsPage) brokerForm() []fyne.CanvasObject {
	p.broker = newFormView(compactRow, compactField("url", "Broker", "mqtt://localhost:1883"), compactField("topicPrefix", "Prefix", ""),
		compactField("username", "User", "None"), compactField("password", "Password", "Never shown"), compactField("qos", "QoS", "", "0", "1", "2"),
		formField{Field: form.Field{Name: "retain"}, title: "Retain", isSwitch: true})
	save := func(test bool) func() {
		return func() {
			sent, changes := p.broker.values(), p.broker.changes()
			if test {
				changes["test"] = "true"
			}
			p.ui.operator.job("Saving the broker", func(ctx context.Context, server *tickets.Operator) (func(), error) {
				broker, err := server.MQTT(ctx, changes)
				return func() {
					if maps.Equal(sent, p.broker.values()) { // or the user has typed on meanwhile
						p.broker.revert() // to drop the password; the rest is read again
					}
					summary, ok := broker.Verdict()
					if broker.TestFailed() {
						p.ui.fail("The settings are saved, but the test failed", errors.New(summary))
					} else {
						p.ui.say(summary, ok)
					}
				}, err
			})
		}
	}
	return []fyne.CanvasObject{p.broker.content, leading(primaryButton("Save", nil, save(false)), widget.NewButton("Save and send a test", save(true))), p.verdict}
}

func (p *eventsPage) testSubscription() {
	sse := p.streams.chosen().SSE
	p.ui.operator.tries("Testing the subscription", func(ctx context.Context, server *tickets.Operator) (checklist.Report, error) {
		return server.TestSubscription(ctx, sse)
	})
}

// runDemo first opens a stream, if there is none to hear it.
func (p *eventsPage) runDemo() {
	run := func() {
		p.ui.operator.job("Running the demo", func(ctx context.Context, server *tickets.Operator) (func(), error) {
			trial, err := server.RunEventDemo(ctx)
			return func() {
				if p.ui.say(trial.Summary, trial.OK); !trial.OK {
					p.ui.showReport("The demo", questionWidth, trialView(trial))
				}
			}, err
		})
	}
	if len(p.streams.open) > 0 {
		run()
		return
	}
	p.streams.listen(operate.Stream{}, run)
}
