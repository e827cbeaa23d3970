package tickets

import (
	"context"
	"errors"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/state"
	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/ticketapi"
)

// Configurator changes settings, and does what a change means for the running servers and their entries.
type Configurator struct {
	Setups SetupReader
	Files  *edits.Files
}

// Set changes one setting, from text as a person types it. The remark, if any, says what else they should know.
func (c Configurator) Set(ctx context.Context, key, text string) (remark string, err error) {
	defer c.Setups.Home.Changed.Send()
	setting, wanted, err := c.Setups.Settings.Parse(key, text)
	if err != nil {
		return "", err
	}
	containerRemark, err := c.prepareContainer(ctx, setting, wanted)
	if err != nil {
		return "", err
	}
	if setting.Key == state.AuthModeKey {
		remark, err = c.setAuthMode(ctx, wanted.AuthMode)
	} else {
		remark, err = c.save(ctx, setting, wanted)
	}
	if err != nil {
		return remark, err
	}
	return plaintext.Sentences(remark, containerRemark), nil
}

// prepareContainer deals with a running container that was made with the setting's present value.
func (c Configurator) prepareContainer(ctx context.Context, setting state.Setting, wanted state.Settings) (remark string, err error) {
	if !setting.ForContainer {
		return "", nil
	}
	setup, _ := c.Setups.Read(ctx) // saving reports a fault
	if !setup.Container.Alive() || setting.Value(setup.Settings) == setting.Value(wanted) {
		return "", nil
	}
	switch setting.Key {
	case state.ContainerNameKey:
		return "", errors.New("the container is running under its present name: stop it first")
	case state.PortKey: // the native server moves, and the container stays where its entries expect it
		return "", c.Setups.saveContainerPort(setup.Container.Port)
	default:
		return "The running container takes this up when it is restarted.", nil
	}
}

func (r SetupReader) saveContainerPort(port int) error {
	_, err := r.Settings.Save(state.MustFind(state.ContainerPortKey), state.Settings{ContainerPort: port})
	return err
}

func (c Configurator) save(ctx context.Context, setting state.Setting, wanted state.Settings) (remark string, err error) {
	remark, err = c.Setups.Settings.Save(setting, wanted)
	if err != nil || !setting.IsKey() {
		return remark, err
	}
	return plaintext.Sentences(remark, c.staleKeyRemark(ctx)), nil
}

// staleKeyRemark is empty unless one of our entries holds a key that is no longer the app's.
func (c Configurator) staleKeyRemark(ctx context.Context) string {
	setup, _ := c.Setups.Read(ctx) // the next action reports a fault
	for _, entry := range setup.OurEntriesIn(c.Files.All(setup.Settings.Project)) {
		current := setup.Registrations.Named(entry.Name).Current(entry)
		if entry.URL != "" && ideconfig.PlanPut(entry.File, current).Action() != "none" {
			return "HTTP entries hold the key themselves: register them again."
		}
	}
	return ""
}

// AuthMode asks the server for the stored mode.
func (c Configurator) AuthMode(ctx context.Context) (string, error) {
	setup, err := c.Setups.Read(ctx)
	if err != nil {
		return "", err
	}
	facts, err := c.Setups.AskServer(ctx, setup)
	return facts.AuthMode, err
}

// setAuthMode changes the stored mode. It first makes a key if there is none, so that stdio entries keep working.
func (c Configurator) setAuthMode(ctx context.Context, mode string) (remark string, err error) {
	setup, err := c.Setups.Read(ctx)
	if err != nil {
		return "", err
	}
	if mode != state.AuthOff && setup.Settings.APIKey == "" {
		if _, err := c.Setups.Settings.KeepOrMake(state.APIKeyKey, assets.NewKey()); err != nil {
			return "", err
		}
		remark = plaintext.Sentences("An API key was made, which stdio entries use by themselves.", c.staleKeyRemark(ctx))
	}
	change := struct {
		AuthMode string `json:"authMode"`
	}{mode}
	return remark, ticketapi.Talk(ctx, setup.admin, diagnose.DefaultTimeout, func(ctx context.Context, session ticketapi.Session) error {
		return session.Call(ctx, "update_settings", change, &struct{}{})
	})
}
