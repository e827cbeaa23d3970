//go:build linux

package e2e

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcpdesk/app/toolbook"
)

// tokenCount is what testdata/node/tokens.js gives for one tool.
type tokenCount struct{ Estimate, O200k, Cl100k float64 }

type estimatedTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Tokens      int             `json:"tokens"`
}

type estimatedTools struct {
	Tools []estimatedTool `json:"tools"`
}

func TestTheEstimateIsNearARealTokenizer(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	node := need(t, "node")
	fromNPM(t, "gpt-tokenizer")
	official := func(name string) string { return fromNPM(t, "@modelcontextprotocol/server-"+name+"/dist/index.js") }

	var all estimatedTools
	var sources []string // of each tool
	for source, command := range map[string][]string{
		"everything": {node, official("everything")},
		"filesystem": {node, official("filesystem"), s.home},
		"memory":     {node, official("memory")},
		"ticket":     {s.program, "serve"},
	} {
		var listed estimatedTools
		check(t, json.Unmarshal([]byte(s.run(append([]string{"tools", "--json", "--"}, command...)...)), &listed))
		for _, tool := range listed.Tools {
			all.Tools = append(all.Tools, tool)
			sources = append(sources, source)
		}
	}
	var translated []estimatedTool
	check(t, json.Unmarshal([]byte(readFile(t, "e2e/testdata/languages.json")), &translated))
	for _, tool := range translated {
		tool.Tokens = toolbook.TokensOf(must[[]byte](t)(json.Marshal(tool)))
		all.Tools = append(all.Tools, tool)
		sources = append(sources, tool.Name)
	}

	counter := s.command(node, must[string](t)(filepath.Abs("testdata/node/tokens.js")))
	counter.Stdin = strings.NewReader(string(must[[]byte](t)(json.Marshal(all))))
	var counts []tokenCount
	check(t, json.Unmarshal(must[[]byte](t)(counter.Output()), &counts))
	totals := map[string]tokenCount{}
	for i, source := range sources {
		total, count := totals[source], counts[i]
		totals[source] = tokenCount{total.Estimate + count.Estimate, total.O200k + count.O200k, total.Cl100k + count.Cl100k}
	}
	for source, total := range totals {
		newer, older := total.Estimate/total.O200k-1, total.Estimate/total.Cl100k-1
		t.Logf("%s: %.0f tokens, %+.1f%% from o200k_base, %+.1f%% from cl100k_base", source, total.Estimate, 100*newer, 100*older)
		isWithin := math.Abs(newer) < 0.06 && math.Abs(older) < 0.08
		if strings.HasPrefix(source, "search_") {
			isWithin = math.Abs(newer) < 0.25 // outside English the two tokenizers are far apart themselves
		}
		if !isWithin {
			t.Errorf("the estimate for %s is too far off", source)
		}
	}
}

func TestClaudeCodesOwnFailureIsReadFromItsLog(t *testing.T) {
	t.Parallel()
	if !isolated(t) { // the client would call home
		return
	}
	s := newSandbox(t, staticBuild(t))
	s.lend("sh")
	s.write("project/README", "")
	server := func(script string) string {
		return `{"command": "sh", "args": ["-c", "` + script + `exec ` + s.program + ` serve"]}`
	}
	s.write(claudeCodeFile, `{"projects": {"`+s.path("project")+`": {"hasTrustDialogAccepted": true}}, "mcpServers": {
		"my notes": `+server(`test -e `+s.path("mended")+` || { echo no database here >&2; exit 3; }; `)+`,
		"chatty": `+server(`echo error: this is harmless >&2; `)+`}}`)
	claudeCode := realClients[slices.IndexFunc(realClients, func(client realClient) bool { return client.editor == "claude-code" })]
	claudeCode.startServers(&recorder{sandbox: s})
	s.write("mended", "") // so only the log can tell

	got, report := s.diagnosed("my notes", "chatty")
	if got != "failed-in-editor" {
		t.Fatalf("found %q in %s", got, report)
	}
	wantIn(t, report, "The server printed: no database here.")
}
