package web

import (
	"net/http"
	"os"
	"slices"

	"mcpdesk/server/tools"
)

type healthPage struct {
	tools.Health
	Folder string `json:"cwd,omitempty"`
}

func (s Site) health(w http.ResponseWriter, r *http.Request) {
	page := healthPage{Health: s.Checks.Health(r.Context())}
	if tools.RequestInfoOf(r.Context()).Owner {
		page.Folder, _ = os.Getwd() // a deleted folder is shown as none
	}
	status := http.StatusOK
	if !page.OK {
		status = http.StatusServiceUnavailable
	}
	respond(w, r, "health.html", view{Title: "Health", Viewer: s.anyViewer(r), Body: page}, status)
}

// isCrossSite spots a GET that another site made the browser send, with the login that it remembers.
func isCrossSite(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return site != "" && site != "none" && site != "same-origin"
}

func (s Site) smokeTest(w http.ResponseWriter, r *http.Request) {
	write := slices.Contains([]string{"1", "true"}, r.URL.Query().Get("write")) && r.Method == http.MethodGet
	if write && isCrossSite(r) {
		failure := failed(http.StatusForbidden, "Another site may not start a test that writes.", "Type the address yourself.")
		refuse(w, r, tools.Viewer{}, failure)
		return
	}
	test, failure := s.Checks.SmokeTest(r.Context(), write)
	if failure != nil {
		refuse(w, r, s.anyViewer(r), failure)
		return
	}
	status := http.StatusOK
	if !test.OK {
		status = http.StatusInternalServerError
	}
	respond(w, r, "test.html", view{Title: "Smoke test", Viewer: s.anyViewer(r), Body: test}, status)
}
