package state

import "testing"

func TestFleetingPlaces(t *testing.T) {
	for path, want := range map[string]bool{
		"/tmp/go-build123/b001/exe/mcpdesk":                        true,
		"/cache/go/ab/abcd-d/mcpdesk":                              true,
		"/tmp/.mount_MCPDes1x/usr/bin/mcpdesk":                     true,
		"/Volumes/MCP Desk/MCP Desk.app/Contents/MacOS/mcpdesk":    true,
		"/private/var/x/AppTranslocation/1/d/MCP Desk.app/mcpdesk": true,
		"/usr/local/bin/mcpdesk":                                   false,
		"/cache/gopher/mcpdesk":                                    false,
	} {
		if got := isFleeting(path, "/cache/go"); got != want {
			t.Errorf("isFleeting(%q) = %v", path, got)
		}
	}
}
