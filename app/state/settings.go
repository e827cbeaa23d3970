package state

import (
	"cmp"

	"mcpdesk/assets"
	"mcpdesk/diagnose/ticket"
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

	RegistryURL string `json:"registry-url"`

	TrafficDays      int `json:"traffic-days"`
	TrafficMegabytes int `json:"traffic-megabytes"`

	formerKeys []string
	keysFor    map[ticket.Place]string
}

const (
	// ProbeAuto probes whichever local server is running, or else a stdio child.
	ProbeAuto = "auto"
	// AuthOff is the auth mode in which only the admin's tools need a credential.
	AuthOff = "off"
)

var defaultSettings = Settings{
	ProbeTarget: ProbeAuto, Port: 8787, WarnSplitStore: true, Theme: "system", LogLevel: "info",
	AdminUser: assets.DefaultAdmin, AdminPassword: assets.DefaultAdmin,
	Image: assets.ServerName + ":local", ContainerName: assets.ServerName,
	TrafficDays: 7, TrafficMegabytes: 100,
}

// officialRegistry is the MCP project's own.
const officialRegistry = "https://registry.modelcontextprotocol.io"

// Registry is the URL of the one to search.
func (s Settings) Registry() string { return cmp.Or(s.RegistryURL, officialRegistry) }

// ContainerPortOrShared is the container's own port, or else the one that it takes turns on with the native server.
func (s Settings) ContainerPortOrShared() int { return cmp.Or(s.ContainerPort, s.Port) }

// CORSLine is the allowed origins as a host's environment takes them.
func (s Settings) CORSLine() string { return "CORS_ORIGINS=" + s.CORSOrigins }

// HasDefaultPassword reports whether the admin's password is the published one.
func (s Settings) HasDefaultPassword() bool { return s.AdminPassword == defaultSettings.AdminPassword }
