package app

import (
	"context"
	"fmt"

	"mcpdesk/diagnose"
	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig/jsonc"
	runner "mcpdesk/runtime"
)

// keysFor is where the secrets' file says which URL each remote host's key was saved for.
const keysFor = "keys-for"

// remoteHost is what the settings hold of a remote place.
type remoteHost struct {
	place    diagnose.Place
	url, key string
	keyFor   string
}

func (s Settings) remoteHosts() []remoteHost {
	return []remoteHost{
		{diagnose.Remote, s.RemoteURL, s.RemoteKey, s.keysFor[diagnose.Remote]},
		{diagnose.CodeEngine, s.CodeEngineURL, s.CodeEngineKey, s.keysFor[diagnose.CodeEngine]},
	}
}

func (h remoteHost) urlSetting() string { return string(h.place) + "-url" }
func (h remoteHost) keySetting() string { return string(h.place) + "-key" }

// usableKey is empty once the URL has changed: a host name that was given up may be somebody else's by now.
func (h remoteHost) usableKey() string {
	if h.url == "" || h.keyFor != h.url {
		return ""
	}
	return h.key
}

func (h remoteHost) errNoURL() error {
	return fmt.Errorf("no URL is set for %s: give it in Settings, or with `mcpdesk config %s URL`", h.place, h.urlSetting())
}

// remark says what the user should know of the host's key.
func (h remoteHost) remark() string {
	switch {
	case h.key == "" || h.url == "":
		return ""
	case h.usableKey() == "":
		return fmt.Sprintf("The key in %s was saved for another address, so it is not sent to %s. Save it again if it is right.", h.keySetting(), h.url)
	}
	return diagnose.InClearWarning(h.url)
}

// remoteHostOf finds the host that a setting belongs to.
func (s Settings) remoteHostOf(key string) (remoteHost, bool) {
	for _, host := range s.remoteHosts() {
		if key == host.urlSetting() || key == host.keySetting() {
			return host, true
		}
	}
	return remoteHost{}, false
}

// bindKey records the URL that a remote host's key is being saved for.
func bindKey(document *jsonc.Document, host remoteHost) (*jsonc.Document, error) {
	return document.Set(host.url, keysFor, string(host.place))
}

// ProbeWarning is what to say before the probe target is called, if anything.
func (a *App) ProbeWarning() string {
	settings, _ := a.Settings() // the call itself reports a fault
	host, _ := settings.remoteHostOf(settings.ProbeTarget + "-url")
	return host.remark()
}

// StatusAt asks any ticket server for its health, with no credential.
func StatusAt(ctx context.Context, pasted string) (runner.Status, error) {
	base, err := tidyURL(pasted)
	if err != nil || base == "" {
		return runner.Status{}, Usagef("--url needs a server's address with no password in it, such as https://desk.example.com")
	}
	ctx, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	health, err := runner.FetchHealth(ctx, base)
	status := runner.Status{State: runner.Running, Running: err == nil, URL: base, Version: health.Version, StoreID: health.StoreID}
	if failure := probe.NetworkFailure(base, err); failure != nil {
		status.State, status.Problem = runner.Stopped, failure.Detail
	} else if err != nil {
		status.State, status.Problem = runner.Unhealthy, err.Error()
	}
	return status, nil
}
