package workbench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// notification has the parts of all the kinds that a person follows.
type notification struct {
	method string

	Progress, Total        float64
	Message, StatusMessage string
	Level, Logger          string
	Data                   json.RawMessage
	URI                    string
}

func readNotification(method string, params json.RawMessage) notification {
	said := notification{method: method}
	_ = json.Unmarshal(params, &said) // a part of another shape is left out
	return said
}

func (n notification) isLog() bool { return n.method == string(mcp.MethodNotificationMessage) }

func (n notification) changesAList() bool { return strings.HasSuffix(n.method, "/list_changed") }

// line is empty for all but progress and the server's log.
func (n notification) line() string {
	switch {
	case n.isLog():
		text := string(n.Data)
		_ = json.Unmarshal(n.Data, &text) // what is no string stays JSON
		return fmt.Sprintf("%.100s: %.8000s", strings.TrimSpace(n.Level+" "+n.Logger), text)
	case n.method == string(mcp.MethodNotificationTasksStatus):
		return fmt.Sprintf("%.200s", cmp.Or(n.StatusMessage, n.Message))
	case n.method != string(mcp.MethodNotificationProgress):
		return ""
	case n.Total > 0:
		return strings.TrimSpace(fmt.Sprintf("%.0f%% %.200s", 100*n.Progress/n.Total, n.Message))
	default:
		return strings.TrimSpace(fmt.Sprintf("%g %.200s", n.Progress, n.Message))
	}
}
