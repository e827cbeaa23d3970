package oauth

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"mcpdesk/runtime/wire"
)

// pretendNames resolves without asking anybody. A name that it does not know is public.
func pretendNames(_ context.Context, host string) []netip.Addr {
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}
	}
	known := map[string]string{"intranet.test": "10.1.2.3", "home.test": "127.0.0.1"}
	if ip, isKnown := known[host]; isKnown {
		return []netip.Addr{netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr(ip)}
	}
	return []netip.Addr{netip.MustParseAddr("192.0.2.1")}
}

// No request is made: check only reads the address.
func TestMetadataLeadsNoCloserThanTheServerIs(t *testing.T) {
	for address, needs := range map[string]reach{
		"https://login.test/x":      public,
		"https://intranet.test/":    private,
		"https://192.168.1.1/":      private,
		"https://100.64.0.1/":       private,
		"https://[fd00::1]/":        private,
		"https://[::ffff:10.0.0.1]": private,
		"https://home.test/":        local,
		"http://LOCALHOST:1/":       local,
		"http://[::1]:1/":           local,
		"http://login.test/":        forbidden,
		"https://169.254.0.1/":      forbidden,
		"https://0.0.0.0/":          forbidden,
		"file://localhost/etc/x":    forbidden,
		"javascript:alert(1)":       forbidden,
		"":                          forbidden,
	} {
		for _, server := range []reach{public, private, local} {
			err := guard{closest: server, lookUp: pretendNames}.check(t.Context(), address)
			if isRefused := wire.CauseOf(err) == UnsafeAddress; isRefused != (needs > server) {
				t.Errorf("from a server of the reach %d, %q gives %v", server, address, err)
			}
		}
	}
}

func TestAPublicServerCannotLeadToThisMachine(t *testing.T) {
	local := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request was made") }))
	defer local.Close()
	remote := guard{closest: public, lookUp: pretendNames}
	if _, err := discover(t.Context(), remote, "https://notes.test/mcp", Challenge{MetadataURL: local.URL}); wire.CauseOf(err) != UnsafeAddress {
		t.Errorf("got %v", err)
	}
}

func TestARedirectIsCheckedToo(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("http://plain.invalid/metadata", http.StatusFound))
	defer server.Close()
	_, err := discover(t.Context(), guard{closest: local, lookUp: pretendNames}, server.URL, Challenge{})
	if wire.CauseOf(err) != UnsafeAddress || !strings.Contains(err.Error(), "does not use HTTPS") {
		t.Errorf("got %v", err)
	}
}
