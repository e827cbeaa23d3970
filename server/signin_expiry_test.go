package server

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

// inProcess hands requests straight to a handler: a real socket would keep synctest's clock from moving.
type inProcess struct{ http.Handler }

func (p inProcess) RoundTrip(request *http.Request) (*http.Response, error) {
	fromOwner := context.WithValue(request.Context(), sameAccountKey{}, func() bool { return true })
	arrived := request.Clone(fromOwner)
	arrived.RemoteAddr, arrived.Host = "127.0.0.1:1", request.URL.Host
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, arrived)
	return recorder.Result(), nil
}

func TestASignInEndsAfterEightHoursForPagesToolsAndChores(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, "http")
		client := &http.Client{
			Transport:     inProcess{s.withRequestInfo(true, s.newFront().routes())},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		}
		_, onPage := caller{t: t, client: client, url: "http://localhost"}.signIn("demo", "demo")

		time.Sleep(8*time.Hour - time.Minute)
		onPage.wants(200, http.MethodGet, "/admin", "")
		onPage.must("create_ticket", newTicket)

		time.Sleep(time.Minute)
		if got := onPage.page("/admin?status=open").header.Get("Location"); got != "/sign-in?next=%2Fadmin%3Fstatus%3Dopen" {
			t.Errorf("the page leads to %q", got)
		}
		onPage.denied("create_ticket", newTicket, 401)
		onPage.with("Cookie", "").denied("create_ticket", newTicket, 401) // as a browser sends it by then
		onPage.wants(401, http.MethodPost, "/admin/api/reset", "")
	})
}
