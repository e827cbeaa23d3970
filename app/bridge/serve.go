package bridge

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
)

// stdioWorkers is the most that mcp-go allows. A call to a provider that hangs holds one.
const stdioWorkers = 100

// begin readies the bridge. end returns once every server that it started is gone.
func (b *Bridge) begin(ctx context.Context) (end func()) {
	b.options.Log.Debug("editor windows", "open", b.windows.countOpen(ctx))
	return b.children.close
}

func (b *Bridge) errorLog() *log.Logger {
	return slog.NewLogLogger(b.options.Log.Handler(), slog.LevelWarn)
}

// ServeStdio answers one client until its input ends or ctx does.
func (b *Bridge) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	end := b.begin(ctx)
	defer end()
	return b.listen(ctx, b.newServer(), in, out)
}

func (b *Bridge) listen(ctx context.Context, protocol *server.MCPServer, in io.Reader, out io.Writer) error {
	stdio := server.NewStdioServer(protocol)
	server.WithWorkerPoolSize(stdioWorkers)(stdio)
	stdio.SetErrorLogger(b.errorLog())
	if err := stdio.Listen(ctx, in, out); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// ServeExtension is ServeStdio for one extension's tools, under their own names. Naming it is consent to run them.
func (b *Bridge) ServeExtension(ctx context.Context, id string, in io.Reader, out io.Writer) error {
	p, found := b.directory.FindExtension(id)
	if !found {
		return fmt.Errorf("no installed extension %q has tools: see `mcpdesk tools`", id)
	}
	p.Allowed = true
	protocol := server.NewMCPServer(assets.BridgeName, assets.Version, server.WithToolCapabilities(false))
	for _, tool := range p.declared {
		run := func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			raw, _, failed := b.execute(ctx, p, tool, argumentsOf(request))
			if failed != nil {
				return mcp.NewToolResultError(failed.Code + ": " + strings.ReplaceAll(failed.Error(), "Ask the user to", "Please")), nil
			}
			return mcp.ParseCallToolResult(&raw)
		}
		protocol.AddTool(mcp.NewToolWithRawSchema(tool.Name, tool.Description, json.RawMessage(tool.InputSchema)), run)
	}
	return b.listen(ctx, protocol, in, out)
}

// Serve answers Streamable HTTP at /mcp until ctx ends. token is asked for each request, so that a new one holds at once.
func (b *Bridge) Serve(ctx context.Context, listener net.Listener, token func() string) error {
	end := b.begin(ctx)
	defer end()
	protocol := server.NewStreamableHTTPServer(b.newServer(),
		server.WithSessionIdleTTL(time.Hour),
		server.WithHeartbeatInterval(25*time.Second),
		server.WithStreamableHTTPLogger(b.options.Log))
	routes := http.NewServeMux()
	routes.Handle("/mcp", requireToken(token, protocol))
	front := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: b.errorLog()}
	stopWatching := context.AfterFunc(ctx, func() { front.Close() })
	defer stopWatching()

	b.options.Log.Info("listening", "url", "http://"+listener.Addr().String()+"/mcp")
	err := front.Serve(listener)
	if ctx.Err() != nil {
		return nil // that is how serving ends
	}
	return err
}

func requireToken(token func() string, next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Origin") != "":
			refuse(w, http.StatusForbidden, faultf(authFailed, "A web page may not call the bridge.").withNext("Call it from a program."))
		case !presentsToken(r, token()):
			refuse(w, http.StatusUnauthorized, faultf(authFailed, "The bridge's token is missing or wrong.").
				withNext("Send the header Authorization: Bearer TOKEN. `mcpdesk config bridge-token --show` prints it."))
		default:
			next.ServeHTTP(w, r)
		}
	}
}

func presentsToken(r *http.Request, wanted string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	isEqual := subtle.ConstantTimeCompare([]byte(strings.TrimSpace(given)), []byte(wanted)) == 1
	return wanted != "" && strings.EqualFold(scheme, "Bearer") && isEqual
}

func refuse(w http.ResponseWriter, status int, failed *fault) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="`+assets.BridgeName+`"`)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer{Status: "error", Error: failed}) // fails only if the client left
}
