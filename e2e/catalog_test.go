//go:build linux

package e2e

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"mcpdesk/app/catalog/registry/registrytest"
)

func (s *sandbox) useRegistry(registry *registrytest.Registry) {
	web := httptest.NewServer(registry)
	s.t.Cleanup(web.Close)
	s.run("config", "registry-url", web.URL)
}

func TestFromASearchToAnEntryAndItsUpdate(t *testing.T) {
	t.Parallel()
	s, registry := newSandbox(t, staticBuild(t)), &registrytest.Registry{}
	publish := func(version string) {
		registry.Publish("io.github.acme/mcp-notes", "active", `"description": "Keeps \u001b[31mnotes", `+
			registrytest.Package("npm", "notes", version, `"environmentVariables": [{"name": "NOTES_KEY", "isRequired": true, "description": "Yours"}]`))
	}
	publish("1.0.0")
	s.useRegistry(registry)
	s.write(cursorFile, "{}")
	if found := s.run("search", "NOTES"); !strings.Contains(found, "io.github.acme/mcp-notes (1.0.0, npm)") || strings.Contains(found, "\x1b") {
		t.Errorf("got %q", found)
	}
	if _, stderr, status := s.try("install", "mcp-notes", "--yes"); status != 2 || !strings.Contains(stderr, "NOTES_KEY: Yours") {
		t.Errorf("a missing value gave exit %d: %s", status, stderr)
	}
	s.wantFailure("npx -y notes@1.0.0", "install", "mcp-notes", "--env", "NOTES_KEY=opensesame")
	stdout, stderr, status := s.try("install", "mcp-notes", "--env", "NOTES_KEY=opensesame", "--yes")
	for _, part := range []string{"npx -y notes@1.0.0", "notes added", "mcpdesk diagnose notes"} {
		wantIn(t, stdout+stderr, part)
	}
	if status != 0 || strings.Contains(stdout+stderr, "opensesame") {
		t.Errorf("exit %d: %s%s", status, stdout, stderr)
	}

	publish("1.1.0")
	wantIn(t, s.run("updates", "--json"), `"latest": "1.1.0"`)
	s.run("update", "notes")
	wantIn(t, s.read(cursorFile), "notes@1.1.0")
	s.run("undo")
	s.run("undo")
	if left := s.read(cursorFile); left != "{}" {
		t.Errorf("undo leaves %s", left)
	}
}

// BenchmarkSearch measures what a search of a whole registry adds to the program's start.
func BenchmarkSearch(b *testing.B) {
	s, registry := newSandbox(b, staticBuild(b)), &registrytest.Registry{PageSize: 100}
	topics := strings.Fields("notes weather postgres calendar tickets search files browser memory billing maps")
	for i := range 25_000 {
		topic := topics[i%len(topics)]
		description := fmt.Sprintf(`"description": "An MCP server that gives a model %s and %s, for team number %d", `, topic, topics[i%7], i)
		registry.Publish(fmt.Sprintf("io.github.team%d/%s-mcp", i, topic), "active", description+registrytest.Package("npm", fmt.Sprint(topic, i), "1.0.0", ""))
	}
	s.useRegistry(registry)
	wantIn(b, s.run("search", "server", "--json"), `"total": 25000`)
	for _, words := range []string{"postgres", "mcp server", "nowhere"} {
		var added []float64
		for range 15 {
			added = append(added, milliseconds(func() { s.run("search", words) })-milliseconds(func() { s.run("--version") }))
		}
		printAgainstLimit(b, "25,000 rows, "+words, median(added), 50, "ms")
	}
	b.SkipNow() // the lines above are the result
}
