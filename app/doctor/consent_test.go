package doctor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcpdesk/app/doctor"
	"mcpdesk/app/internal/apptest"
)

func TestConsentHoldsUntilTheEntryOrTheProjectChanges(t *testing.T) {
	user := apptest.NewUser(t)
	server, url := serve(t)
	entry := notesWith(fmt.Sprintf(`"url": "%s?token=open-sesame"`, url))
	user.Write(apptest.CursorFile, entry)
	user.Write(apptest.GeminiFile, entry)

	pending := user.Doctor.PendingLaunches(t.Context())
	if len(pending) != 1 || !slices.Equal(pending[0].Editors, []string{"Cursor", "Gemini CLI"}) || server.Count("initialize") > 0 {
		t.Fatalf("at first: %+v", pending)
	}
	user.Check(user.Doctor.Agree(pending...))
	if strings.Contains(pending[0].Text()+user.Read("mcpdesk/consent.json"), "open-sesame") {
		t.Error("the token is shown or kept")
	}
	_, err := user.Doctor.Diagnose(t.Context(), doctor.Diagnosis{All: true})
	user.Check(err)
	if pending := user.Doctor.PendingLaunches(t.Context()); len(pending) > 0 || server.Count("initialize") == 0 {
		t.Errorf("once agreed: %+v", pending)
	}

	user.Write(apptest.CursorFile, strings.Replace(entry, `"url"`, `"headers": {"X-More": "1"}, "url"`, 1))
	if pending := user.Doctor.PendingLaunches(t.Context()); len(pending) != 1 || len(pending[0].Editors) != 1 {
		t.Errorf("with another header: %+v", pending)
	}
	user.Set("project", t.TempDir())
	if pending := user.Doctor.PendingLaunches(t.Context()); len(pending) != 2 {
		t.Errorf("in a project: %+v", pending)
	}
}

func TestOnlyAPersonsYesIsRemembered(t *testing.T) {
	for _, c := range []struct{ answer, isPerson, isRemembered bool }{{true, true, true}, {true, false, false}, {false, true, false}} {
		user := apptest.NewUser(t)
		_, url := serve(t)
		user.Write(apptest.CursorFile, notesWith(fmt.Sprintf(`"url": %q`, url)))
		answer := func(string) bool { return c.answer }
		_, err := user.Doctor.Diagnose(t.Context(), doctor.Diagnosis{All: true, Consent: answer, RemembersConsent: c.isPerson})
		user.Check(err)
		if pending := user.Doctor.PendingLaunches(t.Context()); (len(pending) == 0) != c.isRemembered {
			t.Errorf("%+v: %+v", c, pending)
		}
	}
}
