package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func decode[T any](t testing.TB, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %.300s", err, data)
	}
	return value
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %s in %.2000s", part, text)
		}
	}
}

// environment turns NAME=VALUE pairs into a getenv.
func environment(pairs ...string) func(string) string {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

func open(t testing.TB, mode string, variables ...string) *Server {
	t.Helper()
	config, err := ReadConfig(Flags{Mode: mode}, environment(variables...), "memory")
	check(t, err)
	s, err := Open(t.Context(), config, slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

// caller makes plain HTTP requests to a running server, with no MCP library.
type caller struct {
	t       testing.TB
	client  *http.Client
	url     string
	headers []string // names and values in turn

	ownersClient *http.Client // set if client connects as another account
}

func serve(t testing.TB, variables ...string) caller {
	t.Helper()
	c, _ := listen(t, open(t, "http", variables...), "127.0.0.1:0")
	return c
}

func listen(t testing.TB, s *Server, address string) (_ caller, stop func()) {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	check(t, err)
	client := &http.Client{Transport: &http.Transport{}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- s.Serve(ctx, listener) }()
	stop = sync.OnceFunc(func() {
		client.CloseIdleConnections()
		cancel()
		check(t, <-served)
	})
	t.Cleanup(stop)
	return caller{t: t, client: client, url: "http://" + listener.Addr().String()}, stop
}

func (c caller) with(headers ...string) caller {
	c.headers = append(c.headers[:len(c.headers):len(c.headers)], headers...)
	return c
}

func (c caller) anonymous() caller {
	c.headers = nil
	return c
}

func (c caller) send(ctx context.Context, method, path, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	for i := 0; i < len(c.headers); i += 2 {
		request.Header.Set(c.headers[i], c.headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return c.client.Do(request)
}

type received struct {
	status int
	header http.Header
	body   string
}

func (c caller) do(method, path, body string) received {
	c.t.Helper()
	response, err := c.send(c.t.Context(), method, path, body)
	check(c.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(c.t, err)
	return received{response.StatusCode, response.Header, string(text)}
}

type reply struct {
	Result json.RawMessage
	Error  *struct {
		Code    int
		Message string
		Data    json.RawMessage
	}
}

func message(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
}

func (c caller) rpc(method, params string) reply {
	c.t.Helper()
	return decode[reply](c.t, []byte(c.do(http.MethodPost, "/mcp", message(method, params)).body))
}

// result is the fields of any tool's result that tests look at, and all of it as text.
type result struct {
	OK, Denied  bool
	Status      int
	Error, Next string
	Count       int
	Rows        []json.RawMessage
	NextCursor  string `json:"next_cursor"`
	ID, Key     string
	text        string
}

var outputSchemas sync.Map // a tool's name → *jsonschema.Resolved

func (c caller) outputSchema(tool string) *jsonschema.Resolved {
	if _, known := outputSchemas.Load(tool); !known {
		type listed struct {
			Name         string
			OutputSchema *jsonschema.Schema
		}
		for _, listed := range decode[struct{ Tools []listed }](c.t, c.anonymous().rpc("tools/list", "{}").Result).Tools {
			resolved, err := listed.OutputSchema.Resolve(nil)
			check(c.t, err)
			outputSchemas.Store(listed.Name, resolved)
		}
	}
	schema, _ := outputSchemas.Load(tool)
	resolved, _ := schema.(*jsonschema.Resolved)
	return resolved
}

// call runs a tool, and holds its result to what every result promises.
func (c caller) call(tool, arguments string) result {
	c.t.Helper()
	answered := c.rpc("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
	if answered.Error != nil {
		c.t.Fatalf("%s: %+v", tool, *answered.Error)
	}
	whole := decode[struct {
		Content           []struct{ Text string }
		StructuredContent json.RawMessage
		IsError           bool
	}](c.t, answered.Result)
	got := decode[result](c.t, whole.StructuredContent)
	got.text = whole.Content[0].Text

	var text bytes.Buffer
	json.HTMLEscape(&text, []byte(got.text))
	if text.String() != string(whole.StructuredContent) || got.OK == whole.IsError || got.Next == "" || !got.OK && got.Error == "" {
		c.t.Errorf("%s broke the shape of a result: %.500s", tool, answered.Result)
	}
	if schema := c.outputSchema(tool); schema != nil {
		if err := schema.Validate(decode[any](c.t, whole.StructuredContent)); err != nil {
			c.t.Errorf("%s broke its outputSchema: %v", tool, err)
		}
	}
	return got
}

// must is call, for a call that has to succeed and to hold each of parts.
func (c caller) must(tool, arguments string, parts ...string) result {
	c.t.Helper()
	got := c.call(tool, arguments)
	if !got.OK {
		c.t.Fatalf("%s %.200s: %s", tool, arguments, got.text)
	}
	contains(c.t, got.text, parts...)
	return got
}

func (c caller) refused(tool, arguments, reason string) {
	c.t.Helper()
	if got := c.call(tool, arguments); got.OK || !strings.Contains(got.Error, reason) {
		c.t.Errorf("%s %.200s: want a failure with %q, got %.500s", tool, arguments, reason, got.text)
	}
}
