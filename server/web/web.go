// Package web serves the ticket server's pages.
package web

import (
	"cmp"
	"embed"
	"encoding/json"
	"html/template"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mcpdesk/assets"
	"mcpdesk/server/tools"
)

//go:embed templates
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(files, "templates/*.html"))
})

// Mount adds the pages to mux.
func Mount(mux *http.ServeMux, service *tools.Service) {
	mux.Handle("GET /{$}", http.RedirectHandler("/health", http.StatusFound))
	mux.HandleFunc("GET /style.css", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFileFS(w, r, files, "templates/style.css")
	})
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, r *http.Request) {
		page := healthPage{Health: service.Health(r.Context())}
		if tools.VisitOf(r.Context()).SameMachine {
			page.Folder, _ = os.Getwd() // a deleted folder is shown as none
		}
		respond(w, r, "health.html", page, statusOf(page.OK, http.StatusServiceUnavailable))
	})
	mux.HandleFunc("GET /test", func(w http.ResponseWriter, r *http.Request) { smokeTest(w, r, service) })
}

type healthPage struct {
	tools.Health
	Folder string `json:"cwd,omitempty"`
}

func statusOf(ok bool, otherwise int) int {
	if ok {
		return http.StatusOK
	}
	return otherwise
}

// StatusOf gives the HTTP status of a failure, and sets the header that says how long to wait.
func StatusOf(w http.ResponseWriter, failure *tools.Failure) int {
	if failure.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(failure.RetryAfter))
	}
	return cmp.Or(failure.Status, http.StatusInternalServerError)
}

// isPlanted spots a GET that another site made the browser send, with the login that it remembers.
func isPlanted(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return site != "" && site != "none" && site != "same-origin"
}

func smokeTest(w http.ResponseWriter, r *http.Request, service *tools.Service) {
	write := slices.Contains([]string{"1", "true"}, r.URL.Query().Get("write")) && r.Method == http.MethodGet
	if write && isPlanted(r) {
		failure := tools.Failure{Error: "Another site may not start a test that writes.", Status: http.StatusForbidden}
		failure.Next = "Type the address yourself."
		respond(w, r, "refused.html", failure, failure.Status)
		return
	}
	test, failure := service.SmokeTest(r.Context(), write)
	if failure == nil {
		respond(w, r, "test.html", test, statusOf(test.OK, http.StatusInternalServerError))
		return
	}
	if failure.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Basic realm="`+assets.ServerName+`", charset="UTF-8"`)
	}
	respond(w, r, "refused.html", failure, StatusOf(w, failure))
}

// respond answers in JSON to a program that asks for it, and with a page otherwise.
// A write error means that the client left, and there is nobody to tell.
func respond(w http.ResponseWriter, r *http.Request, page string, body any, status int) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	if r.URL.Query().Get("format") == "json" || strings.Contains(r.Header.Get("Accept"), "application/json") {
		header.Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
		return
	}
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; frame-ancestors 'none'")
	w.WriteHeader(status)
	_ = templates().ExecuteTemplate(w, page, body)
}
