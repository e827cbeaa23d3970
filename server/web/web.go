// Package web serves the ticket server's pages.
package web

import (
	"embed"
	"encoding/json"
	"html/template"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"sync"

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
		if isLocal(r) {
			page.Folder, _ = os.Getwd() // a deleted folder is shown as none
		}
		respond(w, r, "health.html", page, statusOf(page.OK, http.StatusServiceUnavailable))
	})
	mux.HandleFunc("GET /test", func(w http.ResponseWriter, r *http.Request) {
		test := service.SmokeTest(r.Context())
		respond(w, r, "test.html", test, statusOf(test.OK, http.StatusInternalServerError))
	})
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

// isLocal reports whether the request comes from this machine, and not through a proxy on it.
func isLocal(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && peer.Addr().IsLoopback() && r.Header.Get("X-Forwarded-For") == "" && r.Header.Get("Forwarded") == ""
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
