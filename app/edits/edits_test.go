package edits_test

import (
	"strings"
	"testing"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers"
)

const handWritten = "{\r\n  // mine\r\n  \"mcpServers\": {\"notes\": {\"command\": \"old\"}}\r\n}\r\n"

func addition(name string) servers.Addition {
	return servers.Addition{Name: name, Spec: servers.Spec{Command: []string{"new"}}}
}

func TestOneUndoRestoresEveryFileOfAnEdit(t *testing.T) {
	user := apptest.NewUser(t)
	files := []string{apptest.CursorFile, apptest.GeminiFile}
	for _, file := range files {
		user.Write(file, handWritten)
	}
	user.Apply(user.Servers.PlanAdd(t.Context(), addition("added")))
	for _, file := range files {
		if text := user.Read(file); !strings.Contains(text, `"added"`) || !strings.Contains(text, "// mine\r\n") {
			t.Errorf("%s has %q", file, text)
		}
	}
	_, err := user.Edits.Undo()
	user.Check(err)
	for _, file := range files {
		if text := user.Read(file); text != handWritten {
			t.Errorf("after the undo, %s has %q", file, text)
		}
	}
}

func TestAnotherServerOfTheSameNameIsReplacedOnlyWithConsent(t *testing.T) {
	for consent, wantCommand := range map[bool]string{false: `"old"`, true: `"new"`} {
		user := apptest.NewUser(t)
		user.Write(apptest.CursorFile, handWritten)
		edit, err := user.Servers.PlanAdd(t.Context(), addition("notes"))
		user.Check(err)
		if edit.ConsentQuestion() == "" || !edit.Preview().DryRun || user.Read(apptest.CursorFile) != handWritten {
			t.Fatal("a plan must ask, and its preview must write nothing")
		}
		report, _ := user.Edits.Apply(edit, consent)
		if text := user.Read(apptest.CursorFile); report.OK != consent || !strings.Contains(text, wantCommand) {
			t.Errorf("consent is %t: got %+v and %q", consent, report, text)
		}
	}
}
