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
	private := s.config.isPrivate(loopbackBind)
	// Behind a port mapping the engine makes the connection, so its account says nothing of the caller's.
	behindMapping := private && !loopbackBind
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peer, _ := netip.ParseAddrPort(r.RemoteAddr) // net/http wrote it
		info := credentialOf(r)
		info.Transport, info.Address, info.Tenant = "http", addressOf(s.behindProxies(peer.Addr(), r)), strings.TrimSpace(r.Header.Get("X-Tenant-Id"))
		// Any account can serve a page on localhost, and have the owner's browser make its calls.
		isStrangersPage := isFromAnotherPage(r) && !slices.Contains(s.config.origins, strings.ToLower(r.Header.Get("Origin")))
		info.Owner = !behindMapping && !isStrangersPage && isFromOwner(r)
		info.Local = info.Owner && loopbackBind && !isFromAnotherPage(r)
		info.NeedsCredential = private && !info.Owner
		if info.NeedsCredential {
			// Counts are kept by address, and another account's wrong passwords must not lock the owner out.
			info.Address += " (not the owner)"
		}
		if r.URL.Path == ssePath || r.URL.Path == messagesPath {
			info.Transport = "sse"
		}
		info.SignIn = web.SignInOf(r)
		next.ServeHTTP(w, r.WithContext(tools.WithRequestInfo(r.Context(), func() auth.RequestInfo { return info })))
	})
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

// behindProxies follows X-Forwarded-For back for as long as a trusted proxy wrote it.
func (s *Server) behindProxies(peer netip.Addr, r *http.Request) netip.Addr {
	for _, hop := range slices.Backward(items(strings.Join(r.Header.Values("X-Forwarded-For"), ","))) {
		earlier, err := netip.ParseAddr(hop)
		if withPort, notOne := netip.ParseAddrPort(hop); notOne == nil {
			earlier, err = withPort.Addr(), nil
		}
		if err != nil || !slices.ContainsFunc(s.config.proxies, func(network netip.Prefix) bool { return network.Contains(peer.Unmap()) }) {
			break
		}
		peer = earlier
	}
	return peer
}

// addressOf takes an IPv6 network for one address, as one machine may use all of it.
func addressOf(peer netip.Addr) string {
	if peer = peer.Unmap(); peer.Is6() {
		return netip.PrefixFrom(peer, 64).Masked().String()
	}
	return peer.String()
}

func isFromAnotherPage(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	page, err := url.Parse(origin)
	return origin != "" && (err != nil || !strings.EqualFold(page.Host, r.Host))
}
