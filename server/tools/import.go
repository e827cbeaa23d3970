package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"mcpdesk/server/desk"
	"mcpdesk/server/internal/settings"
)

type importedRow struct {
	settings.Patch
	MQTT object `json:"mqtt,omitempty" jsonschema:"not imported, since an export holds no broker; use set_mqtt"`
}

type importArgs struct {
	Settings object `json:"settings,omitempty" jsonschema:"the row from run_query with schema settings; or pass its fields as the arguments"`
	importedRow
}

type importResult struct {
	settingsResult
	Skipped []string `json:"skipped,omitempty" jsonschema:"the MQTT options that differ from this server's, and were not imported"`
}

func (h settingsHandlers) importSettings(ctx context.Context, args importArgs) (importResult, error) {
	if err := args.unwrapRow(); err != nil {
		return importResult{}, err
	}
	if args.MQTT != nil && len(args.Names()) == 0 {
		return importResult{}, desk.Refuse("Call set_mqtt.",
			"Only MQTT options were given. An import leaves the broker alone, so nothing changed.")
	}
	saved, err := h.changeSettings(ctx, args.Names(), func(document *settings.Document, tools []settings.Tool) error {
		return document.Import(args.Patch, tools)
	})
	if err != nil {
		return importResult{}, err
	}
	result := importResult{saved, differingOptions(args.MQTT, accessOf(ctx).state.MQTT)}
	if len(result.Skipped) > 0 {
		result.Next += " Tell the user that " + strings.Join(result.Skipped, ", ") + " were skipped; set_mqtt changes them."
	}
	return result, nil
}

// unwrapRow moves the fields of the settings argument, if there is one, to where single fields go.
func (args *importArgs) unwrapRow() error {
	row := args.Settings
	if row == nil {
		return nil
	}
	if len(args.Names()) > 0 {
		return desk.Refuse("Pass one or the other.", "Both settings and single fields were given.")
	}
	// A person often saves run_query's whole answer, and not only its row.
	var answer struct{ Rows []object }
	if json.Unmarshal(row, &answer) == nil && len(answer.Rows) == 1 {
		row = answer.Rows[0]
	}
	return decodeStrictly("setting", row, &args.importedRow)
}

// differingOptions names the imported MQTT options that differ from this server's.
// Every export has MQTT options, so those that are equal are not worth a warning.
func differingOptions(imported object, current settings.MQTT) []string {
	if imported == nil {
		return nil
	}
	var given, holding map[string]any
	if json.Unmarshal(imported, &given) != nil {
		return []string{"mqtt"}
	}
	_ = json.Unmarshal(mustJSON(mqttViewOf(current)), &holding) // our own type always decodes

	var names []string
	for name, value := range given {
		if held, known := holding[name]; !known || held != value {
			names = append(names, "mqtt."+name)
		}
	}
	slices.Sort(names)
	return names
}
