package tools

import (
	"context"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/announcer"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/internal/settings"
	"mcpdesk/server/store"
)

// mqttHandlers sets and tests the MQTT broker.
type mqttHandlers struct {
	store    *store.Store
	settings *settings.Live
	prober   *announcer.Prober
}

type setMQTTArgs struct {
	settings.MQTTPatch
	Test bool `json:"test,omitempty" jsonschema:"also send one test message, and say whether the broker took it"`
}

type mqttView struct {
	mqttSummary
	URL         string `json:"url"`
	Username    string `json:"username"`
	HasPassword bool   `json:"hasPassword"`
}

func mqttViewOf(m settings.MQTT) mqttView {
	return mqttView{mqttSummary: mqttSummaryOf(m), URL: m.URL, Username: m.Username, HasPassword: m.Password != ""}
}

type mqttTest struct {
	OK    bool   `json:"ok"`
	Topic string `json:"topic"`
	Error string `json:"error,omitempty"`
}

// The states of a BrokerStatus.
const (
	brokerUnset      = "unset"
	brokerFailing    = "failing"
	brokerIdle       = "idle"
	brokerPublishing = "publishing"
)

// BrokerStatus says whether events reach the broker.
type BrokerStatus struct {
	State   string `json:"state" jsonschema:"unset; failing; idle, while no kind of event is on; or publishing"`
	Summary string `json:"summary"`
}

// brokerStatus finds out with probe whether the broker takes a connection.
func brokerStatus(ctx context.Context, state *settings.State, probe func(context.Context, settings.MQTT) error) BrokerStatus {
	config := state.MQTT
	if config.URL == "" {
		return BrokerStatus{brokerUnset, "No broker is set, so nothing is published."}
	}
	if err := probe(ctx, config); err != nil {
		cause := journal.MaskText(err.Error(), config.Password)
		return BrokerStatus{brokerFailing, "Nothing reaches " + config.URL + " (" + cause + "). " +
			"Check the broker's address and login. Events wait for it meanwhile."}
	}
	if len(state.Events) == 0 {
		return BrokerStatus{brokerIdle, "The broker answers, but no kind of event is switched on, so nothing is published."}
	}
	return BrokerStatus{brokerPublishing, "The broker answers, and announced events are published to " + config.URL + "."}
}

type setMQTTResult struct {
	outcome
	MQTT            mqttView     `json:"mqtt"`
	Broker          BrokerStatus `json:"broker" jsonschema:"whether events reach it, found by connecting"`
	PasswordDropped bool         `json:"passwordDropped,omitempty" jsonschema:"the broker changed and no password was given, so the saved one is gone"`
	Test            *mqttTest    `json:"test,omitempty"`
}

var errNoBroker = desk.Refuse("Pass a url as well.", "There is no broker to test.")

func (h mqttHandlers) setMQTT(ctx context.Context, args setMQTTArgs) (result setMQTTResult, err error) {
	state := accessOf(ctx).state
	if args.MQTTPatch != (settings.MQTTPatch{}) {
		result.PasswordDropped, err = h.saveMQTT(ctx, args)
		if err != nil {
			return result, err
		}
		state, err = h.settings.Current(ctx)
		if err != nil {
			return result, err
		}
	}
	if args.Test && state.MQTT.URL == "" {
		return result, errNoBroker
	}

	probe := h.prober.Recent
	if args != (setMQTTArgs{}) {
		probe = h.prober.Probe // whoever saves or tests may have just mended the broker, so a recent finding will not do
	}
	result.MQTT = mqttViewOf(state.MQTT)
	result.Broker = brokerStatus(ctx, state, probe)
	next := result.Broker.Summary
	if args.Test {
		result.Test = testBroker(ctx, state.MQTT)
		if !result.Test.OK {
			next = "The settings are saved, but the test failed. Check the broker's address and login; events wait for it meanwhile."
		}
	}
	if result.PasswordDropped {
		next += " The saved password is never sent to another broker: ask the user for this one's."
	}
	result.outcome = succeeded(next)
	return result, nil
}

func testBroker(ctx context.Context, config settings.MQTT) *mqttTest {
	topic, err := announcer.SendTest(ctx, config)
	if err != nil {
		return &mqttTest{Topic: topic, Error: journal.MaskText(err.Error(), config.Password)}
	}
	return &mqttTest{OK: true, Topic: topic}
}

func (h mqttHandlers) saveMQTT(ctx context.Context, args setMQTTArgs) (passwordDropped bool, err error) {
	err = h.store.ChangeSettings(ctx, func(document *settings.Document) (events.Event, error) {
		config := &document.MQTT
		hadPassword := config.Password != ""
		if err := config.Apply(args.MQTTPatch); err != nil {
			return events.Event{}, err
		}
		if args.Test && config.URL == "" {
			return events.Event{}, errNoBroker
		}
		passwordDropped = hadPassword && config.Password == "" && args.Password == nil && config.URL != ""
		return events.New(events.Settings, events.Notice, "settings", "Changed: mqtt.", settingsChange{[]string{"mqtt"}}), nil
	})
	return passwordDropped, err
}
