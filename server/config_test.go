package server

import (
	"strings"
	"testing"
)

func TestABadVariableIsNamed(t *testing.T) {
	for _, pair := range []string{"MCP_MODE=pigeon", "PORT=70000", "CORS_ORIGINS=example.com"} {
		name, _, _ := strings.Cut(pair, "=")
		if _, err := ReadConfig(Flags{}, environment("MCP_MODE=http", pair), "memory"); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", pair, err)
		}
	}
}
