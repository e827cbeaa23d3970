package signin_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"mcpdesk/app/doctor"
	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/servers"
	"mcpdesk/app/signin"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/oauth"
	"mcpdesk/runtime/oauth/oauthtest"
	"mcpdesk/runtime/wire"
	"mcpdesk/runtime/wiretest"
)

// visitor is a user with one protected server, which Cursor calls by itself.
type visitor struct {
	apptest.User
	t      *testing.T
	url    string
	remote signin.Remote
}

func newVisitor(t *testing.T, server *oauthtest.Server) visitor {
	web := httptest.NewServer(server)
	t.Cleanup(web.Close)
	v := visitor{User: apptest.NewUser(t), t: t, url: web.URL + "/mcp"}
	v.Write(apptest.CursorFile, `{"mcpServers": {"notes": {"url": "`+v.url+`"}}}`)
	var err error
	v.remote, err = v.SignIn.Find(t.Context(), edits.Scope{}, "notes")
	v.Check(err)
	return v
}

func (v visitor) login(scopes ...string) error {
	_, err := v.SignIn.Login(v.t.Context(), v.remote, oauth.Login{Scopes: scopes, Show: oauthtest.Browse})
	return err
}

func (v visitor) listTools(server string) error {
	target, err := v.Workbench.Find(v.t.Context(), workbench.Selector{Name: server})
	v.Check(err)
	session, err := target.Open(v.t.Context(), workbench.Callbacks{})
	if err == nil {
		session.Close()
	}
	return err
}

// findings are those of a diagnosis of the URL, as a server's author makes it.
func (v visitor) findings() (found []string) {
	report, err := v.Doctor.Diagnose(v.t.Context(), doctor.Diagnosis{Given: servers.Spec{URL: v.url}})
	v.Check(err)
	for _, check := range report.Checks {
		if check.Status != diagnose.Pass {
			found = append(found, fmt.Sprint(check.Status, " ", check.Cause))
		}
	}
	return found
}

func TestDiagnoseNamesTheStepOfASignInThatFails(t *testing.T) {
	notFound := map[string]http.HandlerFunc{"/.well-known/oauth-protected-resource/mcp": http.NotFound}
	for _, c := range []struct {
		want   string
		edits  []string
		routes map[string]http.HandlerFunc
	}{
		{want: "skip sign-in-needed"},
		{want: "skip sign-in-needed", edits: []string{"resource_metadata", "realm"}},
		{want: "fail unauthorized", edits: []string{"resource_metadata", "realm"}, routes: notFound},
		{want: "fail oauth-metadata-missing", routes: notFound},
		{want: "fail oauth-metadata-missing", edits: []string{`["ORIGIN/issuer"]`, `["ORIGIN/other"]`}},
		{want: "fail oauth-metadata-wrong", edits: []string{`["ORIGIN/issuer"]`, `"ORIGIN/issuer"`}},
		{want: "fail oauth-metadata-wrong", edits: []string{"token_endpoint", "tokens"}},
		{want: "fail oauth-resource-mismatch", edits: []string{`"ORIGIN/mcp"`, `"ORIGIN/mc"`}},
		{want: "fail oauth-issuer-mismatch", edits: []string{`"issuer": "ORIGIN/issuer"`, `"issuer": "ORIGIN/issuer/"`}},
		{want: "fail oauth-no-pkce", edits: []string{"S256", "plain"}},
		{want: "fail oauth-unsafe-address", edits: []string{"ORIGIN/authorize", "javascript:alert(1)"}},
		{want: "warn oauth-no-registration, skip sign-in-needed", edits: []string{"registration_endpoint", "other"}},
	} {
		v := newVisitor(t, &oauthtest.Server{Edits: c.edits, Routes: c.routes})
		if got := strings.Join(v.findings(), ", "); got != c.want {
			t.Errorf("with %q: got %q, want %q", c.edits, got, c.want)
		}
	}
}

func TestARefusedScopeIsRememberedUntilASignInSucceeds(t *testing.T) {
	v := newVisitor(t, &oauthtest.Server{})
	if err := v.login("forbidden"); wire.CauseOf(err) != oauth.ScopeRefused || !slices.Equal(v.findings(), []string{"fail oauth-scope-refused"}) {
		t.Errorf("got %v, and then %v", err, v.findings())
	}
	if err := v.login(); err != nil || v.findings() != nil {
		t.Errorf("got %v, and then %v", err, v.findings())
	}
}

