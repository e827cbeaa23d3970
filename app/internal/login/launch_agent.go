package login

import (
	"encoding/xml"
	"strings"

	"mcpdesk/assets"
)

// launchAgent abandons its process group, or launchd would end the background server along with the app.
func launchAgent(command []string) string {
	var arguments strings.Builder
	for _, word := range command {
		arguments.WriteString("<string>")
		_ = xml.EscapeText(&arguments, []byte(word)) // a Builder takes everything
		arguments.WriteString("</string>")
	}
	return xml.Header + `<plist version="1.0">
<dict>
	<key>Label</key><string>` + assets.AppID + `</string>
	<key>ProgramArguments</key><array>` + arguments.String() + `</array>
	<key>RunAtLoad</key><true/>
	<key>AbandonProcessGroup</key><true/>
	<key>LimitLoadToSessionType</key><string>Aqua</string>
</dict>
</plist>
`
}

func launchAgentProgram(text string) string {
	var agent struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(text), &agent); err != nil || len(agent.Arguments) == 0 {
		return ""
	}
	return agent.Arguments[0]
}
