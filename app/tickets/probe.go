package tickets

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"mcpdesk/app/state"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wire"
)

var errContainerStopped = errors.New("the probe target is the container, which is not running: start it, or choose another in Settings")

// Probe is the ticket server that the app shows and tests, as the probe-target setting chooses it.
type Probe struct {
	Place ticket.Place
	// BaseURL is where its HTTP server answers, or would.
	BaseURL string
	// Fault says why there is nothing to probe.
	Fault error
	// AsEditor reaches it with the credential that editors have.
	AsEditor ticketapi.Target
	// Uncounted reaches it for reads that should not count as anybody's calls.
	Uncounted ticketapi.Target
}

// asAdmin logs in to a target, and keeps the calls out of its figures.
// It is only for a process or container of our own: anybody may be listening on a free port.
func asAdmin(target ticketapi.Target, user, password string) ticketapi.Target {
	target.Polling = true
	return ticketapi.Credential{User: user, Password: password}.On(target)
}

func (s Setup) nativeAdmin(child ticketapi.Target) ticketapi.Target {
	target := child
	if s.Native.Alive() {
		target = ticketapi.At(s.NativeURL())
	}
	return asAdmin(target, s.Settings.AdminUser, s.Settings.AdminPassword)
}

func (s Setup) chooseProbe(child ticketapi.Target) Probe {
	if host, isRemote := s.Settings.ProbedHost(); isRemote {
		return s.remoteProbe(host)
	}
	isAuto := s.Settings.ProbeTarget == state.ProbeAuto
	onlyContainerRuns := s.Container.Alive() && !s.Native.Alive()
	switch {
	case s.Settings.ProbeTarget == string(ticket.Container), isAuto && onlyContainerRuns:
		return s.containerProbe()
	case isAuto:
		return s.automaticLocalProbe(child)
	default:
		return s.localProbe(cmp.Or(s.Settings.LocalURL, s.NativeURL()))
	}
}

func (s Setup) probeAt(place ticket.Place, baseURL string) Probe {
	target := ticketapi.Credential{Key: s.Registrations.At(place).Key}.On(ticketapi.At(baseURL))
	return Probe{Place: place, BaseURL: baseURL, AsEditor: target, Uncounted: target}
}

func (s Setup) remoteProbe(host state.RemoteHost) Probe {
	probe := s.probeAt(host.Place, host.URL)
	if host.URL == "" {
		probe.Fault = errNoURL(host.Place)
	}
	return probe
}

func errNoURL(place ticket.Place) error {
	setting := state.RemoteHost{Place: place}.URLSetting()
	return fmt.Errorf("no URL is set for %s: give it in Settings, or with `mcpdesk config %s URL`", place, setting)
}

func (s Setup) containerProbe() Probe {
	probe := s.probeAt(ticket.Container, s.ContainerURL())
	if !s.Container.Alive() {
		probe.Fault = errContainerStopped // and what listens on its port has other tickets
		return probe
	}
	if user, password := ContainerLogin(s.Container); password != "" {
		probe.Uncounted = asAdmin(ticketapi.At(probe.BaseURL), user, password)
	}
	return probe
}

func (s Setup) localProbe(baseURL string) Probe {
	probe := s.probeAt(ticket.Local, baseURL)
	if baseURL == s.Native.URL {
		probe.Uncounted = s.admin
	}
	return probe
}

// automaticLocalProbe falls back on a stdio child, which needs neither a running server nor a key.
func (s Setup) automaticLocalProbe(child ticketapi.Target) Probe {
	probe := s.probeAt(ticket.Local, s.NativeURL())
	probe.Uncounted = s.admin
	if s.Native.URL == "" || s.lacksKeyForNative() {
		probe.AsEditor = child
	}
	return probe
}

// ProbeTarget is how an editor would reach the ticket server that the app shows and tests.
func (r SetupReader) ProbeTarget(ctx context.Context) (wire.Target, error) {
	setup, err := r.Read(ctx)
	return setup.Probe.AsEditor.Target, cmp.Or(err, setup.Probe.Fault)
}
