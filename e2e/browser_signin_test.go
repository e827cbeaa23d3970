//go:build linux

package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// addAdmin makes a user with the admin scope, and returns the password that was made for it.
func (s *sandbox) addAdmin(name string) string {
	words := strings.Fields(s.run("users", "add", name, "--scopes", "admin"))
	return words[len(words)-1]
}

func (b *browser) address() string {
	b.t.Helper()
	return b.eval("location.pathname + location.search")
}

func TestASignInAndADeleteLeadBackToTheSamePlace(t *testing.T) {
	const place = "/admin?before=1060&query=sample+data"
	s, b := browseServer(t)
	s.asAdmin(http.MethodPost, "/admin/api/generate", `{"count":160}`, &struct{}{})
	b.signIn(place, "demo", "demo")
	if got := b.address(); got != place {
		t.Errorf("the sign-in led to %s", got)
	}
	b.click("#open-TCK-1059")
	b.await("#thread", "TCK-1059")
	b.settle()
	b.click("#remove")
	if list := b.await("#tickets", "TCK-1058"); strings.Contains(list, "TCK-1059") || b.address() != place {
		t.Errorf("the delete led to %s:\n%s", b.address(), list)
	}

	b.open("/admin?query=TCK-1004")
	b.await("#tickets", "TCK-1004")
	b.click("header button")
	b.await("h1", "Sign in")
	b.signIn("/test?write=1", "demo", "demo")
	b.await("main", "TCK-1164 is solved.")
}

func TestAnOpenPageLosesItsRightsWithItsAccountAndKeepsItsDraft(t *testing.T) {
	const comment = "#comment [name=body]"
	s, b := browseServer(t)
	b.signIn("/admin/tickets/TCK-1001", "ann", s.addAdmin("ann"))
	b.fill(comment, "A draft")
	s.run("users", "delete", "ann")
	b.await("#stale", "Your sign-in has ended.")
	b.wantValue(comment, "A draft")
	b.click("#comment button")
	b.await("output", "Your sign-in has ended.")
	b.wantValue(comment, "A draft")
	if comments := s.firstTicket().Comments; len(comments) > 0 {
		t.Errorf("a deleted admin commented: %v", comments)
	}
	wantIn(t, b.eval(`document.querySelector("#stale a").search`), "next=%2Fadmin%2Ftickets%2FTCK-1001")

	b.signIn("/admin/accounts", "bob", s.addAdmin("bob"))
	b.click("#delete-bob")
	b.await("#stale", "Your sign-in has ended.")
	wantIn(t, b.lastQuestion(), "“bob” is your own account. You will be signed out")

	b.signIn("/admin/accounts", "", strings.TrimSpace(s.run("keys", "issue", "mine", "--scopes", "admin")))
	b.click(`[aria-label="Revoke mine"]`)
	b.await("#stale", "Your sign-in has ended.")
	wantIn(t, b.lastQuestion(), "“mine” is the key that you are signed in with.")
}

func TestTheDeskWorksBehindAnHTTPSProxyWithASecureCookie(t *testing.T) {
	s := newSandbox(t, staticBuild(t))
	s.run("start")
	front := httptest.NewTLSServer(s.reverseProxy())
	t.Cleanup(front.Close)
	b := newBrowser(t, front.URL, chromedp.Flag("ignore-certificate-errors", true))
	b.signIn("/admin/tickets/TCK-1001", "ann", s.addAdmin("ann"))

	cookies := must[network.GetCookiesResult](t)(chromedp.Call(b.tab, network.GetCookies, network.GetCookiesParams{})).Cookies
	if len(cookies) != 1 || !cookies[0].Secure || !cookies[0].HTTPOnly || cookies[0].SameSite != network.CookieSameSiteStrict {
		t.Errorf("the cookies are %+v", cookies)
	}
	b.fill("#comment [name=body]", "Through the proxy")
	b.click("#comment button")
	b.await("#thread", "Through the proxy")
	b.fill("#edit [name=subject]", "Edited through it\r")
	b.await("#thread", "Edited through it")
	b.click("header button")
	b.await("h1", "Sign in")
	b.open("/admin")
	b.await("h1", "Sign in")
}
