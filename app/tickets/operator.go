package tickets

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"mcpdesk/app/state"
	"mcpdesk/app/tickets/operate"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/ticketapi"
)

// Access says which server to operate, and as whom. None of it is ever saved.
// The zero Access is the probe target, with the app's own credential for it.
type Access struct {
	URL string
	ticketapi.Credential
}

// tidied is the Access without stray spaces, or says what is wrong with it.
func (a Access) tidied() (Access, error) {
	baseURL, urlErr := state.TidyURL(a.URL)
	a.URL, a.Key, a.User = baseURL, strings.TrimSpace(a.Key), strings.TrimSpace(a.User)
	if err := cmp.Or(urlErr, state.CheckKey(a.Key)); err != nil {
		return a, usage.Wrap(err)
	}
	isHalfALogin := (a.User == "") != (a.Password == "")
	if a.Key == "" && isHalfALogin {
		return a, usage.Errorf("a login needs both a user name and a password")
	}
	return a, nil
}

// Operators finds the server that is to be operated.
type Operators struct {
	Setups       SetupReader
	Configurator Configurator
}

// Operator operates one server.
type Operator struct {
	*operate.Server
	// Warning is what to say before the server is called, if anything.
	Warning string
	// Own is set for the app's own server or container, which follow the app's settings.
	Own bool

	configurator Configurator
	settings     state.Settings
	consent      func(question string) bool
	given        ticketapi.Credential
	// keySetting holds key, which editors present to this server. It is empty for a server that the app does not know.
	keySetting, key string
}

// Open finds the server. consent is asked before a remote one is first written to, and by the demo set-up.
func (o Operators) Open(ctx context.Context, access Access, consent func(question string) bool) (*Operator, error) {
	access, err := access.tidied()
	if err != nil {
		return nil, err
	}
	setup, err := o.Setups.Read(ctx)
	if err != nil {
		return nil, err
	}
	found, err := setup.serverAt(access.URL)
	if err != nil {
		return nil, err
	}
	operator := &Operator{
		Own:          found.isKnown && !found.place.IsRemote() && found.target.Polling,
		configurator: o.Configurator,
		settings:     setup.Settings,
		consent:      consent,
		given:        access.Credential,
	}
	if found.isKnown {
		operator.keySetting, operator.key = keySettingOf(found.place), setup.Registrations.At(found.place).Key
	}
	operator.connectTo(found)
	return operator, nil
}

func (o *Operator) connectTo(found foundServer) {
	target := found.target
	if o.given != (ticketapi.Credential{}) {
		target = o.given.On(target)
	}
	target.Polling = true
	baseURL := strings.TrimSuffix(target.URL, "/mcp")
	o.Server = &operate.Server{Name: cmp.Or(baseURL, "a stdio child"), URL: baseURL, Target: target}
	if len(target.Headers) > 0 {
		o.Warning = loopback.InClearWarning(baseURL)
	}
	address, _ := url.Parse(baseURL) // it has been tidied
	if found.place.IsRemote() || baseURL != "" && !loopback.IsLocal(address) {
		o.MayWrite = func() error { return o.ask("This writes to " + baseURL + ", which is not on this machine. Go ahead?") }
	}
}

func keySettingOf(place ticket.Place) string {
	if place.IsRemote() {
		return state.RemoteHost{Place: place}.KeySetting()
	}
	return state.APIKeyKey
}

// foundServer is a server to operate. Its target has a credential only if the app runs it, or has a key for it.
type foundServer struct {
	target  ticketapi.Target
	place   ticket.Place
	isKnown bool
}

// serverAt recognises an address. An empty one stands for the probe target.
func (s Setup) serverAt(baseURL string) (foundServer, error) {
	if baseURL == "" {
		return foundServer{target: s.Probe.Uncounted, place: s.Probe.Place, isKnown: true}, s.Probe.Fault
	}
	asLoopback := strings.Replace(baseURL, "//localhost:", "//"+loopback.Address+":", 1)
	if s.Native.Alive() && asLoopback == s.Native.URL {
		return foundServer{target: s.admin, place: ticket.Local, isKnown: true}, nil
	}
	if s.Container.Alive() && asLoopback == s.Container.URL {
		user, password := ContainerLogin(s.Container)
		return foundServer{target: asAdmin(ticketapi.At(asLoopback), user, password), place: ticket.Container, isKnown: true}, nil
	}
	for _, host := range s.Settings.RemoteHosts() {
		if host.URL == baseURL {
			return foundServer{target: s.probeAt(host.Place, baseURL).AsEditor, place: host.Place, isKnown: true}, nil
		}
	}
	return foundServer{target: ticketapi.At(baseURL)}, nil
}

func (o *Operator) ask(question string) error {
	if !o.consent(question) {
		return usage.ErrDeclined
	}
	o.MayWrite = nil
	return nil
}

// Address is where the server's pages are, or will be once it is started.
func (o *Operator) Address() string {
	return cmp.Or(o.URL, loopback.URL(o.settings.Port))
}
