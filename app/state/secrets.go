package state

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/jsonc"
)

const (
	// Generate is the value of a secret setting that asks for a random one.
	Generate = "generate"

	hidden        = "***"
	formerKeys    = "former-keys"
	formerKeysMax = 20
)

// Masked is the settings without their secrets.
func (s Settings) Masked() Settings {
	for _, setting := range SettingTable {
		if field, isText := setting.field(&s).(*string); isText && setting.Secret && *field != "" {
			*field = hidden
		}
	}
	return s
}

// WatchSecrets returns what gives the API key and the admin login as they are now. It reads their file only when that has changed.
func (s Store) WatchSecrets() func() (Settings, error) {
	var mu sync.Mutex
	var read fs.FileInfo
	var secrets Settings
	var fault error
	return func() (Settings, error) {
		mu.Lock()
		defer mu.Unlock()
		now, err := os.Stat(s.secretsFile().path)
		if errors.Is(err, fs.ErrNotExist) {
			return defaultSettings, nil
		}
		if err != nil || read == nil || !ideconfig.IsUnchanged(read, now) {
			read, secrets = now, defaultSettings
			fault = readSettings(s.secretsFile(), &secrets)
		}
		return secrets, fault
	}
}

// KeepOrMake returns a secret setting. If that is still at its default, it first saves fresh as its value.
func (s Store) KeepOrMake(key, fresh string) (string, error) {
	setting := MustFind(key)
	settings, err := s.Read()
	if err != nil {
		return "", err
	}
	if present := setting.Value(settings); present != setting.Value(defaultSettings) {
		return present.(string), nil
	}
	if err := setting.Parse(fresh, &settings); err != nil {
		return "", err
	}
	_, err = s.Save(setting, settings)
	return fresh, err
}

// rememberReplacedKey keeps a digest of a key that is being replaced. It is how a header of ours is told from the user's own.
func rememberReplacedKey(document *jsonc.Document, setting Setting, was, wanted Settings) (*jsonc.Document, error) {
	old, _ := setting.Value(was).(string)
	isInEntries := setting.IsKey() || setting.Key == BridgeTokenKey
	if !isInEntries || old == "" || old == setting.Value(wanted) {
		return document, nil
	}
	digests := slices.Concat([]string{ticket.KeyDigest(old)}, was.formerKeys)
	return document.Set(digests[:min(len(digests), formerKeysMax)], formerKeys)
}

// HasReplaced reports whether a key was one of the settings' before another took its place.
func (s Settings) HasReplaced(key string) bool {
	return slices.Contains(s.formerKeys, ticket.KeyDigest(key))
}

// KeyDigests tells every key of ours, so that one is taken out of an entry that it is no longer for.
func (s Settings) KeyDigests() []string {
	digests := slices.Clone(s.formerKeys)
	for _, key := range []string{s.APIKey, s.RemoteKey, s.CodeEngineKey} {
		if key != "" {
			digests = append(digests, ticket.KeyDigest(key))
		}
	}
	return digests
}

// CheckKey says whether a key can be sent. Like the other checks, its error does not repeat the value.
func CheckKey(key string) error {
	if len(key) > 1000 || strings.Contains(key, "${") || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("a key goes in a header, so it must be at most 1,000 ASCII characters, with no space and no ${")
	}
	return nil
}

func checkAdminUser(name string) error {
	if len(name) > 100 || strings.ContainsFunc(name, func(r rune) bool { return r == ':' || unicode.IsControl(r) }) {
		return errors.New("admin-user must be at most 100 characters on one line, with no colon")
	}
	return nil
}

func checkPassword(password string) error {
	if len(password) > 1000 || strings.ContainsFunc(password, unicode.IsControl) {
		return errors.New("a password must be at most 1,000 characters on one line")
	}
	return nil
}
