package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/tools"
	"mcpdesk/server/web"
)

// withRequestInfo tells the gate who each request is from, on every route.
func (s *Server) withRequestInfo(loopbackBind bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		info := s.config.httpRequestInfo(r, loopbackBind)
		ctx := tools.WithRequestInfo(r.Context(), func() auth.RequestInfo { return info })
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (c Config) httpRequestInfo(r *http.Request, loopbackBind bool) auth.RequestInfo {
	info := credentialOf(r)
	info.SignIn = web.SignInOf(r)
	info.Tenant = strings.TrimSpace(r.Header.Get("X-Tenant-Id"))
	info.Address = addressOf(c.clientAddress(r))
	info.Transport = "http"
	if r.URL.Path == ssePath || r.URL.Path == messagesPath {
		info.Transport = "sse"
	}

	private := c.isPrivate(loopbackBind)
	// Behind a container's port mapping the engine makes the connection, so its account says nothing of the caller's.
	behindMapping := private && !loopbackBind
	// Any account can serve a page on localhost, and have the owner's browser make its calls.
	fromAnotherPage := isFromAnotherPage(r)
	fromUnlistedPage := fromAnotherPage && !slices.Contains(c.origins, strings.ToLower(r.Header.Get("Origin")))

	info.Owner = !behindMapping && !fromUnlistedPage && isFromOwner(r)
	info.Local = info.Owner && loopbackBind && !fromAnotherPage
	info.NeedsCredential = private && !info.Owner
	if info.NeedsCredential {
		// Counts are kept by address, and another account's wrong passwords must not lock the owner out.
		info.Address += " (not the owner)"
	}
	return info
}

func credentialOf(r *http.Request) (info auth.RequestInfo) {
	scheme, rest, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch strings.ToLower(scheme) {
	case "":
		info.Key = r.Header.Get("X-Api-Key")
		return info
	case "bearer":
		info.Key = strings.TrimSpace(rest)
	case "basic":
		info.Username, info.Password, _ = r.BasicAuth()
	}
	info.Unreadable = info.Key == "" && info.Username == ""
	return info
}

// clientAddress follows X-Forwarded-For back for as long as a trusted proxy wrote it.
func (c Config) clientAddress(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // net/http wrote it
	client := peer.Addr()
	hops := splitList(strings.Join(r.Header.Values("X-Forwarded-For"), ","))
	for _, hop := range slices.Backward(hops) {
		earlier, err := parseHop(hop)
		if err != nil || !c.isTrustedProxy(client) {
			break
		}
		client = earlier
	}
	return client
}

// parseHop reads an address, with or without a port.
func parseHop(hop string) (netip.Addr, error) {
	if withPort, err := netip.ParseAddrPort(hop); err == nil {
		return withPort.Addr(), nil
	}
	return netip.ParseAddr(hop)
}

func (c Config) isTrustedProxy(address netip.Addr) bool {
	return slices.ContainsFunc(c.proxies, func(network netip.Prefix) bool { return network.Contains(address.Unmap()) })
}

// addressOf takes an IPv6 network for one address, as one machine may use all of it.
func addressOf(peer netip.Addr) string {
	peer = peer.Unmap()
	if peer.Is6() {
		return netip.PrefixFrom(peer, 64).Masked().String()
	}
	return peer.String()
}

func isFromAnotherPage(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	page, err := url.Parse(origin)
	return origin != "" && (err != nil || !strings.EqualFold(page.Host, r.Host))
}
