// Package web serves the ticket server's pages. They only read: their forms call /mcp, as any client
// does, or /admin/api for what has no tool.
package web

import (
	"cmp"
	"embed"
	"net/http"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/server/tools"
)

//go:embed templates static
var files embed.FS

// Site is the pages, and the parts of the server that they use.
type Site struct {
	Pages    *tools.Pages
	AdminAPI *tools.AdminAPI
	Checks   *tools.Checks
}

// Mount adds the pages to mux.
func (s Site) Mount(mux *http.ServeMux) {
	mux.Handle("GET /{$}", http.RedirectHandler("/health", http.StatusFound))
	mux.Handle("GET /admin/{$}", http.RedirectHandler("/admin", http.StatusFound))
	mux.HandleFunc("GET /style.css", serveStatic)
	mux.HandleFunc("GET /static/{file}", serveStatic)
	mux.HandleFunc("GET /favicon.ico", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/png")
		_, _ = w.Write(assets.AppIcon) // fails only if the client left
	})

	mux.HandleFunc("GET /health", s.health)
	mux.HandleFunc("GET /test", s.smokeTest)
	mux.HandleFunc("GET /sign-in", s.signInForm)
	mux.Handle("POST /sign-in", fromOwnPage(s.signIn))
	mux.Handle("POST /sign-out", fromOwnPage(s.signOut))
	mux.Handle("POST /admin/api/{action...}", fromOwnPage(s.adminAction))
	for _, p := range pages {
		mux.HandleFunc("GET "+p.path, s.serve(p))
	}
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	name := cmp.Or(r.PathValue("file"), "style.css")
	// Windows may have another type on record, which browsers refuse for a module.
	if strings.HasSuffix(name, ".js") {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	}
	http.ServeFileFS(w, r, files, "static/"+name)
}

// page is a row of the table of pages.
type page struct {
	path, template, title string
	forAdmins             bool
	// read gives what the template shows, and what a program gets as JSON.
	read func(*http.Request, tools.Viewer) (any, *tools.Failure)
}

var pages = []page{
	{"/admin", "tickets.html", "Tickets", true, readTickets},
	{"/admin/tickets/{id}", "ticket.html", "Tickets", true, readTicket},
	{"/admin/settings", "settings.html", "Settings", true, readOverview},
	{"/admin/accounts", "accounts.html", "Accounts", true, readOverview},
	{"/admin/events", "events.html", "Events", true, readEvents},
	{"/admin/lab", "lab.html", "Lab", true, readOverview},
	{"/log", "log.html", "Log", true, readLog},
	{"/tools", "tools.html", "Tools", false, readTools},
	{"/help", "help.html", "Help", false, readAddress},
	{"/clients/{$}", "clients.html", "Clients", false, readEditors},
	{"/clients/{editor}", "editor.html", "Clients", false, readEditor},
	{"/clients/browser.html", "browser.html", "Clients", false, readAddress},
	{"/clients/cli.html", "cli.html", "Clients", false, readAddress},
}

func (s Site) serve(p page) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		viewer, failure := s.Pages.View(r.Context(), p.forAdmins)
		var body any
		if failure == nil {
			body, failure = p.read(r, viewer)
		}
		if failure != nil {
			refuse(w, r, viewer, failure)
			return
		}
		respond(w, r, p.template, view{Title: p.title, Viewer: viewer, Body: body}, http.StatusOK)
	}
}
