//go:build linux

package e2e

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/yuin/goldmark"
)

func TestASuiteAgainstTheOfficialServer(t *testing.T) {
	t.Parallel()
	if !isolated(t) { // it listens on every address
		return
	}
	s := newSandbox(t, staticBuild(t))
	s.lend("node")
	example, stdio := readFile(t, "examples/everything.yaml"), []string{"--", fromNPM(t, ".bin/mcp-server-everything")}
	s.write("suite.yaml", example)
	for _, server := range [][]string{stdio, {"--url", s.serveEverything("streamableHttp", "/mcp")}, {"--url", s.serveEverything("sse", "/sse")}} {
		wantIn(t, s.run(append([]string{"test", "suite.yaml"}, server...)...), "8 passed, 0 failed")
	}
	s.write("suite.yaml", strings.Replace(example, "is 5.", "is 6.", 1))
	const mismatch = `✗ get-sum (line 9)
    text is not equal to what was expected.
    expected: "The sum of 2 and 3 is 6."
    actual:   "The sum of 2 and 3 is 5."`
	s.wantFailure(mismatch, append([]string{"test", "suite.yaml"}, stdio...)...)

	wantIn(t, s.run(append([]string{"call", "get-tiny-image", "--out", "out"}, stdio...)...), "[image/png")
	if saved, _ := filepath.Glob(s.path("out/*.png")); len(saved) != 1 || !strings.HasPrefix(readFile(t, saved[0]), "\x89PNG") {
		t.Errorf("it saved %v", saved)
	}
}

type walkthroughCell struct{ Capability, Transport, Era, Status, Detail string }

func (s *sandbox) walkthrough(args ...string) (cells []walkthroughCell, failed string) {
	output, complaint, _ := s.try(append([]string{"walkthrough", "--json"}, args...)...)
	var grid struct{ Cells []walkthroughCell }
	if json.Unmarshal([]byte(output), &grid) != nil || grid.Cells == nil {
		s.t.Fatal(output, complaint)
	}
	for _, cell := range grid.Cells {
		if cell.Status == "fail" || cell.Status == "skip" && cell.Detail == "" {
			failed += cell.Capability + ", " + cell.Era + "; "
			s.t.Log(cell)
		}
	}
	return grid.Cells, failed
}

func TestTheWalkthrough(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	cells, failed := s.walkthrough()
	if passes := strings.Count(fmt.Sprint(cells), " pass "); failed != "" || len(cells) != 18*6 || passes != 95 {
		t.Errorf("%d of %d passed, and these failed: %s", passes, len(cells), failed)
	}

	// A proxy that spoils three capabilities, in a showcase that is already running.
	port := freePort(t)
	startStdio(t, s.command(s.program, "serve", "--showcase", "--http", "--port", port))
	s.run("tools", "--wait", "30s", "http://127.0.0.1:"+port+"/mcp")
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + port})
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := strings.Replace(string(must[[]byte](t)(io.ReadAll(r.Body))), `"level":"alert"`, `"level":"debug"`, 1)
		r.Body = io.NopCloser(strings.NewReader(body))
		if r.Header.Get("Last-Event-ID") == "" && r.Method != http.MethodDelete {
			proxy.ServeHTTP(w, r)
		}
	}))
	defer front.Close()
	cells, failed = s.walkthrough("--url", front.URL, "--transport", "http")
	if len(cells) != 18*2 || failed != "log level per session, legacy; Last-Event-ID replay, legacy; session teardown, legacy; " {
		t.Errorf("of %d, these failed: %s", len(cells), failed)
	}

	s.run("start")
	s.wantFailure("not the showcase", "walkthrough", "--url", "http://127.0.0.1:"+s.port)
}

