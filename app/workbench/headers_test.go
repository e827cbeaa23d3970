package workbench_test

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/wiretest"
)

func TestAHeaderThatCannotBeSentIsNamedWithoutItsValue(t *testing.T) {
	user := apptest.NewUser(t)
	web := httptest.NewServer(&wiretest.Server{})
	defer web.Close()
	user.Write(apptest.CursorFile, fmt.Sprintf(`{"mcpServers": {"notes": {"url": %q, "headers": {"X-Team": "blue\nteam"}}}}`, web.URL))
	target, err := user.Workbench.Find(t.Context(), workbench.Selector{Name: "notes"})
	user.Check(err)
	_, err = target.Open(t.Context(), workbench.Callbacks{})
	if message := fmt.Sprint(err); !strings.HasPrefix(message, `The header "X-Team" cannot be sent`) || strings.Contains(message, "blue") {
		t.Errorf("got %v", err)
	}
}
