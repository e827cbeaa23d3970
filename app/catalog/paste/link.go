package paste

import (
	"cmp"
	"encoding/base64"
	"errors"
	"html"
	"net/url"
	"regexp"
	"strings"

	"mcpdesk/ideconfig"
)

// installLink finds a link by its path, also inside the Markdown or HTML of a README's button.
var installLink = regexp.MustCompile(`(?i)\b(?:` +
	`vscode(?:-insiders)?:(?://)?mcp/install|(?:cursor|kiro)://[\w./-]*mcp/(?:install|add)|lmstudio://add_mcp|goose://extension|` +
	`https://[\w.-]+/(?:[\w-]+/)*?(?:redirect(?:/mcp/install)?|install-mcp|mcp-install|launch/mcp/add|goose/extension)` +
	`)\?[^\s<>]+`)

// findLink is empty unless the text is a link or a button, as opposed to a file or a command that mentions one.
func findLink(text string) string {
	at := installLink.FindStringIndex(text)
	isButton := strings.HasPrefix(text, "<") || strings.HasPrefix(text, "[") && strings.Contains(text, "](")
	switch {
	case at == nil || at[0] > 0 && !isButton:
		return ""
	case isButton:
		return html.UnescapeString(strings.TrimRight(text[at[0]:at[1]], `)"'`))
	}
	return text
}

// IsLink reports whether a text is an editor's install link.
func IsLink(text string) bool { return findLink(strings.TrimSpace(text)) != "" }

var errDamagedLink = errors.New("the install link is damaged or cut off: copy the whole of it")

func readLink(link string) ([]ideconfig.Entry, error) {
	_, rawQuery, _ := strings.Cut(link, "?")
	if whole, err := url.PathUnescape(rawQuery); err == nil && strings.HasPrefix(whole, "{") {
		return readEntryJSON("", whole)
	}
	query, _ := url.ParseQuery(rawQuery) // a part that is missing shows below
	switch inner := query.Get("url"); {
	case query.Has("config"):
		return readConfig(query.Get("name"), query.Get("config"))
	case len(inner) < len(link) && IsLink(inner):
		return readLink(inner)
	case query.Has("cmd") || query.Has("id"):
		return readExtension(query)
	}
	return nil, errDamagedLink
}

// readConfig takes JSON, or that in either kind of base64. Reading the query has made a space of each + in it.
func readConfig(name, config string) ([]ideconfig.Entry, error) {
	if strings.HasPrefix(strings.TrimSpace(config), "{") {
		return readEntryJSON(name, config)
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer(" ", "+", "-", "+", "_", "/", "=", "").Replace(config))
	if err != nil {
		return nil, errDamagedLink
	}
	text := string(decoded)
	if unescaped, err := url.PathUnescape(text); err == nil && strings.HasPrefix(text, "%7B") {
		text = unescaped
	}
	return readEntryJSON(name, text)
}

// readExtension reads Goose's link, which gives each variable and header a description in place of a value.
func readExtension(query url.Values) ([]ideconfig.Entry, error) {
	server := ideconfig.Server{Command: query.Get("cmd"), Args: query["arg"], URL: query.Get("url")}
	if !server.HasTarget() {
		return nil, errDamagedLink
	}
	blanks := func(described []string) map[string]string {
		values := map[string]string{}
		for _, each := range described {
			name, _, _ := strings.Cut(each, "=")
			values[name] = "<your value>"
		}
		return values
	}
	server.Env, server.Headers = blanks(query["env"]), blanks(query["header"])
	server.Name = cmp.Or(query.Get("id"), query.Get("name"), GuessName(server))
	return []ideconfig.Entry{{Server: server}}, nil
}
