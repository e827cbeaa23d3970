package app

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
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
	AuthMode       string `json:"auth-mode"`
	APIKey         string `json:"api-key"`
	AdminUser      string `json:"admin-user"`
	AdminPassword  string `json:"admin-password"`
	CORSOrigins    string `json:"cors-origins"`
	AdvancedPages  bool   `json:"advanced-pages"`
	StartAtLogin   bool   `json:"start-at-login"`

	Image             string `json:"image"`
	ContainerName     string `json:"container-name"`
	ContainerPort     int    `json:"container-port"`
	ContainerPassword string `json:"container-password"`

	LocalURL      string `json:"local-url"`
	RemoteURL     string `json:"remote-url"`
	RemoteKey     string `json:"remote-key"`
	CodeEngineURL string `json:"codeengine-url"`
	CodeEngineKey string `json:"codeengine-key"`

	BridgeToken string `json:"bridge-token"`

	formerKeys []string
	keysFor    map[diagnose.Place]string
}

const (
	probeAuto = "auto"
	authOff   = "off"
)

var defaultSettings = Settings{
	ProbeTarget: probeAuto, Port: 8787, WarnSplitStore: true, Theme: "system", LogLevel: "info",
	AdminUser: assets.DefaultAdmin, AdminPassword: assets.DefaultAdmin,
	Image: assets.ServerName + ":local", ContainerName: assets.ServerName,
}

// place is where a setting is kept.
type place int

const (
	inSettings place = iota
	inSecrets
	inStore
	inSystem
)

// Setting is a row of the table of settings.
type Setting struct {
	Key, Title, Help string
	Choices          []string
	field            func(*Settings) any // a *string, *int or *bool
	Secret           bool                // it is shown only on request, and can be generated
	Group            string              // the heading that it starts, if any
	keptIn           place
	check            func(string) error
	tidy             func(string) (string, error)
	forContainer     bool // the container is made with it
}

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

func mustFind(key string) Setting {
	return SettingTable[slices.IndexFunc(SettingTable, func(s Setting) bool { return s.Key == key })]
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

func (s Setting) parse(text string, into *Settings) (err error) {
	text = strings.TrimSpace(text)
	word := strings.ToLower(text)
	switch field := s.field(into).(type) {
	case *int:
		port, err := strconv.ParseUint(cmp.Or(text, "0"), 10, 16)
		if err != nil || port == 0 && s.Value(defaultSettings) != 0 {
			return fmt.Errorf("%s must be a number from 1 to 65535, not %q", s.Key, text)
		}
		*field = int(port)
	case *bool:
		*field = slices.Contains([]string{"true", "on", "yes", "1"}, word)
		if !*field && !slices.Contains([]string{"false", "off", "no", "0"}, word) {
			return fmt.Errorf("%s must be true or false (or on or off), not %q", s.Key, text)
		}
	case *string:
		if s.tidy != nil {
			*field, err = s.tidy(text)
			return err
		}
		if *field = text; s.check != nil {
			*field = cmp.Or(text, s.Value(defaultSettings).(string))
			return s.check(text)
		} else if s.Choices == nil {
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

// Settings reads the settings, all but AuthMode. With an error, a file's settings are their defaults.
func (a *App) Settings() (Settings, error) {
	settings := defaultSettings
	err := cmp.Or(a.readSettings(a.settingsFile(), &settings), a.readSettings(a.secretsFile(), &settings))
	settings.StartAtLogin = a.startsAtLogin()
	return settings, err
}

func (a *App) readSettings(file stateFile, into *Settings) error {
	document, err := file.read()
	if err != nil {
		return err
	}
	return settingsIn(file, document, into)
}

func settingsIn(file stateFile, document *jsonc.Document, into *Settings) error {
	settings := *into
	for key, value := range document.Get().Members() {
		setting, err := FindSetting(key)
		if err != nil {
			continue // a later release's, which stays in the file
		}
		if setting.keptIn == inSystem {
			continue // earlier releases let any unknown key stay
		}
		if setting.keptIn == inStore || (setting.keptIn == inSecrets) != file.secret {
			return file.fault(value.ErrorAt(fmt.Sprintf("%[1]s is not kept in this file: remove it, and use `mcpdesk config %[1]s`", setting.Key)))
		}
		text := string(value.Text())
		if text == "null" {
			continue
		}
		_ = value.Decode(&text) // a number or a boolean is read as it is spelt
		if err := setting.parse(text, &settings); err != nil {
			return file.fault(value.ErrorAt(err.Error()))
		}
	}
	if file.secret {
		_ = document.Get(formerKeys).Decode(&settings.formerKeys) // without them, an old header is left to Diagnose
		_ = document.Get(keysFor).Decode(&settings.keysFor)       // without this, no key is sent
	}
	*into = settings
	return nil
}
