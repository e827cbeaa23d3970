// Package loopback knows this machine's own address and its ports.
package loopback

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// Address is the only one that our servers listen on, unless they are told otherwise.
const Address = "127.0.0.1"

// URL is the address of a server on this machine.
func URL(port int) string { return fmt.Sprintf("http://%s:%d", Address, port) }

// IsLocal reports whether an address is on this machine, going by its spelling alone.
func IsLocal(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return strings.EqualFold(address.Hostname(), "localhost") || err == nil && ip.IsLoopback()
}

// InClearWarning is empty unless a credential sent to address could be read on its way.
func InClearWarning(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" || IsLocal(parsed) {
		return ""
	}
	return "The key goes to " + parsed.Host + " over plain HTTP, where anybody on the way can read it."
}
