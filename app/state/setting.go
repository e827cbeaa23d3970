package state

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/app/usage"
)

// keeper is where a setting is kept.
type keeper int

const (
	inSettings keeper = iota
	inSecrets
	inTicketStore
	inSystem
)

// Setting is a row of the table of settings.
type Setting struct {
	Key, Title, Help string
	Choices          []string
	// Secret is shown only on request, and can be generated.
	Secret bool
	// Group is the heading that it starts, if any.
	Group string
	// ForContainer says that the container is made with it.
	ForContainer bool

	field  func(*Settings) any // a *string, *int or *bool
	keptIn keeper
	check  func(string) error
	tidy   func(string) (string, error)
}

// FindSetting finds a row by its key, in any letter case and with any dashes or underscores.
func FindSetting(key string) (Setting, error) {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	var keys []string
	for _, setting := range SettingTable {
		if strings.EqualFold(plain(key), plain(setting.Key)) {
			return setting, nil
		}
		keys = append(keys, setting.Key)
	}
	return Setting{}, usage.Errorf("unknown setting %q: choose from %s", key, strings.Join(keys, ", "))
}

// MustFind is for a key that the program itself spells.
func MustFind(key string) Setting {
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

// IsKey reports whether the setting is a key that editors' entries may hold.
func (s Setting) IsKey() bool { return strings.HasSuffix(s.Key, "-key") }

// Parse reads the setting's value, as a person types it, into its field.
func (s Setting) Parse(text string, into *Settings) (err error) {
	text = strings.TrimSpace(text)
	switch field := s.field(into).(type) {
	case *int:
		*field, err = s.parseNumber(text)
	case *bool:
		*field, err = s.parseSwitch(text)
	case *string:
		*field, err = s.parseText(text)
	}
	return err
}

func (s Setting) parseNumber(text string) (int, error) {
	number, err := strconv.ParseUint(cmp.Or(text, "0"), 10, 16)
	if err != nil || number == 0 && s.Value(defaultSettings) != 0 {
		return 0, fmt.Errorf("%s must be a number from 1 to 65535, not %q", s.Key, text)
	}
	return int(number), nil
}

func (s Setting) parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "on", "yes", "1":
		return true, nil
	case "false", "off", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s must be true or false (or on or off), not %q", s.Key, text)
}

func (s Setting) parseText(text string) (string, error) {
	switch {
	case s.tidy != nil:
		return s.tidy(text)
	case s.check != nil:
		return cmp.Or(text, s.Value(defaultSettings).(string)), s.check(text)
	case s.Choices == nil:
		return text, nil
	case slices.Contains(s.Choices, strings.ToLower(text)):
		return strings.ToLower(text), nil
	}
	return "", fmt.Errorf("%s must be one of %s, not %q", s.Key, strings.Join(s.Choices, ", "), text)
}
