package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
	"mcpdesk/server/demo"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/tools"
)

const securityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"when":           func(at time.Time) string { return at.UTC().Format("2 Jan 15:04:05") },
		"day":            func(at time.Time) string { return at.UTC().Format("2 Jan 2006") },
		"words":          func(list any) string { return strings.ReplaceAll(strings.Trim(fmt.Sprint(list), "[]"), " ", ", ") },
		"spaced":         strings.NewReplacer(`,"`, `, "`, `":`, `": `).Replace, // gives JSON places to wrap
		"hasKind":        slices.Contains[[]events.Kind],
		"under":          strings.HasPrefix,
		"applyQuestion":  func() string { return demo.ApplyQuestion },
		"removeQuestion": func() string { return demo.RemoveQuestion },
		"scopes":         func() []auth.Scope { return auth.Scopes },
		"kinds":          func() []events.Kind { return events.Kinds },
		"levels":         func() []events.Level { return events.Levels },
		"outcomes":       func() []string { return journal.Outcomes },
		"statuses":       func() []desk.Status { return desk.Statuses },
	}).ParseFS(files, "templates/*.html"))
})

// view is what a template is given.
type view struct {
	Title, Token string
	Path         string
	Address      string // Path with its query, to come back to after a sign-in
	Viewer       tools.Viewer
	Body         any
}

// StatusOf gives the HTTP status of a failure, and sets the header that says how long to wait.
func StatusOf(w http.ResponseWriter, failure *tools.Failure) int {
	if failure.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(failure.RetryAfter))
	}
	return cmp.Or(failure.Status, http.StatusInternalServerError)
}

func failed(status int, reason, next string) *tools.Failure {
	failure := &tools.Failure{Error: reason, Status: status}
	failure.Next = next
	return failure
}

func wantsJSON(r *http.Request) bool {
	return r.URL.Query().Get("format") == "json" || strings.Contains(r.Header.Get("Accept"), "application/json")
}

// refuse sends a browser that brought no credential to the sign-in, and tells anybody else what is wrong.
func refuse(w http.ResponseWriter, r *http.Request, viewer tools.Viewer, failure *tools.Failure) {
	if failure.Status == http.StatusUnauthorized {
		isBrowser := strings.Contains(r.Header.Get("Accept"), "text/html") && !wantsJSON(r)
		if isBrowser && r.Header.Get("Authorization") == "" {
			http.Redirect(w, r, "/sign-in?next="+url.QueryEscape(r.URL.RequestURI()), http.StatusSeeOther)
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="`+assets.ServerName+`", charset="UTF-8"`)
	}
	status := StatusOf(w, failure)
	respond(w, r, "refused.html", view{Title: http.StatusText(status), Viewer: viewer, Body: failure}, status)
}

// respond answers in JSON to a program that asks for it, and with a page otherwise.
// A write error means that the client left, and there is nobody to tell.
func respond(w http.ResponseWriter, r *http.Request, name string, shown view, status int) {
	if wantsJSON(r) {
		respondJSON(w, shown.Body, status)
		return
	}
	w.Header().Set("Content-Security-Policy", securityPolicy)
	w.Header().Set("Referrer-Policy", "same-origin")
	writeHeader(w, "text/html; charset=utf-8", status)
	shown.Path, shown.Address = r.URL.Path, r.URL.RequestURI()
	if shown.Viewer.SignedIn {
		shown.Token = formToken(tools.RequestInfoOf(r.Context()).SignIn)
	}
	_ = templates().ExecuteTemplate(w, name, shown)
}

func respondJSON(w http.ResponseWriter, body any, status int) {
	writeHeader(w, "application/json", status)
	_ = json.NewEncoder(w).Encode(body)
}

func writeHeader(w http.ResponseWriter, contentType string, status int) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
}
