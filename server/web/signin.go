package web

import (
	"cmp"
	"crypto/subtle"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/tools"
)

const (
	tokenHeader  = "X-Csrf-Token"
	maxFormBytes = 16 << 10
)

// cookieName holds the port, since browsers share cookies among all the ports of a host.
func cookieName(r *http.Request) string { return "mcpdesk" + (&url.URL{Host: r.Host}).Port() }

// formToken is what a page of ours knows and no other site can.
func formToken(signIn string) string { return auth.Digest("form " + signIn) }

// endedSignIn stands for the sign-in of a page whose cookie has expired or been replaced. It names no account.
const endedSignIn = "ended"

// SignInOf returns the sign-in that a request may use. The cookie alone opens pages; all else needs the page's token too.
func SignInOf(r *http.Request) string {
	token := r.Header.Get(tokenHeader)
	if cookie, err := r.Cookie(cookieName(r)); err == nil {
		isStream := strings.HasPrefix(r.URL.Path, "/mcp") || r.URL.Path == "/sse"
		opensPage := r.Method == http.MethodGet && !isStream
		signsOut := r.URL.Path == "/sign-out" // fromOwnPage guards it
		hasToken := subtle.ConstantTimeCompare([]byte(token), []byte(formToken(cookie.Value))) == 1
		if opensPage || signsOut || hasToken {
			return cookie.Value
		}
	}
	if token != "" {
		return endedSignIn
	}
	return ""
}

// fromOwnPage turns away what another origin made a browser send, even one that may call /mcp.
func fromOwnPage(next http.HandlerFunc) http.Handler {
	guard := http.NewCrossOriginProtection()
	guard.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		failure := failed(http.StatusForbidden, "Another site may not send this form.", "Open this server's own page.")
		refuse(w, r, tools.Viewer{}, failure)
	}))
	return guard.Handler(next)
}

// isHTTPS trusts the headers of any caller: a false one spoils only that caller's own cookie and examples.
func isHTTPS(r *http.Request) bool {
	scheme := cmp.Or(r.Header.Get("X-Forwarded-Proto"), r.Header.Get("Origin"))
	return r.TLS != nil ||
		strings.HasPrefix(strings.ToLower(scheme), "https") ||
		strings.Contains(strings.ToLower(r.Header.Get("Forwarded")), "proto=https")
}

func setCookie(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name:     cookieName(r),
		Value:    value,
		Path:     "/",
		MaxAge:   seconds,
		HttpOnly: true,
		SameSite: http.SameSiteStrictMode,
		Secure:   isHTTPS(r),
	})
}

// ownPath matches a page of this server, with any query. It keeps a sign-in from leading to another site.
var ownPath = regexp.MustCompile(`^/[a-z][\w./-]*(\?[[:graph:]]*)?$`)

type signInPage struct {
	Next, Username string
	Local          bool
	Failure        *tools.Failure
}

func signInPageOf(r *http.Request) signInPage {
	page := signInPage{
		Next:     r.FormValue("next"),
		Username: r.PostFormValue("username"),
		Local:    tools.RequestInfoOf(r.Context()).Local,
	}
	if !ownPath.MatchString(page.Next) {
		page.Next = "/admin"
	}
	return page
}

func (s Site) signInForm(w http.ResponseWriter, r *http.Request) {
	respond(w, r, "signin.html", view{Title: "Sign in", Viewer: s.anyViewer(r), Body: signInPageOf(r)}, http.StatusOK)
}

func (s Site) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	page := signInPageOf(r)
	info := formRequestInfo(r)
	token, failure := s.Pages.SignIn(tools.WithRequestInfo(r.Context(), func() auth.RequestInfo { return info }))
	if failure != nil {
		page.Failure = failure
		respond(w, r, "signin.html", view{Title: "Sign in", Body: page}, StatusOf(w, failure))
		return
	}
	setCookie(w, r, token, int(auth.SignInLife.Seconds()))
	http.Redirect(w, r, page.Next, http.StatusSeeOther)
}

// formRequestInfo replaces a request's credential with the sign-in form's. With no user name, the password is an API key.
func formRequestInfo(r *http.Request) auth.RequestInfo {
	info := tools.RequestInfoOf(r.Context())
	info.SignIn = ""
	info.Unreadable = false
	info.Key = ""
	info.Username = strings.TrimSpace(r.PostFormValue("username"))
	info.Password = r.PostFormValue("password")
	if info.Username == "" {
		info.Key = strings.TrimSpace(info.Password)
		info.Password = ""
	}
	return info
}

func (s Site) signOut(w http.ResponseWriter, r *http.Request) {
	if failure := s.Pages.SignOut(r.Context()); failure != nil {
		refuse(w, r, tools.Viewer{}, failure)
		return
	}
	setCookie(w, r, "", -1)
	http.Redirect(w, r, "/sign-in", http.StatusSeeOther)
}

// anyViewer names the viewer of a page that answers everybody. Only a sign-in is looked at.
func (s Site) anyViewer(r *http.Request) tools.Viewer {
	token := tools.RequestInfoOf(r.Context()).SignIn
	if token == "" {
		return tools.Viewer{}
	}
	ctx := tools.WithRequestInfo(r.Context(), func() auth.RequestInfo { return auth.RequestInfo{SignIn: token} })
	viewer, _ := s.Pages.View(ctx, false) // the page is shown even if the sign-in has ended
	return viewer
}
