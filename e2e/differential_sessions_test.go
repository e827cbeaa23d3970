//go:build linux

package e2e

import (
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// Two clients show what they make of their files only in a session: `copilot mcp list` starts no server,
// and `qwen mcp list` starts even those that are switched off. Each session ends at its first request to the model.

const qwenFile = ".qwen/settings.json"

// withRefusingModel runs a client whose model is on loopback, and refuses every request. variable names the model's URL.
func withRefusingModel(r *recorder, variable string, run func(*sandbox) string) string {
	// A client may ask its model while its servers are still starting, and the refusal would cut that short.
	awaitServers := sync.OnceFunc(func() { r.awaitLastReached(20 * time.Second) })
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		awaitServers()
		http.Error(w, `{"error": {"message": "This test has no model."}}`, http.StatusBadRequest)
	}))
	defer model.Close()
	session := *r.sandbox
	session.env = slices.Concat(r.env, []string{variable + "=" + model.URL + "/v1"})
	return run(&session)
}

func startCopilotSession(r *recorder) string {
	program := fromNPM(r.t, "@github/copilot-linux-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1)+"/copilot")
	return withRefusingModel(r, "COPILOT_PROVIDER_BASE_URL", func(s *sandbox) string {
		s.env = append(s.env, "COPILOT_OFFLINE=true", "COPILOT_MODEL=none", "COPILOT_ALLOW_ALL=true") // the last trusts the project
		return s.runClient(program, "--prompt", "Hello")
	})
}

func startQwenSession(r *recorder) string {
	program := fromNPM(r.t, ".bin/qwen")
	return withRefusingModel(r, "OPENAI_BASE_URL", func(s *sandbox) string {
		s.env = append(s.env, "OPENAI_API_KEY=none", "OPENAI_MODEL=none")
		return s.runClient(program, "--yolo", "--auth-type", "openai", "--prompt", "Hello") // --yolo approves the project's servers
	})
}
