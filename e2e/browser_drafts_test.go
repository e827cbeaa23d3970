//go:build linux

package e2e

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// These tests check that the desk's pages lose nothing that a person typed or has yet to copy.

// reverseProxy forwards to the sandbox's server, and keeps the host name that the browser asked for.
func (s *sandbox) reverseProxy() *httputil.ReverseProxy {
	target := must[*url.URL](s.t)(url.Parse(s.url()))
	return &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		if r.In.TLS != nil {
			r.SetXForwarded()
		}
	}}
}

// unreliableProxy stands between a browser and the server, and can delay or lose the answer to a POST.
type unreliableProxy struct {
	// beforeAnswer runs once. If it fails, the browser gets a 502 in place of the answer.
	beforeAnswer atomic.Pointer[func() error]
}

func browseThroughProxy(t *testing.T) (*sandbox, *browser, *unreliableProxy) {
	t.Helper()
	s := newSandbox(t, staticBuild(t))
	s.run("start")
	proxy := &unreliableProxy{}
	forwarder := s.reverseProxy()
	forwarder.ModifyResponse = func(answer *http.Response) error {
		if answer.Request.Method != http.MethodPost {
			return nil
		}
		if interfere := proxy.beforeAnswer.Swap(nil); interfere != nil {
			return (*interfere)()
		}
		return nil
	}
	front := httptest.NewServer(forwarder)
	t.Cleanup(front.Close)
	return s, newBrowser(t, front.URL), proxy
}

// holdAnswer runs meanwhile after the server has done what send asked, and before the page hears of it.
func (p *unreliableProxy) holdAnswer(send, meanwhile func()) {
	arrived, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	p.beforeAnswer.Store(new(func() error { //nolint:unparam // this answer is only late
		close(arrived)
		<-release
		return nil
	}))
	send()
	<-arrived
	meanwhile()
}

// loseAnswer lets the next POST reach the server, and gives the page a gateway's error in place of the answer.
func (p *unreliableProxy) loseAnswer() {
	p.beforeAnswer.Store(new(func() error { return errors.New("the test lost this answer") }))
}

type storedTicket struct {
	Subject, Body, Status string
	Comments              []storedComment
}

type storedComment struct{ Author, Body string }

// asAdmin sends a request with the first admin's login, as a second admin's program would.
func (s *sandbox) asAdmin(method, path, body string, result any) {
	s.t.Helper()
	request := must[*http.Request](s.t)(http.NewRequest(method, s.url()+path, strings.NewReader(body)))
	request.SetBasicAuth("demo", "demo")
	request.Header.Set("Accept", "application/json")
	answer, err := http.DefaultClient.Do(request)
	check(s.t, err)
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		s.t.Fatalf("%s %s: %s", method, path, answer.Status)
	}
	check(s.t, json.NewDecoder(answer.Body).Decode(result))
}

func (s *sandbox) firstTicket() (ticket storedTicket) {
	s.t.Helper()
	s.asAdmin(http.MethodGet, "/admin/tickets/TCK-1001", "", &ticket)
	return ticket
}

func (s *sandbox) editTicket(arguments string) {
	s.t.Helper()
	s.asAdmin(http.MethodPost, "/admin/api/tickets/edit", arguments, &struct{}{})
}

