package server

import (
	"strings"
	"testing"

	"mcpdesk/server/auth"
)

func TestABadVariableIsNamed(t *testing.T) {
	for _, pair := range []string{
		"MCP_MODE=pigeon", "PORT=70000", "CORS_ORIGINS=example.com", "AUTH_MODE=on", "WRITE_TOOLS_LOCKED=2", "RATE_LIMIT=0", "RATE_LIMIT_WINDOW_MS=1s",
		"RATE_LIMIT_ENABLED=maybe", "ANNOUNCE_EVENTS=tickets", "API_KEY_SCOPES=root", "ADMIN_USER=a:b",
		"ALLOWED_HOSTS=https://a.example", "ALLOWED_HOSTS=a.example:80", "TRUSTED_PROXIES=proxy", "MCP_STORE=mysql://a:hunter2@b/c", "DATABASE_URL=host=a password=hunter2",
		"MCP_USERS=alice", "MCP_USERS=alice:hunter2", "MCP_USERS=alice:pass:hunter2", "MCP_USERS=:hunter2:read", "MCP_USERS=a:hunter2:read;A:x:read",
	} {
		name, _, _ := strings.Cut(pair, "=")
		if _, err := ReadConfig(Flags{}, environment("MCP_MODE=http", pair), "memory"); err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", pair, err)
		}
	}
}

func TestDatabaseURLCountsOnlyOverHTTPAndLast(t *testing.T) {
	for _, test := range []struct {
		flags       Flags
		other, want string
	}{
		{Flags{Mode: "http"}, "", "postgres://db/a"},
		{Flags{Mode: "stdio"}, "", "shared.db"},
		{Flags{Mode: "http"}, "MCP_STORE= Memory", "memory"},
		{Flags{Mode: "http", Store: "own.db"}, "MCP_STORE=memory", "own.db"},
	} {
		if got, err := ReadConfig(test.flags, environment("DATABASE_URL= postgres://db/a\r", test.other), "shared.db"); got.Store != test.want {
			t.Errorf("%+v: got %q, %v", test, got.Store, err)
		}
	}
}

func FuzzMCPUsers(f *testing.F) {
	f.Add("alice:hunter2:read,write; Zoë:a:b:ADMIN;")
	f.Add("alice:hunter2")
	f.Fuzz(func(t *testing.T, users string) {
		config, err := ReadConfig(Flags{}, environment("MCP_USERS="+users), "memory")
		if err != nil {
			if !strings.Contains(err.Error(), "MCP_USERS") || strings.Contains(err.Error(), "hunter2") {
				t.Fatalf("%q gives %v", users, err)
			}
			return
		}
		names := map[string]bool{}
		for _, user := range config.accounts.Users {
			if user.Name == "" || user.Name != auth.UserName(user.Name) || names[user.Name] || len(user.Scopes) == 0 || user.Hash == auth.Digest("") {
				t.Fatalf("%q gives %+v", users, user)
			}
			names[user.Name] = true
		}
	})
}
