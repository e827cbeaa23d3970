//go:build cgo

package ui

import (
	"context"
	"errors"
	"maps"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
)

// brokerView is the form of the MQTT broker to which a server publishes its events.
type brokerView struct {
	*shell
	operator *operator
	content  fyne.CanvasObject

	fields  *formView
	verdict *widget.RichText
}

func newBrokerView(sh *shell, operator *operator) *brokerView {
	v := &brokerView{shell: sh, operator: operator, verdict: text()}
	v.fields = newFormView(compactRow,
		inputField("url", "Broker", "mqtt://localhost:1883"),
		inputField("topicPrefix", "Prefix", ""),
		inputField("username", "User", "None"),
		secretField("password", "Password", "Never shown"),
		choiceField("qos", "QoS", "0", "1", "2"),
		switchField("retain", "Retain"))
	buttons := leading(
		primaryButton("Save", nil, func() { v.save(v.fields.changes()) }),
		widget.NewButton("Save and send a test", v.saveAndTest))
	v.content = container.NewVBox(v.fields.content, buttons, v.verdict)
	return v
}

func (v *brokerView) draw(broker operate.Broker, err error) {
	summary, _ := broker.Verdict()
	if err != nil {
		summary = sentence(err.Error())
	}
	setText(v.verdict, caption(summary))
	v.fields.showSaved(map[string]string{
		"url":         broker.MQTT.URL,
		"topicPrefix": broker.MQTT.TopicPrefix,
		"username":    broker.MQTT.Username,
		"qos":         strconv.Itoa(broker.MQTT.QoS),
		"retain":      strconv.FormatBool(broker.MQTT.Retain),
	})
}

func (v *brokerView) saveAndTest() {
	changes := v.fields.changes()
	changes["test"] = "true"
	v.save(changes)
}

func (v *brokerView) save(changes map[string]string) {
	sent := v.fields.values()
	v.operator.run("Saving the broker", func(ctx context.Context, server *tickets.Operator) (func(), error) {
		broker, err := server.MQTT(ctx, changes)
		return func() {
			if maps.Equal(sent, v.fields.values()) { // or the user has typed on meanwhile
				v.fields.revert() // to drop the password; the rest is read again
			}
			summary, ok := broker.Verdict()
			if broker.TestFailed() {
				v.dialogs.fail("The settings are saved, but the test failed", errors.New(summary))
			} else {
				v.status.say(summary, ok)
			}
		}, err
	})
}
