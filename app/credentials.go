package app

import (
	"crypto/rand"
	"errors"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
)

// keepOrMake returns a secret setting. If that is still at its default, it first saves fresh as its value.
func (a *App) keepOrMake(key, fresh string) (string, error) {
	setting := mustFind(key)
	settings, err := a.Settings()
	if err != nil {
		return "", err
	}
	if present := setting.Value(settings); present != setting.Value(defaultSettings) {
		return present.(string), nil
	}
	if err := setting.parse(fresh, &settings); err != nil {
		return "", err
	}
	return fresh, a.save(setting, settings)
}

// makeOwnersCredentials is for a system on which the server cannot tell its owner from other accounts.
// There the owner needs a key, and a password that is not published.
func (a *App) makeOwnersCredentials() error {
	if _, err := a.keepOrMake(apiKeyKey, assets.NewKey()); err != nil {
		return err
	}
	_, err := a.keepOrMake(adminPasswordKey, rand.Text())
	return err
}

// planKey gives the setup an API key if the mode's entries need one, and has the edit save it when it is applied.
func (a *App) planKey(s *setup, mode Mode, edit *Edit) {
	if !mode.overHTTP || !s.at(mode.place).NeedsKey {
		return
	}
	if s.settings.APIKey == "" {
		s.settings.APIKey = a.spareKey()
		a.describeEntries(s)
		edit.saveSetting = func() error {
			saved, err := a.keepOrMake(apiKeyKey, a.spareKey())
			if err == nil && saved != a.spareKey() {
				return errors.New("the app was given an API key since these entries were planned: register again")
			}
			return err
		}
	}
	if mode.place == diagnose.Container && s.at(mode.place).RestartForKey {
		edit.remark = "The running container does not have the key of these entries: run `mcpdesk restart --container`."
	}
}
