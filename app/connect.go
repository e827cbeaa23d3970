package app

import (
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcpdesk/app/operate"
	"mcpdesk/diagnose"
)

var headerVariable = regexp.MustCompile(`\$\{\w+\}`)

// ConnectionTo checks a server's URL and the NAME:VALUE headers for it. It returns the URL, and
// what gives the headers of each request, credential included.
func (a *App) ConnectionTo(typed string, typedHeaders []string) (string, func() (http.Header, error), error) {
	address, err := url.Parse(strings.TrimSpace(typed))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return "", nil, Usagef("that is not a server's URL: give one such as http://127.0.0.1:8787/mcp")
	}
	given, err := parseHeaders(typedHeaders)
	if err != nil {
		return "", nil, err
	}
	if key := strings.TrimSpace(os.Getenv("MCP_API_KEY")); key != "" && !hasCredential(address, given) {
		given.Set("Authorization", "Bearer "+key)
	}
	if user := strings.TrimSpace(os.Getenv("MCP_USERNAME")); user != "" && !hasCredential(address, given) {
		given.Set("Authorization", operate.Credential{User: user, Password: strings.TrimRight(os.Getenv("MCP_PASSWORD"), "\r\n")}.Authorization())
	}
	return address.String(), func() (http.Header, error) {
		header := given.Clone()
		if hasCredential(address, given) {
			return header, nil
		}
		settings, err := a.Settings()
		if key := settings.keyFor(address); key != "" {
			header.Set("Authorization", "Bearer "+key)
		}
		return header, err
	}, nil
}

func hasCredential(address *url.URL, header http.Header) bool {
	return header.Get("Authorization") != "" || header.Get("X-Api-Key") != "" || address.User != nil
}

// ConnectionWarning is what to say before a connection from ConnectionTo is used, if anything.
func ConnectionWarning(target string, headers func() (http.Header, error)) string {
	warning := diagnose.InClearWarning(target)
	if warning == "" {
		return ""
	}
	address, _ := url.Parse(target)                              // the warning shows that it parses
	if header, _ := headers(); !hasCredential(address, header) { // the first call reports a fault
		return ""
	}
	return warning
}

// keyFor is the saved key that is meant for address, if there is one.
func (s Settings) keyFor(address *url.URL) string {
	for _, host := range s.remoteHosts() {
		if host.usableKey() != "" && address.String() == host.url+"/mcp" {
			return host.key
		}
	}
	if address.Scheme == "http" && slices.Contains([]string{"127.0.0.1", "localhost"}, strings.ToLower(address.Hostname())) &&
		slices.Contains([]string{strconv.Itoa(s.Port), strconv.Itoa(s.containerPort())}, address.Port()) {
		return s.APIKey
	}
	return ""
}

func parseHeaders(typed []string) (http.Header, error) {
	header := http.Header{}
	for i, line := range typed {
		name, value, found := strings.Cut(line, ":")
		unset := ""
		value = headerVariable.ReplaceAllStringFunc(value, func(variable string) string {
			value, isSet := os.LookupEnv(variable[2 : len(variable)-1])
			if !isSet {
				unset = variable
			}
			return value
		})
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, Usagef("header %d is malformed: write it as NAME:VALUE, on one line", i+1)
		}
		if unset != "" {
			return nil, Usagef("the header %s uses %s, which is not set: set it in the entry's env", name, unset)
		}
		header.Add(name, value)
	}
	return header, nil
}
