package diagnose

import (
	"strings"
	"testing"
	"time"

	"mcpdesk/ideconfig"
)

func TestAServerGetsAsLongAsItsEditorWouldGiveIt(t *testing.T) {
	for _, c := range []struct {
		editor, command string
		variables       map[string]string
		wait            time.Duration
		silence         Status
	}{
		{"codex", "npx", nil, 30 * time.Second, Fail},
		{"cline", "npx", nil, 10 * time.Second, Fail},
		{"claude-code", "uvx", map[string]string{"MCP_TIMEOUT": "90000"}, 90 * time.Second, Fail},
		{"gemini", "npx", nil, time.Minute, Warn}, // it would wait on, for ten minutes
		{"cursor", "uvx", nil, time.Minute, Fail},
		{"cursor", "notes", nil, 10 * time.Second, Fail},
	} {
		request, entry := registered(t, "linux", c.editor, c.variables, ideconfig.Server{Command: c.command})
		filled := request.Host.Fill(entry, "")
		judged := judgeSilence(Failed("no-answer", "It is silent.", "Wait."), filled, 0)
		if wait := waitFor(filled, 0); wait != c.wait || judged.Status != c.silence {
			t.Errorf("%s in %s gets %s and then a %s, want %s and a %s", c.command, c.editor, wait, judged.Status, c.wait, c.silence)
		}
		if isUnknown := c.editor == "cursor"; strings.Contains(judged.Detail, "not known") != isUnknown {
			t.Errorf("%s: %s", c.editor, judged.Detail)
		}
	}
}
