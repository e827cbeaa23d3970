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

func (s *Service) importSettings(ctx context.Context, args importArgs) (importResult, error) {
	if row := args.Settings; row != nil {
		if len(args.Names()) > 0 {
			return importResult{}, desk.Refuse("Pass one or the other.", "Both settings and single fields were given.")
		}
		var whole struct{ Rows []object } // what a person saves is often the whole answer
		if json.Unmarshal(row, &whole) == nil && len(whole.Rows) == 1 {
			row = whole.Rows[0]
		}
		if err := decodeStrictly("setting", row, &args.importedRow); err != nil {
			return importResult{}, err
		}
	}
	if args.MQTT != nil && len(args.Names()) == 0 {
		return importResult{}, desk.Refuse("Call set_mqtt.",
			"Only MQTT options were given. An import leaves the broker alone, so nothing changed.")
	}
	saved, err := s.changeSettings(ctx, args.Names(), func(document *settings.Document, tools []settings.Tool) error {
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

// differingOptions names the imported MQTT options that do not hold here. Every export has some, so equal ones are no news.
func differingOptions(imported object, current settings.MQTT) []string {
	if imported == nil {
		return nil
	}
	var given, holding map[string]any
	if json.Unmarshal(imported, &given) != nil {
		return []string{"mqtt"}
	}
	_ = json.Unmarshal(mustJSON(viewOf(current)), &holding) // our own type always decodes

	var names []string
	for name, value := range given {
		if held, known := holding[name]; !known || held != value {
			names = append(names, "mqtt."+name)
		}
	}
	slices.Sort(names)
	return names
}