func TestOnlyARefusedGrantEndsASignIn(t *testing.T) {
	server := &oauthtest.Server{}
	v := newVisitor(t, server)
	v.Check(v.login())
	for _, c := range []struct {
		status int
		want   string
	}{{503, oauth.ServiceUnreachable}, {429, oauth.ServiceUnreachable}, {0, ""}, {400, oauth.SignInExpired}, {0, oauth.SignInExpired}} {
		server.Expire(c.status)
		err := v.listTools("notes")
		if wire.CauseOf(err) != c.want || v.SignIn.Status(v.remote).SignedIn != (c.want != oauth.SignInExpired) {
			t.Errorf("after HTTP %d: got %v, and %+v", c.status, err, v.SignIn.Status(v.remote))
		}
		if c.want == oauth.SignInExpired && !strings.Contains(err.Error(), "not ***") {
			t.Errorf("the refresh token must be masked: %v", err)
		}
	}
}

func TestATokenGoesOnlyToItsServerAndIsMasked(t *testing.T) {
	server := &oauthtest.Server{Routes: map[string]http.HandlerFunc{"/mcp-other": func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("another path of the same host has got the token")
		}
		http.NotFound(w, r)
	}}}
	server.MCP.On = wiretest.Handlers{"tools/list": func(e wiretest.Exchange) {
		e.Refuse(http.StatusOK, `{"code": -1, "message": "I do not like `+server.AccessToken()+`"}`)
	}}
	v := newVisitor(t, server)
	v.Check(v.login())
	if v.listTools(v.url+"-other") == nil {
		t.Error("the other path has answered")
	}
	if err := v.listTools(v.url + "?option=1"); err == nil || !strings.Contains(err.Error(), "I do not like ***") {
		t.Errorf("got %v", err)
	}
}

func TestAPastedAddressSignsInAndANewerSignInEndsAnOlder(t *testing.T) {
	v := newVisitor(t, &oauthtest.Server{})
	waiting, older := make(chan string), make(chan error)
	go func() {
		_, err := v.SignIn.Login(t.Context(), v.remote, oauth.Login{Show: func(address string) { waiting <- address }})
		older <- err
	}()
	<-waiting

	pasted, misfits := make(chan string, 2), 0
	stopAtRedirect := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	status, err := v.SignIn.Login(t.Context(), v.remote, oauth.Login{Pasted: pasted, Misfit: func() { misfits++ }, Show: func(address string) {
		response, err := stopAtRedirect.Get(address)
		v.Check(err)
		response.Body.Close()
		pasted <- strings.Replace(response.Header.Get("Location"), "state=", "state=x", 1)
		pasted <- "\ufeff \"" + response.Header.Get("Location") + "\"\r\n"
	}})
	if olderErr := <-older; err != nil || !status.SignedIn || misfits != 1 || !errors.Is(olderErr, oauth.ErrSuperseded) {
		t.Errorf("got %+v, %v and %d misfits; the older one got %v", status, err, misfits, olderErr)
	}
}

func TestEntriesShareTheSignInUntilWeLeave(t *testing.T) {
	v := newVisitor(t, &oauthtest.Server{})
	original := v.Read(apptest.CursorFile)
	v.Check(v.login())
	v.Apply(v.Servers.PlanSharing(t.Context(), edits.Scope{}, "notes", true))
	v.Apply(v.Servers.PlanWatch(t.Context(), edits.Scope{}, "notes"))
	v.Apply(v.Servers.PlanUnwatch(t.Context(), edits.Scope{}, "notes"))
	v.Write("project/README", "")
	for _, scope := range []edits.Scope{{Editors: []string{"codex", "claude-desktop"}}, {Editors: []string{"gemini"}, Project: v.Path("project")}} {
		v.Apply(v.Servers.PlanAdd(t.Context(), servers.Addition{Scope: scope, Name: "notes", Spec: servers.Spec{URL: v.url}}))
	}
	inProject := edits.Scope{Project: v.Path("project")}
	one, err := v.Grid.ReadOne(t.Context(), inProject, "notes")
	v.Check(err)
	var shared []string
	for _, entry := range v.Grid.Details(one, one.Servers[0]) {
		if entry.UsesSignIn {
			shared = append(shared, entry.EditorName)
		}
	}
	remote, err := v.SignIn.Find(t.Context(), inProject, "notes")
	if got := fmt.Sprint(shared, remote.Unshared, err); got != "[Cursor Claude Desktop Codex] [Gemini CLI] <nil>" {
		t.Errorf("got %s", got)
	}
	_, err = v.Edits.Apply(v.Withdraw.PlanAll(t.Context()), true)
	v.Check(err)
	if got := v.Read(apptest.CursorFile); got != original {
		t.Errorf("got %s", got)
	}
}

func TestAnHTTPSRedirectDoesNotWaitOnceNothingCanBePasted(t *testing.T) {
	v := newVisitor(t, &oauthtest.Server{})
	pasted := make(chan string)
	close(pasted)
	login := oauth.Login{Client: oauth.Client{Redirect: "https://app.invalid/back"}, Pasted: pasted, Show: func(string) {}}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	if _, err := v.SignIn.Login(ctx, v.remote, login); !strings.Contains(fmt.Sprint(err), "no address was pasted") {
		t.Errorf("got %v", err)
	}
}
