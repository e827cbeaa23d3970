package app

import (
	"context"
	"slices"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/jsonc"
)

// Set changes one setting, from text as a person types it. The remark, if any, says what else they should know.
func (a *App) Set(ctx context.Context, key, text string) (remark string, err error) {
	defer a.changed()
	setting, err := FindSetting(key)
	if err == nil && setting.Key == ProjectKey {
		text, err = a.projectFolder(text)
	}
	if err != nil {
		return "", err
	}
	if setting.Secret && strings.EqualFold(strings.TrimSpace(text), Generate) {
		text = assets.NewKey()
	}
	var wanted Settings
	if err := setting.parse(text, &wanted); err != nil {
		return "", UsageError{err}
	}
	switch setting.Key {
	case AuthModeKey:
		madeKey, err := a.setAuthMode(ctx, wanted.AuthMode)
		if madeKey {
			remark = strings.TrimSpace("An API key was made, which stdio entries use by themselves. " + a.staleKeyRemark(ctx))
		}
		return remark, err
	case apiKeyKey:
		err = a.save(setting, wanted)
		return a.staleKeyRemark(ctx), err
	}
	return "", a.save(setting, wanted)
}

func (a *App) save(setting Setting, wanted Settings) error {
	file := a.settingsFile()
	if setting.keptIn == inSecrets {
		file = a.secretsFile()
	}
	return file.update(func(document *jsonc.Document) (_ *jsonc.Document, err error) {
		var was Settings
		if err := settingsIn(file, document, &was); err != nil {
			return nil, err
		}
		if setting.Key == apiKeyKey && was.APIKey != wanted.APIKey {
			if document, err = rememberKey(document, was); err != nil {
				return nil, err
			}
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

func (a *App) staleKeyRemark(ctx context.Context) string {
	s, _ := a.observe(ctx) // the next action reports a fault
	if slices.ContainsFunc(a.ourEntries(s), func(entry ideconfig.Entry) bool {
		return entry.URL != "" && ideconfig.PlanPut(entry.File, s.ours.Like(entry)).Action() != "none"
	}) {
		return "HTTP entries hold the key themselves: register them again."
	}
	return ""
}
