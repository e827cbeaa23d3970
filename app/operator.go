package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mcpdesk/app/operate"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/probe"
	runner "mcpdesk/runtime"
)

// Access says which server to operate, and as whom. None of it is ever saved.
// The zero Access is the probe target, with the app's own credential for it.
type Access struct {
	URL string
	operate.Credential
}

// Operator operates one server.
type Operator struct {
	*operate.Server
	// Warning is what to say before the server is called, if anything.
	Warning string
	// Own is set for the app's own server or container, which follow the app's settings.
	Own bool

	app      *App
	settings Settings
	consent  func(question string) bool
	given    operate.Credential
	// keySetting holds key, which editors present to this server. It is empty for a server that the app does not know.
	keySetting, key string
}

// Operate finds the server. consent is asked before a remote one is first written to, and by the demo set-up.
func (a *App) Operate(ctx context.Context, access Access, consent func(question string) bool) (*Operator, error) {
	base, urlErr := tidyURL(access.URL)
	access.Key, access.User = strings.TrimSpace(access.Key), strings.TrimSpace(access.User)
	if err := cmp.Or(urlErr, checkKey(access.Key)); err != nil {
		return nil, UsageError{err}
	}
	if access.Key == "" && (access.User == "") != (access.Password == "") {
		return nil, Usagef("a login needs both a user name and a password")
	}
	s, err := a.observe(ctx)
	o := &Operator{app: a, settings: s.settings, consent: consent, given: access.Credential}
	if base == "" {
		err = cmp.Or(err, s.noProbe)
	}
	if err != nil {
		return nil, err
	}
	target, place, known := s.quiet, s.probed, true
	if base != "" {
		target, place, known = s.targetAt(base)
	}
	if o.Own = known && !place.IsRemote() && target.Polling; known {
		o.keySetting, o.key = apiKeyKey, s.at(place).Key
	}
	if place.IsRemote() {
		o.keySetting = remoteHost{place: place}.keySetting()
	}
	if access.Credential != (operate.Credential{}) {
		target = access.On(target)
	}
	target.Polling = true
	base = strings.TrimSuffix(target.URL, "/mcp")
	o.Server = &operate.Server{Name: cmp.Or(base, "a stdio child"), URL: base, Target: target}
	if len(target.Headers) > 0 {
		o.Warning = diagnose.InClearWarning(base)
	}
	if address, _ := url.Parse(base); place.IsRemote() || base != "" && !runner.IsLoopback(address) {
		o.MayWrite = func() error { return o.ask("This writes to " + base + ", which is not on this machine. Go ahead?") }
	}
	return o, nil
}

// targetAt has a credential only for a server that the app runs, or has a key for.
func (s setup) targetAt(base string) (_ probe.Target, _ diagnose.Place, known bool) {
	target, local := probe.Target{URL: base + "/mcp"}, strings.Replace(base, "//localhost:", "//"+runner.Loopback+":", 1)
	switch user, password := ContainerLogin(s.container); {
	case s.server.Alive() && local == s.server.URL:
		return s.admin, diagnose.Local, true
	case s.container.Alive() && local == s.container.URL:
		return asAdmin(local, user, password), diagnose.Container, true
	}
	for _, host := range s.settings.remoteHosts() {
		if host.url == base {
			return operate.Credential{Key: host.usableKey()}.On(target), host.place, true
		}
	}
	return target, diagnose.Local, false
}

// ErrDeclined ends an action that the user did not agree to.
var ErrDeclined = errors.New("nothing was changed: agree when asked (--yes)")

func (o *Operator) ask(question string) error {
	if !o.consent(question) {
		return ErrDeclined
	}
	o.MayWrite = nil
	return nil
}

// asEditors says who the server takes the app's key for.
func (o *Operator) asEditors(ctx context.Context) (identity probe.Identity) {
	if o.key != "" {
		identity, _ = (&operate.Server{Target: operate.Credential{Key: o.key}.On(o.Target)}).Describe(ctx) // unknown counts as refused
	}
	return identity
}

// TestPage plays a web page at an origin, with the credential that was given or else the key that editors have.
func (o *Operator) TestPage(ctx context.Context, typed string) (operate.Trial, error) {
	origin, err := tidyURL(typed)
	if err != nil || origin == "" {
		return operate.Trial{}, Usagef("give the page's origin, such as https://app.example.com")
	}
	address, _ := url.Parse(origin) // it was just tidied
	page := operate.Page{Origin: address.Scheme + "://" + address.Host, Headers: cmp.Or(o.given, operate.Credential{Key: o.key}).On(probe.Target{}).Headers}
	switch {
	case !o.Own:
		page.HowToAllow = fmt.Sprintf("Add %s to CORS_ORIGINS on the server's host, and restart the server.", page.Origin)
	case slices.Contains(strings.Split(o.settings.CORSOrigins, ","), page.Origin):
		page.HowToAllow = "It is among the allowed origins, which the server reads when it starts: restart it."
	default:
		page.HowToAllow = fmt.Sprintf("Add it to the allowed origins, as `mcpdesk cors add %s` does, and restart the server.", page.Origin)
	}
	return o.Server.TestPage(ctx, page)
}

// Address is where the server's pages are, or will be once it is started.
func (o *Operator) Address() string {
	return cmp.Or(o.URL, runner.LocalURL(o.settings.Port))
}

// OpenBrowserClient opens the server's in-browser MCP client, and returns its address.
func (o *Operator) OpenBrowserClient() (string, error) {
	if o.URL == "" {
		return "", operate.ErrNoHTTP
	}
	page := o.URL + "/clients/browser.html"
	return page, Open(page)
}

// CORSLine is the allowed origins as a host's environment takes them.
func (s Settings) CORSLine() string { return "CORS_ORIGINS=" + s.CORSOrigins }