func TestTheSecondAdminToSaveSeesBothTextsAndKeepsTheDraft(t *testing.T) {
	const body = "#edit [name=body]"
	s, b := browseServer(t)
	s.editTicket(`{"ticket_id":"TCK-1001","body":"Start."}`)
	b.signIn("/admin/tickets/TCK-1001", "demo", "demo")
	b.typeOn(body, " Mine.")
	s.editTicket(`{"ticket_id":"TCK-1001","body":"Start. Theirs.","subject":"Their subject"}`)
	b.await("#thread", "Their subject")
	b.wantValue("#edit [name=subject]", "Their subject") // a field that was not touched follows the server

	for range 2 { // a second click on Save is no consent
		b.click("#save")
		b.wantComplaint("409")
		shown := b.await("output", "Somebody else changed TCK-1001")
		wantIn(t, shown, "Start. Theirs.")
		wantIn(t, shown, "Start. Mine.")
	}
	b.eval(`document.getElementById("take-theirs").dispatchEvent(new MouseEvent("click", {detail: 2}))`) // nor is a double click
	b.wantValue(body, "Start. Mine.")
	if saved := s.firstTicket().Body; saved != "Start. Theirs." {
		t.Fatalf("the first admin's text became %q", saved)
	}

	b.typeOn(body, " Theirs.")
	b.click("#save-mine")
	b.await("output", "TCK-1001 is saved.")
	if saved := s.firstTicket(); saved.Body != "Start. Mine. Theirs." || saved.Subject != "Their subject" {
		t.Errorf("after the merge: %+v", saved)
	}

	b.typeOn(body, " Second thoughts.")
	s.editTicket(`{"ticket_id":"TCK-1001","body":"Final."}`)
	b.click("#save")
	b.wantComplaint("409")
	b.click("#take-theirs")
	b.wantValue(body, "Final.")
}

func TestASlowOrLostAnswerLosesAndDoublesNothing(t *testing.T) {
	const body, comment = "#edit [name=body]", "#comment [name=body]"
	s, b, proxy := browseThroughProxy(t)
	b.signIn("/admin/tickets/TCK-1001", "demo", "demo")

	b.fill(body, "One.")
	proxy.holdAnswer(func() { b.click("#save") }, func() { b.typeOn(body, " Two.") })
	b.await("output", "is not saved yet")
	b.wantValue(body, "One. Two.")
	b.click("#save") // it does not conflict with its own first half
	b.await("#thread", "One. Two.")

	b.fill(comment, "Sent")
	proxy.holdAnswer(func() { b.click("#comment button") }, func() { b.typeOn(comment, ", and more") })
	b.await("output", "The comment is saved.")
	b.wantValue(comment, "Sent, and more")

	b.fill(comment, "The next one")
	proxy.loseAnswer()
	b.click("#comment button")
	b.await("output", "Try again: it will not be saved twice.")
	b.wantComplaint("502")
	b.click("#comment button")
	b.await("output", "The comment is saved.")
	b.wantValue(comment, "")

	b.fill(comment, "The next one") // the same words, sent on purpose
	b.click("#comment button")
	eventually(t, "the form to be emptied", func() bool { return b.value(comment) == "" })
	thread := s.firstTicket().Comments
	want := []storedComment{{"demo", "Sent"}, {"demo", "The next one"}, {"demo", "The next one"}}
	if !slices.Equal(thread, want) {
		t.Errorf("the thread is %q, want %q", thread, want)
	}
}

func TestASecretStaysUntilItIsDismissed(t *testing.T) {
	s, b := browseServer(t)
	s.run("keys", "issue", "old")
	b.signIn("/admin/accounts", "demo", "demo")
	b.fill("#issue [name=label]", "new")
	b.fill("#issue [name=expiresInDays]", "0\r")
	b.await("output", "“Days until it expires” must be above 0")
	b.fill("#issue [name=expiresInDays]", "1\r")
	key := b.await(".secret", "mcpk_")
	b.await("#keys", "new")
	b.click(`[aria-label="Revoke old"]`)
	b.await("output", "is revoked.")
	b.await(".secret", key)
	b.click(".dismiss")
	if strings.Contains(b.eval("document.body.innerHTML"), key) {
		t.Error("the key is still there after Dismiss")
	}

	b.open("/admin/lab")
	b.click("#demo-apply button")
	keys := b.await(".once", "mcpk_")
	b.await("output", "The demo is set up")
	b.click("#demo-check button")
	b.await("output", "exactly what was applied")
	b.await(".once", keys)

	b.open("/clients/browser.html")
	b.await("#connection", "Connected")
	b.click("#credential [name=signedIn]")
	b.click("#ready details:nth-child(2) summary")
	b.fill("#ready [name=label]", "from the client\r")
	key = b.await(".secret", "mcpk_")
	b.fill("#ready [name=id]", "key_none\r")
	b.await("#ready output", "There is no key with that id")
	b.await(".secret", key)
}
