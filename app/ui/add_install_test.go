//go:build cgo

package ui

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcpdesk/app/catalog/registry/registrytest"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers/grid"
)

const typedSecret = "opensesame"

// fillInSecret wants the field that has the focus to hide what is typed.
func (w *testWindow) fillInSecret() {
	w.t.Helper()
	if !w.ui.window.Canvas().Focused().(*textField).Password {
		w.t.Error("the secret is shown as it is typed")
	}
	w.fillIn(typedSecret)
}

func (w *testWindow) wantNoText(unwanted string) {
	w.t.Helper()
	if shown := w.text(); strings.Contains(shown, unwanted) {
		w.t.Errorf("%s is on screen: %s", unwanted, shown)
	}
}

func (w *testWindow) paste(text string) {
	w.click("Add server")
	w.click("Paste anything")
	w.ui.window.Canvas().Focused().(*textArea).SetText(text)
	w.click("Preview")
}

func TestAListedServerIsAskedForShownAndInstalled(t *testing.T) {
	user := newShopper(t, newRegistry())
	w := openWindow(t, user)
	w.searchRegistry("keeps")
	w.click("Install as")
	w.chooseInMenu(1)
	w.awaitText("NOTES_PASS", "From your account page.")
	w.wantNoText("NOTES_REGION")
	w.click("1 optional value")
	w.awaitText("Where the notes are kept.")

	w.click("Preview")
	w.awaitText("Give a value for NOTES_PASS.")
	w.fillInSecret()
	w.click("Gemini CLI")
	w.click("Preview")
	w.awaitText("npx -y notes@1.2.0", "NOTES_PASS = ")
	w.wantNoText(typedSecret)
	if file := user.Read(apptest.CursorFile); file != "{}" {
		t.Fatalf("the preview has written: %s", file)
	}

	w.click("Install")
	w.awaitInFile(apptest.CursorFile, typedSecret)
	w.awaitText("Every server, in every editor.", "Check it")
	if file := user.Read(apptest.GeminiFile); file != "{}" {
		t.Errorf("an editor that was not ticked has the server: %s", file)
	}
}

func TestTheInstallFormNamesAProgramThatIsMissing(t *testing.T) {
	if _, err := exec.LookPath("dnx"); err == nil {
		t.Skip("the test needs a machine without .NET")
	}
	listed := &registrytest.Registry{}
	listed.Publish("io.example/sheets", "active", registrytest.Package("nuget", "Sheets", "1.0.0", ""))
	w := openWindow(t, newShopper(t, listed))
	w.searchRegistry("sheets")
	w.click("Install…")
	w.awaitText("It needs dnx, which was not found: install .NET 10.")
}

func TestAProjectGetsAVariableInPlaceOfASecret(t *testing.T) {
	user := newShopper(t, newRegistry())
	user.Write("shop/README.md", "")
	user.Set("project", user.Path("shop"))
	w := openWindow(t, user)
	w.searchRegistry("keeps")
	w.click("Install as")
	w.chooseInMenu(1)
	w.awaitText("Only in shop", "leave the secrets empty")
	w.click("Preview")
	w.click("Install")
	w.awaitText("Check it")
	if file := user.Read("shop/" + apptest.CursorFile); !strings.Contains(file, "${env:NOTES_PASS}") {
		t.Errorf("the project's file has no variable: %s", file)
	}
}

func TestAnotherWayIsTakenAndEscapeGoesBackOneStep(t *testing.T) {
	w := openWindow(t, newShopper(t, newRegistry()))
	w.searchRegistry("keeps")
	w.click("Install as")
	w.chooseInMenu(2)
	w.click("Preview")
	w.awaitText("notes: https://notes.example/mcp")
	for _, step := range []string{"It comes from io.example/notes 1.2.0", "Keeps notes", "Every server, in every editor."} {
		w.press(fyne.KeyEscape)
		w.awaitText(step)
	}
}

