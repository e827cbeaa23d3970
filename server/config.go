package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"mcpdesk/server/auth"
	"mcpdesk/server/internal/settings"
	"mcpdesk/server/store"
)

// Config is how one process serves.
type Config struct {
	HTTP  bool // otherwise stdio
	Host  string
	Port  int
	Store string // store.Memory, a SQLite file, or a postgres:// URL

	// Secrets reads the app's secrets as they are now. It is asked for every call.
	Secrets func() (Secrets, error)

	origins                  []string       // web pages that may call, beyond local ones
	hosts                    []string       // names by which the server is called, beyond local ones
	proxies                  []netip.Prefix // whose X-Forwarded-For is believed
	private                  *bool          // nil leaves it to isPrivate
	tenant                   string
	settings                 settings.Patch
	accounts                 auth.Accounts
	hasKey                   bool // API_KEY takes the place of the app's key
	adminUser, adminPassword string
	presented                auth.RequestInfo // over stdio
	anonymous                bool             // over stdio, the app's key is not presented
}

// Flags is what the command line says. A flag outranks its variable; an empty one is not set.
type Flags struct {
	Mode, Host, Port, Store string
}

// ReadConfig combines flags, the environment and the defaults. Its errors name the value at fault.
func ReadConfig(flags Flags, getenv func(string) string, sharedStore string) (Config, error) {
	v := &variables{getenv: getenv}
	config := Config{
		Host:          cmp.Or(flags.Host, v.text("HOST"), "127.0.0.1"),
		Secrets:       func() (Secrets, error) { return Secrets{}, nil },
		tenant:        v.text("TENANT_ID"),
		settings:      v.settings(),
		accounts:      auth.Accounts{Users: v.users(), Keys: v.keys()},
		hasKey:        v.text("API_KEY") != "",
		adminUser:     v.text("ADMIN_USER"),
		adminPassword: v.password("ADMIN_PASSWORD"),
	}
	_, err := config.admin(Secrets{})
	v.refuseSecret("ADMIN_USER or ADMIN_PASSWORD", err)

	mode := cmp.Or(flags.Mode, v.text("MCP_MODE"), "stdio")
	switch strings.ToLower(mode) {
	case "http":
		config.HTTP = true
	case "stdio":
	default:
		return Config{}, fmt.Errorf("MCP_MODE is %q: set it to stdio or http", mode)
	}

	location, err := readStoreLocation(flags, v, config.HTTP)
	if err != nil {
		return Config{}, err
	}
	config.Store = cmp.Or(location, sharedStore)

	// Over stdio the variables of HTTP are not read: an editor may hand down a PORT meant for another program.
	if !config.HTTP {
		config.presented = v.stdioRequestInfo()
		config.anonymous = v.isOn("MCP_ANONYMOUS")
		return config, errors.Join(v.faults...)
	}

	port := cmp.Or(flags.Port, v.text("PORT"), "8080")
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return Config{}, fmt.Errorf("--port or PORT is %q: give a number from 1 to 65535, or 0 for any free port", port)
	}
	config.Port = int(number)
	config.hosts = v.hosts()
	config.proxies = v.proxies()
	config.private = v.flag("MCP_PRIVATE")
	config.origins, err = parseOrigins(v.text("CORS_ORIGINS"))
	return config, errors.Join(append(v.faults, err)...)
}

// readStoreLocation returns the store that the user chose, or "" if they chose none.
func readStoreLocation(flags Flags, v *variables, overHTTP bool) (string, error) {
	location := cmp.Or(strings.TrimSpace(flags.Store), v.text("MCP_STORE"))
	databaseURL := v.text("DATABASE_URL")
	switch {
	case strings.EqualFold(location, store.Memory):
		return store.Memory, nil
	case strings.Contains(location, "://") && !store.IsPostgres(location):
		return "", errors.New("--store or MCP_STORE is a URL of another kind: give a SQLite file, memory, or a postgres:// URL")
	case location != "":
		return location, nil
	case !overHTTP: // an editor may hand down a DATABASE_URL that was meant for another program
		return "", nil
	case databaseURL != "" && !store.IsPostgres(databaseURL):
		return "", errors.New("DATABASE_URL is not a postgres:// URL: correct it, unset it, or choose a store with --store")
	default:
		return databaseURL, nil
	}
}

// isPrivate reports whether all but the owner need a credential, whatever the auth mode.
// A server on loopback is private, unless it has been told of a proxy that publishes it.
func (c Config) isPrivate(loopbackBind bool) bool {
	if c.private != nil {
		return *c.private
	}
	return loopbackBind && len(c.hosts) == 0 && len(c.proxies) == 0
}

func parseOrigins(list string) ([]string, error) {
	var origins []string
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		if item == "" {
			continue
		}
		origin, err := url.Parse(strings.ToLower(item))
		if err != nil || origin.Scheme == "" || origin.Host == "" || strings.Trim(origin.Path, "/") != "" {
			return nil, fmt.Errorf("CORS_ORIGINS holds %q: list origins such as https://app.example.com, with commas between", item)
		}
		origins = append(origins, origin.Scheme+"://"+origin.Host)
	}
	return origins, nil
}
