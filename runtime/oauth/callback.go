package oauth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"mcpdesk/runtime/loopback"
)

// DefaultRedirect is the one to give a service at which the user registers MCP Desk by hand.
const DefaultRedirect = "http://127.0.0.1:8976/callback"

// anyPortRedirect is for a client that registers itself.
const anyPortRedirect = "http://127.0.0.1:0/callback"

// callback waits for the browser to come back.
type callback struct {
	redirect string
	state    string
	answers  chan url.Values
	server   *http.Server
}

// CheckRedirect says whether a redirect that the user gives is one that MCP allows.
func CheckRedirect(redirect string) error {
	address, err := url.Parse(redirect)
	if err != nil || address.Host == "" || address.Scheme != "https" && (address.Scheme != "http" || !loopback.IsLocal(address)) {
		return fmt.Errorf("the redirect must be on this machine, as %s is, or use HTTPS", DefaultRedirect)
	}
	return nil
}

// ComesBack reports whether a browser that is sent to this address returns to MCP Desk by itself.
func ComesBack(signInAddress string) bool {
	address, err := url.Parse(signInAddress)
	return err == nil && isListenedAt(address.Query().Get("redirect_uri"))
}

func isListenedAt(redirect string) bool { return strings.HasPrefix(strings.ToLower(redirect), "http:") }

// listenAt listens on this machine alone. For a redirect to anywhere else, the user pastes the address that the browser ends at.
func listenAt(ctx context.Context, redirect, state string) (*callback, error) {
	c := &callback{redirect: redirect, state: state, answers: make(chan url.Values, 1)}
	c.server = &http.Server{Handler: c, ReadHeaderTimeout: requestTimeout}
	address, err := url.Parse(redirect)
	if err != nil || !isListenedAt(redirect) {
		return c, err
	}
	host := strings.Replace(strings.ToLower(address.Hostname()), "localhost", loopback.Address, 1) // browsers try that too
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, cmp.Or(address.Port(), "80")))
	if err != nil {
		return nil, fmt.Errorf("the browser cannot come back to %s, as that port is in use: close what uses it, or give another --redirect", redirect)
	}
	if address.Port() == "0" {
		address.Host = listener.Addr().String()
		c.redirect = address.String()
	}
	go func() { _ = c.server.Serve(listener) }() // it ends with close
	return c, nil
}

// ServeHTTP ignores a request without the state, which any web page could make. It repeats nothing that it is sent.
func (c *callback) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if !c.take(request.URL.Query()) {
		http.Error(w, "This is not the sign-in that MCP Desk is waiting for. Use the newest tab.", http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	fmt.Fprint(w, `<!doctype html><meta name="color-scheme" content="light dark"><title>MCP Desk</title>`+
		`<p style="font: 1.2rem system-ui; margin: 20vh auto; text-align: center">You can close this tab. MCP Desk shows how the sign-in went.`)
}

func (c *callback) take(answer url.Values) (isOurs bool) {
	if subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(c.state)) != 1 {
		return false
	}
	select {
	case c.answers <- answer:
	default: // the first counts
	}
	return true
}

// takePasted forgives the quotes and spaces that come with a copied address.
func (c *callback) takePasted(text string) (isOurs bool) {
	address, err := url.Parse(strings.Trim(text, "\ufeff\"'<> \t\r\n"))
	return err == nil && c.take(address.Query())
}

// close lets the browser get its page first.
func (c *callback) close() {
	ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	_ = c.server.Shutdown(ctx) // Close ends the rest
	c.server.Close()
}
