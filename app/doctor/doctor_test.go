package doctor_test

import (
	"fmt"
	"net/http/httptest"
	"testing"

	"mcpdesk/app/doctor"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/runtime/wiretest"
)

func TestAServerFromAFileIsCalledOnlyWhenNamedOrAgreedTo(t *testing.T) {
	agree := func(string) bool { return true }
	for name, c := range map[string]struct {
		diagnosis doctor.Diagnosis
		isCalled  bool
	}{
		"among all":          {doctor.Diagnosis{All: true}, false},
		"among all, consent": {doctor.Diagnosis{All: true, Consent: agree}, true},
		"named":              {doctor.Diagnosis{Names: []string{"notes"}}, true},
	} {
		user, server := apptest.NewUser(t), &wiretest.Server{}
		web := httptest.NewServer(server)
		defer web.Close()
		user.Write(apptest.CursorFile, fmt.Sprintf(`{"mcpServers": {"notes": {"url": %q}}}`, web.URL))
		_, err := user.Doctor.Diagnose(t.Context(), c.diagnosis)
		user.Check(err)
		if got := server.Count("initialize") > 0; got != c.isCalled {
			t.Errorf("%s: that it was called is %t", name, got)
		}
	}
}
