package tools

import (
	"context"
	"strings"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
	"mcpdesk/server/store"
)

// settingsHandlers changes, imports and exports the settings.
type settingsHandlers struct {
	store    *store.Store
	settings *settings.Live
	registry *registry
}

// maxDemoRecord bounds the text that the demo set-up keeps in the settings.
const maxDemoRecord = 10_000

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

func mqttSummaryOf(m settings.MQTT) mqttSummary {
	return mqttSummary{Enabled: m.URL != "", TopicPrefix: m.TopicPrefix, QoS: m.QoS, Retain: m.Retain}
}

func settingsRowOf(state *settings.State) settingsRow {
	return settingsRow{state.Settings, mqttSummaryOf(state.MQTT)}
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

func (h settingsHandlers) updateSettings(ctx context.Context, args updateArgs) (settingsResult, error) {
	changed := args.Names()
	if args.DemoRecord != nil {
		changed = append(changed, "demoRecord")
	}
	return h.changeSettings(ctx, changed, func(document *settings.Document, tools []settings.Tool) error {
		if err := document.Apply(args.Patch, tools); err != nil {
			return err
		}
		if args.DemoRecord != nil {
			document.DemoRecord = *args.DemoRecord
		}
		return desk.OptionalText("demoRecord", document.DemoRecord, maxDemoRecord)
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

// settingsEdit changes the document. It is given the tools, so that it can check the names in a patch.
type settingsEdit func(*settings.Document, []settings.Tool) error

// changeSettings saves an edit, with an event that names the changed settings.
func (h settingsHandlers) changeSettings(ctx context.Context, changed []string, apply settingsEdit) (settingsResult, error) {
	change := settingsChange{changed}
	if len(change.Changed) == 0 {
		return settingsResult{}, desk.Refuse("Pass at least one. To read them, call run_query with schema settings.",
			"No setting was given, and nothing changed.")
	}
	tools := make([]settings.Tool, len(h.registry.tools))
	for i, t := range h.registry.tools {
		tools[i] = t.forRules()
	}
	err := h.store.ChangeSettings(ctx, func(document *settings.Document) (events.Event, error) {
		err := apply(document, tools)
		event := events.New(events.Settings, events.Notice, "settings", "Changed: "+strings.Join(change.Changed, ", ")+".", change)
		event.Announced = document.Announces(events.Settings)
		return event, err
	})
	if err != nil {
		return settingsResult{}, err
	}
	state, err := h.settings.Current(ctx)
	if err != nil {
		return settingsResult{}, err
	}
	return settingsResult{succeeded("The settings now hold in every process on this store."), change, settingsRowOf(state)}, nil
}

func listSettings(ctx context.Context, _ struct{}) ([]settingsRow, error) {
	return []settingsRow{settingsRowOf(accessOf(ctx).state)}, nil
}
