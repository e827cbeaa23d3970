package app

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// Settings is what the user has chosen.
type Settings struct {
	Project        string `json:"project"`
	ProbeTarget    string `json:"probe-target"`
	Port           int    `json:"port"`
	AutoConnect    bool   `json:"auto-connect"`
	WarnSplitStore bool   `json:"warn-split-store"`
	Theme          string `json:"theme"`
	LogLevel       string `json:"log-level"`
}

const probeAuto = "auto"

var defaultSettings = Settings{ProbeTarget: probeAuto, Port: 8787, WarnSplitStore: true, Theme: "system", LogLevel: "info"}

// Setting is a row of the table of settings.
type Setting struct {
	Key, Title, Help string
	Choices          []string
	field            func(*Settings) any // a *string, *int or *bool
}

// The keys that the views set from their own controls.
const (
	ProjectKey        = "project"
	AutoConnectKey    = "auto-connect"
	WarnSplitStoreKey = "warn-split-store"
	portKey           = "port"
)

// SettingTable lists every setting. A new setting is a new row, and a field of Settings.
var SettingTable = []Setting{{
	Key: ProjectKey, Title: "Project folder", Help: "The project that the window and tray register in and diagnose.",
	field: func(s *Settings) any { return &s.Project },
}, {
	Key: "probe-target", Title: "Probe target", Help: "auto uses the running server, or else a stdio child.",
	Choices: []string{probeAuto, "native-http"}, field: func(s *Settings) any { return &s.ProbeTarget },
}, {
	Key: portKey, Title: "Port", Help: "Where the server listens, from its next start.",
	field: func(s *Settings) any { return &s.Port },
}, {
	Key: "log-level", Title: "Log level", Help: "How much the server logs, from its next start.",
	Choices: []string{"debug", "info", "warn", "error"}, field: func(s *Settings) any { return &s.LogLevel },
}, {
	Key: "theme", Title: "Theme", Help: "The window's colours.",
	Choices: []string{"system", "light", "dark"}, field: func(s *Settings) any { return &s.Theme },
}, {
	Key: AutoConnectKey, Title: "Auto-connect", Help: "Add a missing stdio entry to the project's files.",
	field: func(s *Settings) any { return &s.AutoConnect },
}, {
	Key: WarnSplitStoreKey, Title: "Store warning", Help: "Say when chat reaches another store than the app.",
	field: func(s *Settings) any { return &s.WarnSplitStore },
}}

// FindSetting finds a row by its key, in any letter case and with any dashes or underscores.
func FindSetting(key string) (Setting, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	keys := make([]string, len(SettingTable))
	for i, setting := range SettingTable {
		if keys[i] = setting.Key; strings.EqualFold(plain(key), plain(setting.Key)) {
			return setting, nil
		}
	}
	return Setting{}, Usagef("unknown setting %q: choose from %s", key, strings.Join(keys, ", "))
}

// Value is the setting's string, int or bool in settings.
func (s Setting) Value(settings Settings) any {
	switch field := s.field(&settings).(type) {
	case *int:
		return *field
	case *bool:
		return *field
	default:
		return *field.(*string)
	}
}

func (s Setting) parse(text string, into *Settings) error {
	text = strings.TrimSpace(text)
	word := strings.ToLower(text)
	switch field := s.field(into).(type) {
	case *int:
		port, err := strconv.ParseUint(text, 10, 16)
		if err != nil || port == 0 {
			return fmt.Errorf("%s must be a number from 1 to 65535, not %q", s.Key, text)
		}
		*field = int(port)
	case *bool:
		*field = slices.Contains([]string{"true", "on", "yes", "1"}, word)
		if !*field && !slices.Contains([]string{"false", "off", "no", "0"}, word) {
			return fmt.Errorf("%s must be true or false, not %q", s.Key, text)
		}
	case *string:
		if *field = text; s.Choices == nil {
			return nil
		}
		if *field = word; !slices.Contains(s.Choices, word) {
			return fmt.Errorf("%s must be one of %s, not %q", s.Key, strings.Join(s.Choices, ", "), text)
		}
	}
	return nil
}

func (a *App) settingsFile() stateFile {
	return stateFile{path: filepath.Join(a.home, "settings.json"), version: 1}
}

// Settings reads the settings. With an error, it returns the defaults.
func (a *App) Settings() (Settings, error) {
	document, err := a.settingsFile().read()
	if err != nil {
		return defaultSettings, err
	}
	return a.settingsIn(document)
}

func (a *App) settingsIn(document *jsonc.Document) (Settings, error) {
	settings := defaultSettings
	for key, value := range document.Get().Members() {
		setting, err := FindSetting(key)
		if err != nil {
			continue // a later release's, which stays in the file
		}
		text := string(value.Text())
		_ = value.Decode(&text) // a number or a boolean is read as it is spelt
		if err := setting.parse(text, &settings); err != nil {
			return defaultSettings, a.settingsFile().fault(value.ErrorAt(err.Error()))
		}
	}
	return settings, nil
}

// Set changes one setting, from text as a person types it.
func (a *App) Set(key, text string) error {
	defer a.changed()
	setting, err := FindSetting(key)
	if err == nil && setting.Key == ProjectKey {
		text, err = a.projectFolder(text)
	}
	if err != nil {
		return err
	}
	var wanted Settings
	if err := setting.parse(text, &wanted); err != nil {
		return UsageError{err}
	}
	return a.settingsFile().update(func(document *jsonc.Document) (*jsonc.Document, error) {
		if _, err := a.settingsIn(document); err != nil {
			return nil, err
		}
		spelt := setting.Key
		for key := range document.Get().Members() {
			if found, _ := FindSetting(key); found.Key == setting.Key {
				spelt = key
			}
		}
		return document.Set(setting.Value(wanted), spelt)
	})
}
