//go:build linux

package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
)

// recordArgument turns the test program into a sound server that writes down how it was started.
// The next two arguments are the folder for its record, and the label of the entry that names it.
const recordArgument = "record-launch"

// received is what a recording server got from a client.
type received struct {
	// Label is the server's name and its entry's scope, as in "case-07/project".
	Label     string
	Args      []string          `json:",omitempty"`
	Folder    string            `json:",omitempty"`
	Variables map[string]string `json:",omitempty"`
	Query     string            `json:",omitempty"`
	Headers   map[string]string `json:",omitempty"`
}

func (r received) String() string {
	text, _ := json.Marshal(r) // it holds only text
	return string(text)
}

// save gives the record its name only when it is whole.
func (r received) save(folder string) {
	path := filepath.Join(folder, rand.Text())
	if err := os.WriteFile(path, []byte(r.String()), 0o644); err != nil {
		log.Fatal(err)
	}
	if err := os.Rename(path, path+".json"); err != nil {
		log.Fatal(err)
	}
}

// isWatchedVariable leaves out what a client adds of its own, and PATH, which several lengthen with their own folders.
func isWatchedVariable(name string) bool {
	return strings.HasPrefix(name, "CASE_") || slices.Contains([]string{"HOME", "LANG", "DATABASE_URL", "PYTHONPATH"}, name)
}

func playRecorder(folder, label string, args []string) {
	record := received{Label: label, Args: args, Variables: map[string]string{}}
	record.Folder, _ = os.Getwd() // an empty one shows as a difference
	for _, line := range os.Environ() {
		if name, value, _ := strings.Cut(line, "="); isWatchedVariable(name) {
			record.Variables[name] = value
		}
	}
	record.save(folder)
	playServer("nothing")
}

// recorder is a recording server, to be named in entries by its command or by its URL.
type recorder struct {
	*sandbox
	folder, baseURL string
	lastReached     []string // the servers in the last take
}

func (s *sandbox) newRecorder() *recorder {
	r := &recorder{sandbox: s, folder: s.t.TempDir()}
	notes := mcpserver.NewMCPServer("notes", "1")
	notes.AddTool(mcp.NewTool("find_notes"), nil)
	streamable := mcpserver.NewStreamableHTTPServer(notes)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodPost {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		recordOf(request).save(r.folder)
		streamable.ServeHTTP(w, request)
	}))
	s.t.Cleanup(web.Close)
	r.baseURL = web.URL
	return r
}

func recordOf(request *http.Request) received {
	record := received{Label: request.URL.Path[1:], Query: request.URL.Query().Get("q"), Headers: map[string]string{}}
	for name := range request.Header {
		if strings.HasPrefix(name, "X-Case") || name == "Authorization" {
			record.Headers[name] = request.Header.Get(name)
		}
	}
	return record
}

func (r *recorder) commandFor(label string) []string {
	return []string{r.player(), recordArgument, r.folder, label}
}

func (r *recorder) urlFor(label string) string { return r.baseURL + "/" + label }

// hasRecordOf reports whether the next take will have a record of the server.
func (r *recorder) hasRecordOf(server string) bool {
	return slices.ContainsFunc(r.recordFiles(), func(path string) bool { return strings.Contains(readFile(r.t, path), `"`+server+"/") })
}

// awaitLastReached gives a client up to limit to reach the servers of the last take. The comparison reports any that it has not.
func (r *recorder) awaitLastReached(limit time.Duration) {
	isAwaited := func(server string) bool { return !r.hasRecordOf(server) }
	for deadline := time.Now().Add(limit); slices.ContainsFunc(r.lastReached, isAwaited) && time.Now().Before(deadline); {
		time.Sleep(250 * time.Millisecond)
	}
}

func (r *recorder) recordFiles() []string {
	return must[[]string](r.t)(filepath.Glob(filepath.Join(r.folder, "*.json")))
}

// awaitStragglers waits for the servers that a client started just before it ended.
// Their records would otherwise count for the next run.
func (r *recorder) awaitStragglers() {
	namesThisTest := func(path string) bool {
		commandLine, _ := os.ReadFile(path) // a process that has ended has none
		return bytes.Contains(commandLine, []byte(r.folder)) || bytes.Contains(commandLine, []byte(r.path("project")))
	}
	eventually(r.t, "the client's children to end", func() bool {
		return !slices.ContainsFunc(must[[]string](r.t)(filepath.Glob("/proc/[0-9]*/cmdline")), namesThisTest)
	})
}

// take returns the different records of each server since the last call, by the server's name.
func (r *recorder) take() map[string][]received {
	distinct := map[string]received{}
	for _, path := range r.recordFiles() {
		var record received
		check(r.t, json.Unmarshal(must[[]byte](r.t)(os.ReadFile(path)), &record))
		check(r.t, os.Remove(path))
		distinct[record.String()] = record
	}
	byServer := map[string][]received{}
	for _, key := range slices.Sorted(maps.Keys(distinct)) {
		name, _, _ := strings.Cut(distinct[key].Label, "/")
		byServer[name] = append(byServer[name], distinct[key])
	}
	r.lastReached = slices.Collect(maps.Keys(byServer))
	return byServer
}
