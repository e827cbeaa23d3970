package server

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestASignInOnSQLiteOutlastsARestart(t *testing.T) {
	t.Parallel()
	store := "MCP_STORE=" + filepath.Join(t.TempDir(), "tickets.db")
	c, stop := listen(t, open(t, "http", store, "MCP_USERS=ann:secret:admin;bob:secret:admin"), "127.0.0.1:0")
	staying, _ := c.signIn("ann", "secret")
	leftBefore, _ := c.signIn("ann", "secret")
	withOldPassword, _ := c.signIn("bob", "secret")
	leftBefore.wants(303, http.MethodPost, "/sign-out", "")
	stop()

	restarted := open(t, "http", store, "MCP_USERS=ann:secret:admin;bob:another:admin")
	listen(t, restarted, strings.TrimPrefix(c.url, "http://"))
	staying.wants(200, http.MethodGet, "/admin", "")
	leftBefore.wants(401, http.MethodGet, "/admin", "")
	withOldPassword.wants(401, http.MethodGet, "/admin", "")
	staying.wants(303, http.MethodPost, "/sign-out", "")
	staying.wants(401, http.MethodGet, "/admin", "")
}
