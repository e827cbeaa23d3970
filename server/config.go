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
	env := v.text
	config := Config{
		Host: cmp.Or(flags.Host, env("HOST"), "127.0.0.1"), Secrets: func() (Secrets, error) { return Secrets{}, nil },
		tenant: env("TENANT_ID"), settings: v.settings(), accounts: auth.Accounts{Users: v.users(), Keys: v.keys()},
		hasKey: env("API_KEY") != "", adminUser: env("ADMIN_USER"), adminPassword: v.password("ADMIN_PASSWORD"),
	}
	_, err := config.admin(Secrets{})
	v.note("ADMIN_USER or ADMIN_PASSWORD", err)

	switch mode := cmp.Or(flags.Mode, env("MCP_MODE"), "stdio"); strings.ToLower(mode) {
	case "http":
		config.HTTP = true
	case "stdio":
	default:
		return Config{}, fmt.Errorf("MCP_MODE is %q: set it to stdio or http", mode)
	}

	source, location := "--store or MCP_STORE", cmp.Or(strings.TrimSpace(flags.Store), env("MCP_STORE"))
	// An editor may hand down a DATABASE_URL that was meant for another program.
	if location == "" && config.HTTP && env("DATABASE_URL") != "" {
		if source, location = "DATABASE_URL", env("DATABASE_URL"); !store.IsPostgres(location) {
			return Config{}, errors.New("DATABASE_URL is not a postgres:// URL: correct it, unset it, or choose a store with --store")
		}
	}
	if config.Store = cmp.Or(location, sharedStore); strings.EqualFold(location, store.Memory) {
		config.Store = store.Memory
	}
	if strings.Contains(location, "://") && !store.IsPostgres(location) {
		return Config{}, fmt.Errorf("%s is a URL of another kind: give a SQLite file, memory, or a postgres:// URL", source)
	}
	if !config.HTTP {
		config.presented, config.anonymous = v.stdioRequestInfo(), v.isOn("MCP_ANONYMOUS")
		return config, errors.Join(v.faults...) // an editor may hand down a PORT that was meant for another program
	}

	port := cmp.Or(flags.Port, env("PORT"), "8080")
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return Config{}, fmt.Errorf("--port or PORT is %q: give a number from 1 to 65535, or 0 for any free port", port)
	}
	config.Port, config.hosts, config.proxies = int(number), v.hosts(), v.proxies()
	config.private = v.flag("MCP_PRIVATE")
	config.origins, err = parseOrigins(env("CORS_ORIGINS"))
	return config, errors.Join(append(v.faults, err)...)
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
		if item = strings.TrimSpace(item); item == "" {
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
