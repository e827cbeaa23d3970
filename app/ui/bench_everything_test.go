//go:build cgo

package ui

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/workbench"
)

// everythingArguments has what the official server's items need, or what keeps them short and off the network.
var everythingArguments = map[string]map[string]string{
	"echo":                           {"message": "one\ntwo"},
	"get-annotated-message":          {"messageType": "success", "includeImage": "true"},
	"get-structured-content":         {"location": "Chicago"},
	"get-sum":                        {"a": "2", "b": "3"},
	"gzip-file-as-resource":          {"data": "data:text/plain,tea", "outputType": "resource"},
	"simulate-research-query":        {"topic": "tea"},
	"trigger-long-running-operation": {"duration": "0.2", "steps": "2"},
	"trigger-sampling-request":       {"prompt": "Name a drink."},
	"trigger-url-elicitation":        {"url": "http://127.0.0.1/consent"},
	"args-prompt":                    {"city": "Oslo"},
	"completable-prompt":             {"department": "Engineering", "name": "Alice"},
	"resource-prompt":                {"resourceType": "Text", "resourceId": "1"},

	"demo://resource/dynamic/text/{resourceId}": {"resourceId": "1"},
	"demo://resource/dynamic/blob/{resourceId}": {"resourceId": "2"},
}

// everythingShows has what the page must show of some results.
var everythingShows = map[string]string{
	"echo":                           "Echo: one|two",
	"get-structured-content":         `"temperature": `,
	"get-tiny-image":                 "image/png, ",
	"gzip-file-as-resource":          "application/gzip, ",
	"trigger-long-running-operation": "Progress •",
	"args-prompt":                    "User|What's weather in Oslo?",
}

func openWithEverything(t *testing.T) *testWindow {
	t.Helper()
	root, _ := filepath.Abs("../..")
	node := filepath.Join(root, ".tools/node/bin/node")
	if onPath, err := exec.LookPath("node"); err == nil && !exists(node) {
		node = onPath
	}
	script := filepath.Join(root, "testdata/node/node_modules/@modelcontextprotocol/server-everything/dist/index.js")
	if !exists(node) || !exists(script) {
		const reason = "Node or the official server-everything is missing: `make test` fetches them"
		if os.Getenv("CI") == "true" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, fmt.Sprintf(`{"mcpServers": {"everything": {"command": %q, "args": [%q]}}}`, node, script))
	w := openWindow(t, user)
	w.click("everything")
	w.click("Run a tool")
	w.awaitText("Connected to everything.")
	w.await("the tools that it adds for this client", func() bool { return w.bench().browser.table.indexOf("tool trigger-sampling-request") >= 0 })
	return w
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (w *testWindow) chooseItem(name string) {
	w.bench().browser.filter.SetText(name)
	for _, row := range w.bench().browser.table.items {
		if row.Name == name {
			w.click(row.key())
		}
	}
}

func (w *testWindow) useItem(item workbench.Item) {
	w.chooseItem(item.Name)
	for name, value := range everythingArguments[item.Name] {
		w.typeArgument(name, value)
	}
	run := w.awaitRun(func() {
		w.click(w.bench().browser.form.runButton.Text)
		if w.bench().connection.NeedsConsent(item) != "" {
			w.click("Run once")
		}
		w.answerQuestionOf(item.Name)
	})
	if !run.OK() || run.Name != item.Name {
		w.t.Errorf("%s: %s gave %s %s %s", item.Name, run.Name, run.Problem, run.Outcome.Fault, run.Outcome.Result.Raw)
	}
	w.awaitText(everythingShows[item.Name])
}

func (w *testWindow) answerQuestionOf(tool string) {
	switch tool {
	case "trigger-elicitation-request", "trigger-sampling-request":
		w.awaitText("The server asks")
		if tool == "trigger-elicitation-request" {
			w.awaitText("Default: ")
		}
		w.ui.window.Canvas().Focused().(*linesField).SetText("Tea")
		w.press(fyne.KeyReturn)
	case "trigger-url-elicitation":
		w.awaitText("The server asks", "http://127.0.0.1/consent", "Copy the address")
		if strings.Contains(w.text(), "Open in the browser") {
			w.t.Error("the dialog offers to open an address that is not https")
		}
		w.click("Accept")
	}
}

func TestAllThatTheOfficialServerListsCanBeUsed(t *testing.T) {
	w := openWithEverything(t)
	view := w.bench().connection.View()
	for _, group := range itemGroups {
		w.click(capitalised(group.noun) + "s")
		if len(group.items(view)) < 4 {
			t.Fatalf("only %d of its %ss are listed", len(group.items(view)), group.noun)
		}
		for _, item := range group.items(view) {
			w.useItem(item)
		}
	}

	w.chooseItem("completable-prompt")
	w.typeArgument("department", "Sales")
	w.typeArgument("name", "")
	w.click("Suggest")
	w.pick("David")
	if got := w.bench().browser.form.fields.values()["name"]; got != "David" {
		t.Errorf("the suggestion gave %q", got)
	}

	w.click("Tools")
	w.chooseItem("get-resource-links")
	w.click("Read Text Resource 2")
	w.awaitText("Resource 2: This is a plaintext resource")

	w.click("Resources")
	w.chooseItem(view.Resources[0].Name)
	w.awaitRun(func() { w.click("Subscribe") })
	w.awaitText("Unsubscribe")
	w.click("Tools")
	for range 2 { // off, and on again, at which it sends an update at once
		w.useItem(workbench.Item{Name: "toggle-subscriber-updates"})
	}
	w.await("an update", func() bool {
		return slices.ContainsFunc(w.bench().runs.runs, func(run workbench.Run) bool { return run.IsUpdate && run.OK() })
	})
}
