package login

import (
	"encoding/xml"
	"os"
	"slices"
	"strings"
	"testing"

	"mcpdesk/ideconfig"
)

var awkward = []string{`/opt/Zoë's "apps" & <co> \ 100% $HOME/mcpdesk`, "--tray", "--home", "/a b/`c`"}

func itemOn(t *testing.T, system string) file {
	return Of(ideconfig.Host{OS: system, Home: t.TempDir(), Getenv: func(string) string { return "" }}).(file)
}

func TestAnItemComesAndGoes(t *testing.T) {
	for system, place := range map[string]string{"linux": "/.config/autostart/app.mcpdesk.desktop", "darwin": "/Library/LaunchAgents/app.mcpdesk.plist"} {
		item := itemOn(t, system)
		if err := item.Set(awkward); err != nil || item.Program() != awkward[0] || !strings.HasSuffix(item.path, place) {
			t.Errorf("%s: %v; %s starts %q", system, err, item.path, item.Program())
		}
		for range 2 {
			if err := item.Remove(); err != nil || item.Program() != "" {
				t.Errorf("%s: %v; it still starts %q", system, err, item.Program())
			}
		}
	}
}

func TestTheDesktopCanSwitchItOff(t *testing.T) {
	for _, line := range []string{"Hidden=true\n", "X-GNOME-Autostart-enabled = false\r\n"} {
		item := itemOn(t, "linux")
		if err := item.Set(awkward); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(item.path, []byte(desktopEntry(awkward)+line), 0o644); err != nil || item.Program() != "" {
			t.Errorf("%q: %v; it starts %q", line, err, item.Program())
		}
	}
}

func TestALaunchAgentKeepsEachArgument(t *testing.T) {
	var agent struct {
		Keys      []string `xml:"dict>key"`
		Arguments []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(launchAgent(awkward)), &agent); err != nil || !slices.Equal(agent.Arguments, awkward) || !slices.Contains(agent.Keys, "RunAtLoad") {
		t.Errorf("%v: %q", err, agent)
	}
}
