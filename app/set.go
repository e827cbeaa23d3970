package app

import (
	"context"
	"errors"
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
	var before setup
	if setting.forContainer {
		before, _ = a.observe(ctx) // saving reports a fault
	}
	inContainer := before.container.Alive() && setting.Value(before.settings) != setting.Value(wanted)
	switch {
	case inContainer && setting.Key == containerNameKey:
		return "", errors.New("the container is running under its present name: stop it first")
	case inContainer && setting.Key == portKey: // the native server moves, and the container stays where its entries expect it
		if err := a.save(mustFind(containerPortKey), Settings{ContainerPort: before.container.Port}); err != nil {
			return "", err
		}
		inContainer = false
	}
	if remark, err = a.change(ctx, setting, wanted); err == nil && inContainer {
		remark = sentences(remark, "The running container takes this up when it is restarted.")
	}
	return remark, err
}

func (a *App) change(ctx context.Context, setting Setting, wanted Settings) (remark string, err error) {
	if setting.keptIn == inSystem {
		return a.setStartAtLogin(wanted.StartAtLogin)
	}
	if setting.Key == AuthModeKey {
		madeKey, err := a.setAuthMode(ctx, wanted.AuthMode)
		if madeKey {
			remark = sentences("An API key was made, which stdio entries use by themselves.", a.staleKeyRemark(ctx))
		}
		return remark, err
	}
	if err := a.save(setting, wanted); err != nil {
		return "", err
	}
	if setting.isKey() {
		remark = a.staleKeyRemark(ctx)
	}
	now, _ := a.Settings() // the next action reports a fault
	host, _ := now.remoteHostOf(setting.Key)
	return sentences(host.remark(), remark), nil
}

func (s Setting) isKey() bool { return strings.HasSuffix(s.Key, "-key") }

func sentences(each ...string) string {
	return strings.Join(slices.DeleteFunc(each, func(s string) bool { return s == "" }), " ")
}

func (a *App) save(setting Setting, wanted Settings) error {
	file := a.settingsFile()
	if setting.keptIn == inSecrets {
		file = a.secretsFile()
		a.KeepPrivate() // a file keeps its mode when it is rewritten
	}
	now, _ := a.Settings() // a fault in the file to be written is reported below
	host, needsBinding := now.remoteHostOf(setting.Key)
	if needsBinding = needsBinding && setting.isKey() && setting.Value(wanted) != ""; needsBinding && host.url == "" {
		return Usagef("a key is saved for one address: set %s first", host.urlSetting())
	}
	return file.update(func(document *jsonc.Document) (_ *jsonc.Document, err error) {
		var was Settings
		if err := settingsIn(file, document, &was); err != nil {
			return nil, err
		}
		if old, _ := setting.Value(was).(string); setting.isKey() && old != "" && old != setting.Value(wanted) {
			document, err = rememberKey(document, old, was.formerKeys)
		}
		if err == nil && needsBinding {
			document, err = bindKey(document, host)
		}
		if err != nil {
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

func (a *App) staleKeyRemark(ctx context.Context) string {
	s, _ := a.observe(ctx) // the next action reports a fault
	if slices.ContainsFunc(a.ourEntries(s), func(entry ideconfig.Entry) bool {
		ours, _ := s.owner(entry)
		return entry.URL != "" && ideconfig.PlanPut(entry.File, ours.Like(entry)).Action() != "none"
	}) {
		return "HTTP entries hold the key themselves: register them again."
	}
	return ""
}
