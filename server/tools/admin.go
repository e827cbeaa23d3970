package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/announcer"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/internal/settings"
)

// settingsRow is the settings as any reader may see them: the broker's address and login are left out.
type settingsRow struct {
	settings.Settings
	MQTT mqttSummary `json:"mqtt"`
}

type mqttSummary struct {
	Enabled     bool   `json:"enabled"`
	TopicPrefix string `json:"topicPrefix"`
	QoS         int    `json:"qos"`
	Retain      bool   `json:"retain"`
}

func summarise(m settings.MQTT) mqttSummary {
	return mqttSummary{Enabled: m.URL != "", TopicPrefix: m.TopicPrefix, QoS: m.QoS, Retain: m.Retain}
}

func exported(state *settings.State) settingsRow {
	return settingsRow{state.Settings, summarise(state.MQTT)}
}

type settingsChange struct {
	Changed []string `json:"changed"`
}

type settingsResult struct {
	outcome
	settingsChange
	Settings settingsRow `json:"settings" jsonschema:"as they now stand"`
}

type updateArgs struct {
	settings.Patch
	DemoRecord *string `json:"demoRecord,omitempty" jsonschema:"kept by MCP Desk's demo set-up, so that it can be taken back; leave it out"`
}

func (s *Service) updateSettings(ctx context.Context, args updateArgs) (settingsResult, error) {
	changed := args.Names()
	if args.DemoRecord != nil {
		changed = append(changed, "demoRecord")
	}
	return s.changeSettings(ctx, changed, func(document *settings.Document, tools []settings.Tool) error {
		document.DemoRecord = *cmp.Or(args.DemoRecord, &document.DemoRecord)
		return cmp.Or(document.Apply(args.Patch, tools), desk.OptionalText("demoRecord", document.DemoRecord, 10_000))
	})
}

type demoRow struct {
	Record string `json:"record"`
}

func listDemo(ctx context.Context, _ struct{}) ([]demoRow, error) {
	if record := accessOf(ctx).state.DemoRecord; record != "" {
		return []demoRow{{record}}, nil
	}
	return nil, nil
}

func (s *Service) changeSettings(ctx context.Context, changed []string, apply func(*settings.Document, []settings.Tool) error) (settingsResult, error) {
	change := settingsChange{changed}
	if len(change.Changed) == 0 {
		return settingsResult{}, desk.Refuse("Pass at least one. To read them, call run_query with schema settings.", "No setting was given, and nothing changed.")
	}
	tools := make([]settings.Tool, len(s.tools))
	for i, t := range s.tools {
		tools[i] = t.guarded()
	}
	err := s.store.ChangeSettings(ctx, func(document *settings.Document) (events.Event, error) {
		err := apply(document, tools)
		event := events.New(events.Settings, events.Notice, "settings", "Changed: "+strings.Join(change.Changed, ", ")+".", change)
		event.Announced = document.Announces(events.Settings)
		return event, err
	})
	if err != nil {
		return settingsResult{}, err
	}
	state, err := s.settings.Current(ctx)
	if err != nil {
		return settingsResult{}, err
	}
	return settingsResult{succeeded("The settings now hold in every process on this store."), change, exported(state)}, nil
}

type importedRow struct {
	settings.Patch
	MQTT object `json:"mqtt,omitempty" jsonschema:"ignored, since an export holds no broker; use set_mqtt"`
}

type importArgs struct {
	Settings object `json:"settings,omitempty" jsonschema:"the row from run_query with schema settings; or pass its fields as the arguments"`
	importedRow
}

func (s *Service) importSettings(ctx context.Context, args importArgs) (settingsResult, error) {
	if row := args.Settings; row != nil {
		if len(args.Names()) > 0 {
			return settingsResult{}, desk.Refuse("Pass one or the other.", "Both settings and single fields were given.")
		}
		var whole struct{ Rows []object } // what a person saves is often the whole answer
		if json.Unmarshal(row, &whole) == nil && len(whole.Rows) == 1 {
			row = whole.Rows[0]
		}
		if err := decodeStrictly("setting", row, &args.importedRow); err != nil {
			return settingsResult{}, err
		}
	}
	return s.changeSettings(ctx, args.Names(), func(document *settings.Document, tools []settings.Tool) error {
		return document.Import(args.Patch, tools)
	})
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

func viewOf(m settings.MQTT) mqttView {
	return mqttView{summarise(m), m.URL, m.Username, m.Password != ""}
}

type mqttTest struct {
	OK    bool   `json:"ok"`
	Topic string `json:"topic"`
	Error string `json:"error,omitempty"`
}

type setMQTTResult struct {
	outcome
	MQTT mqttView  `json:"mqtt"`
	Test *mqttTest `json:"test,omitempty"`
}

func (s *Service) setMQTT(ctx context.Context, args setMQTTArgs) (result setMQTTResult, err error) {
	state := accessOf(ctx).state
	config := state.MQTT
	testable := func() error {
		if args.Test && config.URL == "" {
			return desk.Refuse("Pass a url as well.", "There is no broker to test.")
		}
		return nil
	}
	if args.MQTTPatch == (settings.MQTTPatch{}) {
		err = testable()
	} else {
		err = s.store.ChangeSettings(ctx, func(document *settings.Document) (events.Event, error) {
			if err := document.MQTT.Apply(args.MQTTPatch); err != nil {
				return events.Event{}, err
			}
			config = document.MQTT
			return events.New(events.Settings, events.Notice, "settings", "Changed: mqtt.", settingsChange{[]string{"mqtt"}}), testable()
		})
	}
	if err != nil {
		return result, err
	}

	next := "Announced events are published to the broker."
	if config.URL == "" {
		next = "Nothing is published. Pass a url to start."
	} else if len(state.Events) == 0 {
		next = "The broker is set, but no kind of event is announced. Switch some on with update_settings."
	}
	if args.Test {
		topic, err := announcer.SendTest(ctx, config)
		if result.Test = (&mqttTest{OK: err == nil, Topic: topic}); err != nil {
			result.Test.Error = journal.MaskText(err.Error(), config.Password)
			next = "The settings are saved, but the test failed. Check the broker's address and login; events wait for it meanwhile."
		}
	}
	result.outcome, result.MQTT = succeeded(next), viewOf(config)
	return result, nil
}
