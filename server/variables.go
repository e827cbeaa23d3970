package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
)

// variables reads the environment, and gathers what is wrong with it. A blank variable is not set.
type variables struct {
	getenv func(string) string
	faults []error
}

func (v *variables) text(name string) string { return strings.TrimSpace(v.getenv(name)) }

// password keeps its spaces, but not the line end that an env file from Windows leaves.
func (v *variables) password(name string) string { return strings.TrimRight(v.getenv(name), "\r\n") }

func (v *variables) addFault(name, problem string) {
	v.faults = append(v.faults, fmt.Errorf("%s: %s", name, problem))
}

func (v *variables) refuse(name, advice string) {
	v.addFault(fmt.Sprintf("%s is %q", name, v.text(name)), advice)
}

// refuseSecret is refuse for a variable whose value must not be repeated.
func (v *variables) refuseSecret(name string, err error) {
	if refusal, ok := errors.AsType[*desk.Refusal](err); ok {
		v.addFault(name, refusal.Reason)
	}
}

func (v *variables) flag(name string) *bool {
	switch strings.ToLower(v.text(name)) {
	case "":
	case "1", "true", "on", "yes":
		return new(true)
	case "0", "false", "off", "no":
		return new(false)
	default:
		v.refuse(name, "set it to 1 or 0, or to on or off")
	}
	return nil
}

func (v *variables) isOn(name string) bool {
	on := v.flag(name)
	return on != nil && *on
}

func (v *variables) number(name string, least, most int) *int {
	if v.text(name) == "" {
		return nil
	}
	number, err := strconv.Atoi(v.text(name))
	if err != nil || number < least || number > most {
		v.refuse(name, fmt.Sprintf("give a whole number from %d to %d", least, most))
	}
	return &number
}

// settings returns this process's starting values.
func (v *variables) settings() settings.Patch {
	patch := settings.Patch{RateLimit: settings.RatePatch{
		Enabled:  v.flag("RATE_LIMIT_ENABLED"),
		Limit:    v.number("RATE_LIMIT", 1, settings.MaxRateLimit),
		WindowMs: v.number("RATE_LIMIT_WINDOW_MS", settings.MinWindowMs, settings.MaxWindowMs),
	}}
	if v.isOn("WRITE_TOOLS_LOCKED") {
		patch.AuthMode = new(auth.ModeWrite)
	}
	if mode := auth.Mode(strings.ToLower(v.text("AUTH_MODE"))); mode != "" {
		if !slices.Contains(auth.Modes, mode) {
			v.refuse("AUTH_MODE", "set it to off, write or all")
		}
		if patch.AuthMode == nil || mode != auth.ModeOff { // AUTH_MODE=off does not undo WRITE_TOOLS_LOCKED
			patch.AuthMode = &mode
		}
	}
	if v.isOn("ANNOUNCE_EVENTS") {
		patch.Events = events.Kinds
	}
	return patch
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

func (v *variables) hosts() []string {
	hosts := splitList(strings.ToLower(v.text("ALLOWED_HOSTS")))
	isMalformed := func(host string) bool { return strings.ContainsAny(host, "/*") || hostName(host) != host }
	if slices.ContainsFunc(hosts, isMalformed) {
		v.refuse("ALLOWED_HOSTS", "list names such as desk.example.com, with commas between, and no scheme or port")
	}
	return hosts
}

func (v *variables) proxies() (networks []netip.Prefix) {
	for _, item := range splitList(v.text("TRUSTED_PROXIES")) {
		network, err := parseNetwork(item)
		if err != nil {
			v.refuse("TRUSTED_PROXIES", "list addresses, or networks such as 10.0.0.0/8, with commas between")
			return nil
		}
		networks = append(networks, network)
	}
	return networks
}

// parseNetwork takes a single address as a network of one.
func parseNetwork(text string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		return address.Prefix(address.BitLen())
	}
	return netip.ParsePrefix(text)
}

func (v *variables) scopes(name, list string) []auth.Scope {
	scopes, err := auth.ParseScopes(splitList(list))
	if err != nil { // what stands there may be a piece of a password
		v.addFault(name, "the scopes must be some of read, write, pii and admin, with commas between")
	}
	return scopes
}

func (v *variables) keys() (keys []auth.Key) {
	scopes := v.scopes("API_KEY_SCOPES", cmp.Or(v.text("API_KEY_SCOPES"), "read,write"))
	if secret := v.text("API_KEY"); secret != "" {
		keys = append(keys, auth.ProcessKey("API_KEY", secret, scopes, auth.Environment))
	}
	if secret := v.text("DEMO_TOKEN"); secret != "" {
		keys = append(keys, auth.ProcessKey("DEMO_TOKEN", secret, []auth.Scope{auth.Write, auth.PII}, auth.Environment))
	}
	return keys
}

// users reads MCP_USERS. A password may hold colons: the scopes follow the last one.
func (v *variables) users() (users []auth.User) {
	for i, item := range strings.Split(v.text("MCP_USERS"), ";") {
		item = strings.TrimSpace(item)
		if item == "" {
			continue
		}
		where := fmt.Sprintf("MCP_USERS, user %d", i+1)
		name, rest, _ := strings.Cut(item, ":")
		last := strings.LastIndex(rest, ":")
		if last < 0 {
			v.addFault(where, "write NAME:PASSWORD:SCOPES, as in alice:secret:read,write, with ; between users")
			continue
		}
		user, err := auth.ProcessUser(name, rest[:last], v.scopes(where, rest[last+1:]), auth.Environment)
		v.refuseSecret(where, err)
		if slices.ContainsFunc(users, func(other auth.User) bool { return other.Name == user.Name }) {
			v.addFault(where, "an earlier user has the same name")
		}
		users = append(users, user)
	}
	return users
}

// stdioRequestInfo is the credential that a stdio client's entry presents.
func (v *variables) stdioRequestInfo() auth.RequestInfo {
	info := auth.RequestInfo{Transport: auth.Stdio, Address: auth.Stdio, Owner: true, Local: true, Key: v.text("MCP_API_KEY")}
	if info.Key == "" {
		info.Username, info.Password = v.text("MCP_USERNAME"), v.password("MCP_PASSWORD")
	}
	if (info.Username == "") != (info.Password == "") {
		v.faults = append(v.faults, errors.New("only one of MCP_USERNAME and MCP_PASSWORD is set: set both, or neither"))
	}
	return info
}
