package lessons

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
)

// serveLocked runs a server on loopback that refuses every key.
func serveLocked(ctx context.Context) (url string, stop func(), _ error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	refuse := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "This key was replaced on 1 January.", http.StatusUnauthorized)
	}
	locked := &http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(refuse)}
	go locked.Serve(listener) //nolint:errcheck // it ends when it is closed
	return "http://" + listener.Addr().String() + "/mcp", func() { locked.Close() }, nil
}

// Play is a lesson's broken server, on in and out. It has no tools.
func Play(ctx context.Context, id string, in io.Reader, out io.Writer) error {
	if id == noiseLesson {
		fmt.Fprintln(out, "Notes server is ready!")
	}
	notes := mcpserver.NewMCPServer("notes", assets.Version, mcpserver.WithToolCapabilities(false))
	return mcpserver.NewStdioServer(notes).Listen(ctx, in, out)
}
