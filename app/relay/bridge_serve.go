package relay

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
)

// begin readies the bridge. end returns once every server that it started is gone.
func (b *Bridge) begin(ctx context.Context) (end func()) {
	b.children = map[string]*child{}
	b.Log.Debug("editor windows", "open", len(b.Windows.Open(ctx)))
	return b.endChildren
}

// ServeStdio answers one client until its input ends or ctx does.
func (b *Bridge) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	defer b.begin(ctx)()
	return b.listen(ctx, b.newServer(), in, out)
}

func (b *Bridge) listen(ctx context.Context, protocol *server.MCPServer, in io.Reader, out io.Writer) error {
	stdio := server.NewStdioServer(protocol)
	server.WithWorkerPoolSize(100)(stdio) // the most that mcp-go has, as a call to a provider that hangs holds one
	stdio.SetErrorLogger(slog.NewLogLogger(b.Log.Handler(), slog.LevelWarn))
	if err := stdio.Listen(ctx, in, out); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// ServeExtension is ServeStdio for one extension's tools, under their own names.
func (b *Bridge) ServeExtension(ctx context.Context, p Provider, in io.Reader, out io.Writer) error {
	protocol := server.NewMCPServer(assets.BridgeName, assets.Version, server.WithToolCapabilities(false))
	for _, tool := range p.Declared {
		protocol.AddTool(mcp.NewToolWithRawSchema(tool.Name, tool.Description, json.RawMessage(tool.InputSchema)), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			raw, _, failed := b.execute(ctx, p, tool, argumentsOf(request))
			if failed != nil {
				return mcp.NewToolResultError(failed.Code + ": " + strings.ReplaceAll(failed.Error(), "Ask the user to", "Please")), nil
			}
			return mcp.ParseCallToolResult(&raw)
		})
	}
	return b.listen(ctx, protocol, in, out)
}

// Serve answers Streamable HTTP at /mcp until ctx ends. token is asked for each request, so that a new one holds at once.
func (b *Bridge) Serve(ctx context.Context, listener net.Listener, token func() string) error {
	defer b.begin(ctx)()
	protocol := server.NewStreamableHTTPServer(b.newServer(), server.WithSessionIdleTTL(time.Hour), server.WithHeartbeatInterval(25*time.Second), server.WithStreamableHTTPLogger(b.Log))
	routes := http.NewServeMux()
	routes.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		status, failed := http.StatusUnauthorized, faultf(authFailed, "Send the header Authorization: Bearer TOKEN. `mcpdesk config bridge-token --show` prints it.", "The bridge's token is missing or wrong.")
		if wanted := token(); r.Header.Get("Origin") != "" {
			status, failed = http.StatusForbidden, faultf(authFailed, "Call it from a program.", "A web page may not call the bridge.")
		} else if wanted != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(given)), []byte(wanted)) == 1 {
			protocol.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Bearer realm="`+assets.BridgeName+`"`)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer{Status: "error", Error: failed}) // fails only if the client left
	})
	front := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: slog.NewLogLogger(b.Log.Handler(), slog.LevelWarn)}
	defer context.AfterFunc(ctx, func() { front.Close() })()
	b.Log.Info("listening", "url", "http://"+listener.Addr().String()+"/mcp")
	if err := front.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}
