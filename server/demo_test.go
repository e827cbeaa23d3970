package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"testing"

	"mcpdesk/server/demo"
)

func (c caller) demo(action string) string {
	c.t.Helper()
	return c.do(http.MethodPost, "/admin/api/demo/"+action, "").body
}

func (c caller) switchOff(tools ...string) {
	c.t.Helper()
	c.must("import_settings", `{"toolGates":{}}`)
	for _, tool := range tools {
		c.must("update_settings", fmt.Sprintf(`{"toolGates":{%q:false}}`, tool))
	}
}

func (c caller) wantAccounts(users, activeKeys int) {
	c.t.Helper()
	gotUsers := c.must("run_query", `{"schema":"users"}`).Count - 1 // the first admin
	gotKeys := c.must("run_query", `{"schema":"api_keys","filter":{"state":"active"}}`).Count
	if gotUsers != users || gotKeys != activeKeys {
		c.t.Errorf("there are %d users and %d active keys, want %d and %d", gotUsers, gotKeys, users, activeKeys)
	}
}

func TestTheDemoCheckFailsForAnyPartThatIsNotAsApplied(t *testing.T) {
	t.Parallel()
	c := serve(t).admin()
	c.demo("apply")
	key := c.must("run_query", `{"schema":"api_keys","filter":{"label":"demo-writer"}}`).Rows[0]
	c.must("revoke_api_key", fmt.Sprintf(`{"id":%q}`, decode[result](t, key).ID))
	contains(t, c.demo("check"), `{"ok":false,"summary":"These keys no longer work: demo-writer. Apply again`)

	c.demo("apply")
	contains(t, c.demo("check"), `{"ok":true,`)
	c.must("update_settings", `{"audit":false,"rateLimit":{"enabled":false},"toolGates":{"add_comment":false}}`)
	contains(t, c.demo("check"), `{"ok":false,`, "The rate limit is not 30", "The trace is off.",
		"Not as applied: demo-writer on write, demo-admin on write. add_comment is switched off.", `"outcome":"denied 503"`)
}

func TestTheDemoChangesNothingIfAToolThatItNeedsIsOff(t *testing.T) {
	t.Parallel()
	c := serve(t).admin()
	c.switchOff("issue_api_key")
	contains(t, c.demo("apply"), "Nothing was changed, because issue_api_key is switched off.")
	c.wantAccounts(0, 0)
	contains(t, c.page("/admin/lab").body, ">not applied<")

	c.switchOff("revoke_api_key")
	c.demo("apply")
	contains(t, c.demo("remove"), "Nothing was changed, because revoke_api_key is switched off.")
	c.wantAccounts(4, 4)
}

// interrupted is a server on which another admin switches tools off, just before the first call of one tool.
type interrupted struct {
	demo.Server // for As, which neither Apply nor Remove calls
	admin       caller
	before      string
	off         []string
}

func (i *interrupted) Call(_ context.Context, tool string, arguments, into any) error {
	if tool == i.before {
		i.before = ""
		i.admin.switchOff(i.off...)
	}
	encoded, err := json.Marshal(arguments)
	check(i.admin.t, err)
	got := i.admin.call(tool, string(encoded))
	if !got.OK {
		return errors.New(got.Error)
	}
	return json.Unmarshal([]byte(got.text), into)
}

func TestADemoThatFailsHalfwayIsTakenBackOrNamed(t *testing.T) {
	t.Parallel()
	c := serve(t).admin()
	_, err := demo.Apply(t.Context(), &interrupted{admin: c, before: "issue_api_key", off: []string{"create_user"}})
	contains(t, fmt.Sprint(err), "took back what it had made", "create_user is switched off")
	c.wantAccounts(0, 0)
	contains(t, c.page("/admin/lab").body, ">not applied<")

	c.switchOff()
	_, err = demo.Apply(t.Context(), &interrupted{admin: c, before: "issue_api_key", off: []string{"create_user", "delete_user"}})
	contains(t, fmt.Sprint(err), "could not take back the user demo-reader.")
	c.wantAccounts(1, 0)
	contains(t, c.page("/admin/lab").body, ">partly applied<")

	c.switchOff()
	c.demo("apply")
	contains(t, c.page("/admin/lab").body, ">applied<")
	_, err = demo.Remove(t.Context(), &interrupted{admin: c, before: "revoke_api_key", off: []string{"revoke_api_key"}})
	contains(t, fmt.Sprint(err), "Remove failed after ending the user demo-reader.")
	contains(t, c.page("/admin/lab").body, ">partly applied<")
}