func TestABundleIsCheckedAgainstItsHashAndInstalled(t *testing.T) {
	user := newShopper(t, newRegistry())
	var bundle bytes.Buffer
	archive := zip.NewWriter(&bundle)
	manifest, err := archive.Create("manifest.json")
	user.Check(err)
	fmt.Fprint(manifest, `{"name": "clock", "version": "1.0.0", "server": {"type": "node", "entry_point": "manifest.json",
		"mcp_config": {"command": "node", "args": ["${__dirname}/manifest.json"]}}}`)
	user.Check(archive.Close())
	user.Write("clock.mcpb", bundle.String())

	w := openWindow(t, user)
	open := func(hash string) {
		w.fillIn(user.Path("clock.mcpb"))
		for _, object := range w.inSight() {
			if field, isField := object.(*textField); isField && strings.Contains(field.PlaceHolder, "hash") {
				field.SetText(hash)
			}
		}
		w.click("Open")
	}
	w.click("Add server")
	w.click("Open a bundle…")
	w.click("Open")
	w.awaitText("Choose a file whose name ends in .mcpb.")
	hash := fmt.Sprintf("%x", sha256.Sum256(bundle.Bytes()))
	open(strings.Repeat("0", len(hash)))
	w.awaitText(hash)
	open(hash)
	w.awaitText("It comes from the bundle clock 1.0.0.")
	w.click("Preview")
	w.click("Install")
	w.awaitInFile(apptest.CursorFile, "clock-"+hash[:12])
}

func TestAPastedExampleIsAskedForAndNeverShownOrWritten(t *testing.T) {
	user := newShopper(t, newRegistry())
	w := openWindow(t, user)
	w.paste("claude mcp add notes -e REGION=eu -- npx -y notes YOUR_API_KEY")
	w.awaitText("is never written")
	w.click("Preview")
	w.awaitText("Give a value for API_KEY.")
	w.fillInSecret()
	w.click("Preview")
	w.awaitText("notes: npx -y notes", "REGION = eu")
	w.wantNoText(typedSecret)
	w.click("Show the diffs")
	w.wantNoText(typedSecret)
	w.click("Back")
	w.click("Add")
	w.awaitInFile(apptest.CursorFile, typedSecret)
	w.awaitText("Every server, in every editor.")

	w.click("Add server")
	w.wantNoText("claude mcp add")
}

func TestAnExampleAmongTheExtrasIsReplacedToo(t *testing.T) {
	w := openWindow(t, newShopper(t, newRegistry()))
	w.ui.pages.servers.add.paste.extras.SetText("TOKEN=YOUR_TOKEN_HERE")
	w.paste("npx -y notes")
	w.awaitText("is never written")
	w.fillInSecret()
	w.click("Preview")
	w.click("Add")
	w.awaitText("Check it")
	if file := w.Read(apptest.CursorFile); !strings.Contains(file, typedSecret) {
		t.Errorf("the example was written: %s", file)
	}
}

func TestWhatIsPastedIsRefusedInItsForm(t *testing.T) {
	for pasted, problem := range map[string]string{
		" ":                    "Paste a command, a URL, an install link or a snippet.",
		"npm install notes":    "That command installs a package",
		`{"command": "notes"}`: "This snippet does not name its server: fill in Name.",
	} {
		t.Run(pasted, func(t *testing.T) {
			w := openWindow(t, newShopper(t, newRegistry()))
			w.paste(pasted)
			w.awaitText(problem, "Paste anything")
		})
	}
}

func TestAnInstallLinkIsPasted(t *testing.T) {
	w := openWindow(t, newShopper(t, newRegistry()))
	w.paste("vscode:mcp/install?" + url.PathEscape(`{"name": "docs", "url": "https://docs.example/mcp"}`))
	w.awaitText("docs: https://docs.example/mcp")
	w.click("Add")
	w.awaitInFile(apptest.GeminiFile, "https://docs.example/mcp")
}

func TestThirtyEditorsAreFoldedAndCounted(t *testing.T) {
	w := openWindow(t, newShopper(t, newRegistry()))
	var many grid.Grid
	for number := range 30 {
		many.Editors = append(many.Editors, grid.Column{ID: fmt.Sprint(number), Name: fmt.Sprint("Editor ", number)})
	}
	w.click("Add server")
	w.click("Paste anything")
	form := w.ui.pages.servers.add.paste
	form.draw(many)
	w.wantNoText("Editor 29")
	w.click("30 of 30 editors")
	w.click("All or none")
	w.click("Editor 29")
	w.awaitText("1 of 30 editors")
	if ticked := fmt.Sprint(form.where.ids()); ticked != "[29]" {
		t.Errorf("these are ticked: %s", ticked)
	}
	if least := w.ui.window.Content().MinSize(); least.Width > windowSize.Width || least.Height > windowSize.Height {
		t.Errorf("the list makes the window need %v", least)
	}
}
