// Package registrytest is an MCP registry for tests.
package registrytest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Registry serves the rows that it is given, two to a page unless PageSize says more.
type Registry struct {
	PageSize int

	mu       sync.Mutex
	rows     []row
	requests []string
	failure  func(request int) (status int)
}

type row struct {
	name, status, text string
	updated            time.Time
}

// Publish adds a row with a status such as "active". more is the members of its server.json beyond the name.
// It takes the place of an earlier one of that name.
func (r *Registry) Publish(name, status, more string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	updated := time.Date(2026, 1, 1, 0, 0, len(r.rows)+len(r.requests), 0, time.UTC)
	text := fmt.Sprintf(`{"server": {"name": %q, %s}, "_meta": {"io.modelcontextprotocol.registry/official":
		{"status": %q, "updatedAt": %q, "isLatest": true}}}`, name, more, status, updated.Format(time.RFC3339))
	if len(r.requests) > 0 { // before any request, filling it must be quick
		r.rows = slices.DeleteFunc(r.rows, func(each row) bool { return each.name == name })
	}
	r.rows = append(r.rows, row{name: name, status: status, text: text, updated: updated})
}

// Fail has each request, counted from 0, answered with the status that failure gives, unless that is 0.
func (r *Registry) Fail(failure func(request int) (status int)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failure = failure
}

// Requests lists the paths and queries that were asked for.
func (r *Registry) Requests() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, request.URL.RequestURI())
	if r.failure != nil && r.failure(len(r.requests)-1) != 0 {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(r.failure(len(r.requests) - 1))
		return
	}
	if request.URL.Path == "/v0.1/servers" {
		r.serveList(w, request)
		return
	}
	at := slices.IndexFunc(r.rows, func(each row) bool { return request.URL.Path == "/v0.1/servers/"+each.name+"/versions/latest" })
	if at < 0 {
		http.NotFound(w, request)
		return
	}
	fmt.Fprint(w, r.rows[at].text)
}

func (r *Registry) serveList(w http.ResponseWriter, request *http.Request) {
	since, _ := time.Parse(time.RFC3339, request.FormValue("updated_since")) // without it, all are listed
	at, _ := strconv.Atoi(request.FormValue("cursor"))                       // without it, the list starts
	var texts []string
	for ; at < len(r.rows) && len(texts) < max(r.PageSize, 2); at++ {
		if each := r.rows[at]; each.updated.After(since) && (each.status != "deleted" || !since.IsZero()) {
			texts = append(texts, each.text)
		}
	}
	var metadata struct {
		NextCursor string `json:"nextCursor,omitempty"`
	}
	if at < len(r.rows) {
		metadata.NextCursor = strconv.Itoa(at)
	}
	encoded, _ := json.Marshal(metadata) // it is one text
	fmt.Fprintf(w, `{"servers": [%s], "metadata": %s}`, strings.Join(texts, ","), encoded)
}

// Package is the members of a server.json with one stdio package. more is further members of that package.
func Package(kind, identifier, version, more string) string {
	return fmt.Sprintf(`"version": %q, "packages": [{"registryType": %q, "identifier": %q, "version": %[1]q, "transport": {"type": "stdio"}%[4]s}]`,
		version, kind, identifier, strings.TrimSuffix(", "+more, ", "))
}
