package server

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"mcpdesk/server/desk"
)

// checkOrigin turns away web pages that were not invited, and gives the others their CORS headers.
func (c Config) checkOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if c.isRebound(r) {
			refuse(w, http.StatusForbidden, "The host name "+desk.Quote(r.Host)+" is not this server's. "+
				"Use localhost or 127.0.0.1, or add it to ALLOWED_HOSTS.")
			return
		}
		origin := r.Header.Get("Origin")
		if origin == "" {
			next.ServeHTTP(w, r)
			return
		}
		if !c.allowsOrigin(origin, r.Host) {
			refuse(w, http.StatusForbidden, "The origin "+desk.Quote(origin)+" may not call this server. "+
				"Add it to CORS_ORIGINS to allow it.")
			return
		}
		header := w.Header()
		header.Add("Vary", "Origin")
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, Mcp-Protocol-Version")
		if r.Method != http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
		header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
		w.WriteHeader(http.StatusNoContent)
	})
}

func (c Config) allowsOrigin(origin, ownHost string) bool {
	origin = strings.ToLower(origin)
	page, err := url.Parse(origin)
	if err != nil || page.Host == "" {
		return false
	}
	return isLoopbackHost(page.Host) || strings.EqualFold(page.Host, ownHost) || slices.Contains(c.origins, origin)
}

// isRebound spots DNS rebinding: a request under a stranger's host name. Which names are a stranger's
// is known on loopback, and wherever ALLOWED_HOSTS is set.
func (c Config) isRebound(r *http.Request) bool {
	name := hostName(r.Host)
	if isLoopbackHost(r.Host) || slices.Contains(c.hosts, name) {
		return false
	}
	local, isTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if isTCP && local.IP.IsLoopback() {
		return true
	}
	// An IP address cannot be rebound, and a load balancer's health check sends one.
	isAddress := net.ParseIP(name) != nil
	return len(c.hosts) > 0 && !isAddress
}

func hostName(hostAndPort string) string {
	return strings.ToLower((&url.URL{Host: hostAndPort}).Hostname())
}

func isLoopbackHost(hostAndPort string) bool {
	name := hostName(hostAndPort)
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}
