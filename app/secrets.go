package app

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mcpdesk/diagnose"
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

func (a *App) secretsFile() stateFile {
	return stateFile{path: filepath.Join(a.home, "secrets.json"), version: 1, secret: true}
}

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
func (a *App) WatchSecrets() func() (Settings, error) {
	var mu sync.Mutex
	var read fs.FileInfo
	var secrets Settings
	var fault error
	return func() (Settings, error) {
		mu.Lock()
		defer mu.Unlock()
		now, err := os.Stat(a.secretsFile().path)
		if errors.Is(err, fs.ErrNotExist) {
			return defaultSettings, nil
		}
		if err != nil || read == nil || !ideconfig.IsUnchanged(read, now) {
			read, secrets = now, defaultSettings
			fault = a.readSettings(a.secretsFile(), &secrets)
		}
		return secrets, fault
	}
}

// rememberKey keeps a digest of a key that is being replaced. It is how a header of ours is told from the user's own.
func rememberKey(document *jsonc.Document, key string, former []string) (*jsonc.Document, error) {
	digests := slices.Concat([]string{diagnose.KeyDigest(key)}, former)
	return document.Set(digests[:min(len(digests), formerKeysMax)], formerKeys)
}

// keyDigests tells every key of ours, so that one is taken out of an entry that it is no longer for.
func (s Settings) keyDigests() []string {
	digests := slices.Clone(s.formerKeys)
	for _, key := range []string{s.APIKey, s.RemoteKey, s.CodeEngineKey} {
		if key != "" {
			digests = append(digests, diagnose.KeyDigest(key))
		}
	}
	return digests
}

// The checks' errors do not repeat the value.

func checkKey(key string) error {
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