func TestABadServerFailsItsStepsAndTheReportsAreWritten(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	moody := []string{"--env", "TOKEN=hunter2222", "--", s.player(), playArgument, "moody"}
	s.write("suite.yaml", `keep_going: true
steps:
- {tool: hangs, timeout: 200ms}
- tool: lies
- tool: shouts
- tool: dies
- tool: forgets
cleanup:
- ping: true
`)
	s.wantFailure("1 passed, 5 failed", append([]string{"test", "suite.yaml", "--junit", "out/junit.xml"}, moody...)...)
	var junit struct {
		Cases []struct {
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	check(t, xml.Unmarshal([]byte(s.read("out/junit.xml")), &junit))
	for i, want := range []string{"within 200ms", "outputSchema: at '/n'", "]]></failure>", "exit status 9", "is not an object"} {
		wantIn(t, junit.Cases[i].Failure, want)
	}

	s.write("body.md", "### MCP Server Mode\n\ndirect\n\n### Log Tools Checklist\n\n- [x] shouts\n- [x] ../../escape\n- [x] dies\n- [x] lies\n")
	s.wantFailure("Status: error", append([]string{"test", "--request", "body.md", "--issue", "3"}, moody...)...)
	var page strings.Builder
	check(t, goldmark.Convert([]byte(s.read("results/Github-ISSUE-TR-3.md")), &page))
	if html := page.String(); !strings.Contains(html, "# Owned") || strings.Contains(html, "<h1") || strings.Count(html, "<pre>") != 5 {
		t.Errorf("the comment shows as %s", html)
	}
	results := s.resultsOf(3)
	for i, want := range []string{"Owned", "neither a step", "out of memory", "outputSchema"} {
		if one := results.Results[i]; filepath.Dir(one.LogPath) != "results/logs" || !strings.Contains(s.read(one.LogPath), want) {
			t.Errorf("%s has %s", one.LogPath, s.read(one.LogPath))
		}
	}
	if leak, _ := exec.Command("grep", "-rl", "hunter2", s.path("results"), s.path("out")).Output(); len(leak) > 0 {
		t.Errorf("the secret is in %s", leak)
	}
}

type issueResults struct {
	Status, Error   string
	TemplateVersion string   `json:"template_version"`
	SelectedTools   []string `json:"selected_tools"`
	Results         []struct {
		Status  string
		LogPath string `json:"log_path"`
	}
}

func (s *sandbox) resultsOf(issue int) (results issueResults) {
	check(s.t, json.Unmarshal([]byte(s.read(fmt.Sprintf("results/Github-ISSUE-TR-%d.json", issue))), &results))
	return results
}

// filledIn is the body that GitHub makes of one of our forms, with every box of a category ticked.
func filledIn(t *testing.T, mode, category string) (body string, ticked []string) {
	var form struct {
		Body []struct {
			Type, ID   string
			Attributes struct {
				Label   string
				Options []any
			}
		}
	}
	check(t, yaml.Unmarshal([]byte(readFile(t, ".github/ISSUE_TEMPLATE/test-run-"+mode+".yml")), &form))
	typedByID := map[string]string{"runner": "lab-1\n", "ref": "_No response_\n"}
	for _, field := range form.Body {
		body += "### " + field.Attributes.Label + "\n\n" + typedByID[field.ID]
		for _, option := range field.Attributes.Options {
			box, isBox := option.(map[string]any)
			switch {
			case !isBox:
				body += fmt.Sprintln(option)
			case field.ID != category:
				body += fmt.Sprintln("- [ ]", box["label"])
			default:
				body += fmt.Sprintln("- [x]", box["label"])
				ticked = append(ticked, fmt.Sprint(box["label"]))
			}
		}
		body += "\n"
	}
	return body, ticked
}

func TestTheExampleWorkflow(t *testing.T) {
	t.Parallel()
	const path = ".github/workflows/test-run.yml"
	if output, err := exec.Command(need(t, "actionlint"), path).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	check(t, yaml.Unmarshal([]byte(readFile(t, path)), &workflow))
	command := ""
	for _, job := range workflow.Jobs {
		for _, step := range job.Steps {
			if strings.Contains(step.Run, "${{") {
				t.Errorf("an expression reaches a shell: %s", step.Run)
			} else if strings.Contains(step.Run, "--request") {
				command = step.Run
			}
		}
	}

	s := newSandbox(t, staticBuild(t))
	s.write("examples/ticket-server.yaml", readFile(t, "examples/ticket-server.yaml"))
	check(t, os.Symlink(filepath.Dir(s.program), s.path("bin")))
	issue := 0
	run := func(body, runner string) issueResults {
		issue++
		s.write("body.md", body)
		shell := s.command(need(t, "bash"), "-e", "-c", command)
		shell.Env = append(shell.Env, fmt.Sprint("ISSUE=", issue), "RUNNER_NAME="+runner, "MCPDESK="+s.program)
		output, err := shell.CombinedOutput()
		results := s.resultsOf(issue)
		if (err == nil) != (results.Status == "success") {
			t.Errorf("it ended with %v, and the status is %s: %s", err, results.Status, output)
		}
		wantIn(t, s.read(fmt.Sprintf("results/Github-ISSUE-TR-%d.md", issue)), ": "+results.Status)
		return results
	}
	for _, mode := range []string{"direct", "runner"} {
		for _, category := range []string{"setup", "test", "log"} {
			body, ticked := filledIn(t, mode, category)
			got := run(body, "lab-1")
			if got.Status != "success" || got.TemplateVersion != "1" || !slices.Equal(got.SelectedTools, ticked) || len(got.Results) < len(ticked) {
				t.Errorf("%s, %s: %+v", mode, category, got)
			}
		}
	}
	body, _ := filledIn(t, "runner", "log")
	wantIn(t, run(body, "lab-2").Error, `for the runner "lab-1"`)
	wantIn(t, run(strings.Replace(body, "[ ] ping", "[X] ping", 1), "lab-1").Error, "only one category")
}

func TestInATerminalItConfirmsAndAsks(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.lend("sh")
	inTerminal := func(typed, commandLine string) string {
		terminal := s.command(need(t, "script"), "-qc", commandLine, "/dev/null")
		terminal.Stdin = strings.NewReader(typed)
		return string(must[[]byte](t)(terminal.Output()))
	}
	typing := func(typed, args string) string { return inTerminal(typed, s.program+" call "+args) }
	undeclared := "shouts -- " + s.player() + " " + playArgument + " moody"
	wantIn(t, typing("n\n", undeclared), "the tool was not run")
	wantIn(t, typing("y\n", undeclared), "Owned")
	wantIn(t, typing("y\n\nAda\nblue\n", "ask-user -- "+s.program+" serve --showcase"), "Hello, Ada, who likes blue.")

	// Arguments that are piped in leave the terminal there to be asked.
	piped := "echo '{}' | " + s.program + " call " + strings.Replace(undeclared, " -- ", " - -- ", 1)
	if declined := inTerminal("n\n", piped); !strings.Contains(declined, "the tool was not run") || strings.Contains(declined, "Owned") {
		t.Errorf("with its arguments piped in: %s", declined)
	}
	wantIn(t, inTerminal("y\n", piped), "Owned")
	wantIn(t, typing("", "--yes "+undeclared), "Owned")
	wantIn(t, typing("", undeclared+" </dev/null"), "Owned")
}
