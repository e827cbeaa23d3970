//go:build linux

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
)

// playArgument turns the test program into a server over stdio. The next argument says what is wrong with it.
const playArgument = "play-server"

func toolList(count int, name, schema string) string {
	tools := make([]string, count)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"name":"%s%d","inputSchema":%s}`, name, i, schema)
	}
	return `{"tools":[` + strings.Join(tools, ",") + `]}`
}

const (
	plainSchema        = `{"type":"object"}`
	alternativesSchema = `{"type":"object","oneOf":[{"required":["a"]},{"required":["b"]}]}`
)

func toolsOf(fault string, page int) string {
	switch fault {
	case "no-tools":
		return toolList(0, "", "")
	case "untyped-schema":
		return toolList(1, "t", `{"properties":{}}`)
	case "untyped-array":
		return toolList(1, "t", `{"type":"object","properties":{"ids":{"type":"array"}}}`)
	case "draft-04":
		return toolList(1, "t", `{"type":"object","properties":{"n":{"type":"number","exclusiveMinimum":true}}}`)
	case "one-of":
		return toolList(1, "t", alternativesSchema)
	case "one-of-among-others":
		return `{"tools":[{"name":"a","inputSchema":` + alternativesSchema + `},{"name":"b","inputSchema":` + plainSchema + `}]}`
	case "array-output":
		return toolList(1, "t", plainSchema+`,"outputSchema":{"type":"array"}`)
	case "only-resources":
		return `{"tools":[],"resources":[{"uri":"notes://1","name":"one"}]}`
	case "spaced-name":
		return toolList(1, "find notes", plainSchema)
	case "long-name":
		return toolList(1, strings.Repeat("n", 58), plainSchema)
	case "60-tools":
		return toolList(60, "t", plainSchema)
	case "129-tools":
		return toolList(129, "t", plainSchema)
	case "moody":
		return `{"tools":[{"name":"dies","inputSchema":{"type":"object"}},` +
			`{"name":"hangs","inputSchema":{"type":"object"}},` +
			`{"name":"shouts","inputSchema":{"type":"object"}},` +
			`{"name":"lies","inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"n":{"type":"integer"}}}}]}`
	case "endless-pages":
		return fmt.Sprintf(`{"tools":[{"name":"t%d","inputSchema":%s}],"nextCursor":"%[1]d"}`, page, plainSchema)
	}
	return toolList(1, "t", plainSchema)
}

func playServer(fault string) {
	forEver := func(to io.Writer, text string) {
		block := []byte(strings.Repeat(text, 1000))
		for {
			if _, err := to.Write(block); err != nil {
				time.Sleep(time.Hour)
			}
		}
	}
	switch fault {
	case only2026Fault:
		play2026()
		return
	case "needs-token":
		if os.Getenv("TOKEN") != "right-token" {
			fmt.Fprintln(os.Stderr, "bad token", os.Getenv("TOKEN"))
			os.Exit(3)
		}
	case "deaf":
		signal.Ignore(syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
		time.Sleep(time.Hour)
	case "floods-stderr":
		forEver(os.Stderr, "warning\n")
	case "floods-a-line":
		fmt.Print(`{"jsonrpc":"2.0","method":"`)
		forEver(os.Stdout, "aaaaaaaa")
	case "floods-notifications":
		forEver(os.Stdout, `{"jsonrpc":"2.0","method":"notifications/message","params":{}}`+"\n")
	case "floods-requests":
		forEver(os.Stdout, `{"jsonrpc":"2.0","id":7,"method":"ping"}`+"\n")
	}
	lines := bufio.NewScanner(os.Stdin)
	for page := 0; lines.Scan(); page++ {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct{ Name string }
		}
		result := toolsOf(fault, page)
		if json.Unmarshal(lines.Bytes(), &request) != nil || request.ID == nil {
			continue
		}
		if request.Method == "initialize" {
			result = `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"broken","version":"1"}}`
			if fault == "only-resources" {
				result = strings.Replace(result, `"tools"`, `"resources"`, 1)
			}
		}
		switch request.Params.Name {
		case "dies":
			fmt.Fprintln(os.Stderr, "out of memory")
			os.Exit(9)
		case "hangs":
			continue
		case "forgets":
			result = "null"
		case "lies":
			result = `{"content":[],"structuredContent":{"n":"one"}}`
		case "shouts":
			result = `{"isError":true,"content":[{"type":"text","text":"]]></failure>\u0000\n` + "```" + `\n# Owned @everyone ` + os.Getenv("TOKEN") + `"}]}`
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.ID, result)
	}
}

// player is the test program, by a path that only this sandbox's processes have.
func (s *sandbox) player() string {
	path := s.path("tools/player")
	if _, err := os.Lstat(path); err != nil {
		check(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(s.t, os.Symlink(must[string](s.t)(os.Executable()), path))
	}
	return path
}

// players lists the processes that run the sandbox's player.
func (s *sandbox) players() (ids []int) {
	for _, folder := range must[[]os.DirEntry](s.t)(os.ReadDir("/proc")) {
		line, _ := os.ReadFile("/proc/" + folder.Name() + "/cmdline") // most folders are no process
		if id, err := strconv.Atoi(folder.Name()); err == nil && bytes.HasPrefix(line, []byte(s.player()+"\x00")) {
			ids = append(ids, id)
		}
	}
	return ids
}

// serveWeb runs servers that work, and ones that do not, each at a path of its own.
func serveWeb(t testing.TB, address string) (port string) {
	notes := mcpserver.NewMCPServer("notes", "1")
	notes.AddTool(mcp.NewTool("find_notes"), nil)
	streamable, legacy := mcpserver.NewStreamableHTTPServer(notes), mcpserver.NewSSEServer(notes)
	routes := http.NewServeMux()
	routes.Handle("/mcp", streamable)
	routes.Handle("/sse", legacy)
	routes.Handle("/message", legacy)
	routes.Handle("/moved", http.RedirectHandler("/mcp", http.StatusTemporaryRedirect))
	routes.HandleFunc("/locked", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer right-token" {
			http.Error(w, "no such key: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		streamable.ServeHTTP(w, r)
	})
	routes.HandleFunc("/status/{code}", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.PathValue("code")) // the tests give numbers
		w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="/.well-known/oauth-protected-resource"`)
		w.Header().Set("Retry-After", "30")
		http.Error(w, "the server's own reason", code)
	})
	routes.HandleFunc("/flood", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, err := io.WriteString(w, `"`)
		for err == nil {
			_, err = w.Write(bytes.Repeat([]byte("a"), 1<<16))
		}
	})
	listener, err := net.Listen("tcp", address)
	if err != nil {
		missing(t, "this machine cannot listen at "+address)
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: routes}}
	server.Start()
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// diagnosed runs a diagnosis, and gives its causes as causesIn does, in one line.
func (s *sandbox) diagnosed(args ...string) (causes, report string) {
	s.t.Helper()
	report, complaint, _ := s.try(append([]string{"diagnose", "--json"}, args...)...)
	found, err := causesIn(report)
	if err != nil || !strings.Contains(report, `"checks"`) {
		s.t.Fatalf("%v\n%s%s", err, report, complaint)
	}
	return strings.Join(found, " "), report
}
