package tickets

import (
	"context"
	"errors"
	"slices"

	"mcpdesk/app/edits"
	"mcpdesk/app/state"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
)

// Patient is the ticket server as a diagnosis sees it: what to examine, and the repairs that are more than an edit.
type Patient struct {
	Setups       SetupReader
	Native       Native
	Container    Container
	Configurator Configurator
	Files        *edits.Files
	History      ideconfig.History
}

// Describe is what a diagnosis must know. Like SetupReader.Read, it always fills that in.
// An unattended one keeps to the local entries.
func (p Patient) Describe(ctx context.Context, project string, unattended bool) (ticket.Setup, error) {
	setup, err := p.Setups.Read(ctx)
	var inUse *ticket.ContainerSetup
	if err == nil && p.usesContainer(setup, project, unattended) {
		inUse = p.describeContainer(ctx, &setup)
	}
	return ticket.Setup{
		Registrations:   setup.Registrations,
		Probe:           setup.Probe.Uncounted,
		Probed:          setup.Probe.Place,
		BaseURL:         setup.Probe.BaseURL,
		Native:          setup.Native,
		Container:       inUse,
		History:         p.History,
		DefaultPassword: setup.Probe.Place == ticket.Local && setup.Settings.HasDefaultPassword(),
		Unattended:      unattended,
	}, err
}

// usesContainer reports whether the container is running, probed or registered. Only then is an engine asked.
func (p Patient) usesContainer(setup Setup, project string, unattended bool) bool {
	if setup.Container.Alive() || setup.Probe.Place == ticket.Container {
		return true
	}
	if unattended {
		return false
	}
	contained := setup.Registrations.At(ticket.Container)
	return slices.ContainsFunc(setup.OurEntriesIn(p.Files.All(project)), func(entry ideconfig.Entry) bool {
		return contained.Owns(entry) && !entry.Disabled
	})
}

func (p Patient) describeContainer(ctx context.Context, setup *Setup) *ticket.ContainerSetup {
	if engineWasAsked := setup.Container.Name != ""; !engineWasAsked {
		setup.Container = p.Setups.askEngine(ctx, *setup)
		p.Setups.describeRegistrations(setup)
	}
	described := &ticket.ContainerSetup{
		Server: p.Setups.container(setup.Settings),
		Now:    setup.Container,
		Port:   setup.Settings.ContainerPortOrShared(),
	}
	if setup.Container.Alive() {
		described.Variables, _ = p.Container.variables(ctx, *setup) // with none, there is nothing to compare
	}
	return described
}

// BeforeEdit does the part of a repair that its entries depend on: it gives the app the key that they will hold.
func (p Patient) BeforeEdit(ctx context.Context, action ticket.Action) error {
	if action.Key == "" {
		return nil
	}
	settings, err := p.Setups.Settings.Read()
	if err != nil {
		return err
	}
	if settings.APIKey != "" && settings.APIKey != action.RefusedKey {
		return nil // a key made since the diagnosis stays, and the next one mends an entry that has the spare
	}
	_, err = p.Configurator.Set(ctx, state.APIKeyKey, action.Key)
	return err
}

// AfterEdit builds and restarts what a repair asks for, and says what is so now.
func (p Patient) AfterEdit(ctx context.Context, action ticket.Action) (remark string, err error) {
	if action.RestartContainer {
		// The native server may want the same port. The next diagnosis tells whether both are needed.
		status, err := p.Container.Start(ctx, ContainerStart{Restart: true})
		if err != nil {
			return "", err
		}
		return "The container is running at " + status.URL + ".", nil
	}
	var buildErr error
	if action.BuildImage {
		buildErr = p.Container.buildImage(ctx, nil)
		if buildErr == nil {
			remark = "The image is built."
		}
	}
	if !action.RestartNative {
		return remark, buildErr
	}
	checkedPort := p.Setups.native().Status(ctx).Port // the one that entries were checked against
	status, err := p.Native.Restart(ctx, checkedPort)
	if err == nil {
		remark = "The server is running at " + status.URL + "."
	}
	return remark, errors.Join(buildErr, err)
}
