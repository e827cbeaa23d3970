package tools

import (
	"cmp"
	"context"
	"strings"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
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
