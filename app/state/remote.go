package state

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig/jsonc"
	"mcpdesk/runtime/loopback"
)

// keysFor is where the secrets' file says which URL each remote host's key was saved for.
const keysFor = "keys-for"

// RemoteHost is what the settings hold of a ticket server that somebody else runs.
type RemoteHost struct {
	Place ticket.Place
	URL   string

	key, keyFor string
}

// RemoteHosts lists them, whether or not they have a URL.
func (s Settings) RemoteHosts() []RemoteHost {
	return []RemoteHost{
		{ticket.Remote, s.RemoteURL, s.RemoteKey, s.keysFor[ticket.Remote]},
		{ticket.CodeEngine, s.CodeEngineURL, s.CodeEngineKey, s.keysFor[ticket.CodeEngine]},
	}
}

// RemoteHostOf finds the host that a setting belongs to.
func (s Settings) RemoteHostOf(key string) (RemoteHost, bool) {
	for _, host := range s.RemoteHosts() {
		if key == host.URLSetting() || key == host.KeySetting() {
			return host, true
		}
	}
	return RemoteHost{}, false
}

// ProbedHost is the probe target, if that is a remote host.
func (s Settings) ProbedHost() (RemoteHost, bool) { return s.RemoteHostOf(s.ProbeTarget + "-url") }

// ProbeWarning is what to say before the probe target is called, if anything.
func (s Settings) ProbeWarning() string {
	host, _ := s.ProbedHost()
	return host.Remark()
}

// URLSetting is the key of the setting that holds the host's address.
func (h RemoteHost) URLSetting() string { return string(h.Place) + "-url" }

// KeySetting is the key of the setting that holds the host's API key.
func (h RemoteHost) KeySetting() string { return string(h.Place) + "-key" }

// UsableKey is empty once the URL has changed: a host name that was given up may be somebody else's by now.
func (h RemoteHost) UsableKey() string {
	if h.URL == "" || h.keyFor != h.URL {
		return ""
	}
	return h.key
}

// Remark says what the user should know of the host's key.
func (h RemoteHost) Remark() string {
	switch {
	case h.key == "" || h.URL == "":
		return ""
	case h.UsableKey() == "":
		return fmt.Sprintf("The key in %s was saved for another address, so it is not sent to %s. Save it again if it is right.",
			h.KeySetting(), h.URL)
	}
	return loopback.InClearWarning(h.URL)
}

// bindKey records the URL that a remote host's key is being saved for.
func bindKey(document *jsonc.Document, host RemoteHost) (*jsonc.Document, error) {
	return document.Set(host.URL, keysFor, string(host.Place))
}

// KeyFor is the saved key that is meant for an MCP endpoint, if there is one.
func (s Settings) KeyFor(address *url.URL) string {
	for _, host := range s.RemoteHosts() {
		if host.UsableKey() != "" && address.String() == host.URL+"/mcp" {
			return host.key
		}
	}
	isThisMachine := address.Hostname() == loopback.Address || strings.EqualFold(address.Hostname(), "localhost")
	isOurPort := address.Port() == strconv.Itoa(s.Port) || address.Port() == strconv.Itoa(s.ContainerPortOrShared())
	if address.Scheme == "http" && isThisMachine && isOurPort {
		return s.APIKey
	}
	return ""
}
