package tickets

import (
	"context"
	"errors"

	"mcpdesk/app/edits"
	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
)

// Registrar writes the ticket server's entries into editors' files.
type Registrar struct {
	Setups    SetupReader
	Container Container
	Edits     edits.Service
	// SpareKey is the key that the app will have, if it must get one. It is the same each time.
	SpareKey func() string
}

// Plan plans the ticket server's entry in each file of the scope.
// address, unless it is empty, is a remote host's. It becomes the setting when the edit is applied.
func (r Registrar) Plan(ctx context.Context, scope edits.Scope, modeName, address string) (*edits.Edit, error) {
	mode, err := FindMode(modeName)
	if err != nil {
		return nil, err
	}
	read := r.Setups.Read
	if mode.place == ticket.Container {
		read = r.Setups.ReadAskingEngine
	}
	setup, err := read(ctx)
	if err != nil {
		return nil, err
	}

	edit := r.Edits.Begin("register")
	if err := r.planAddress(edit, &setup, mode, address); err != nil {
		return nil, err
	}
	edit.Remark, err = setup.stillNeededFor(mode)
	if err != nil {
		return nil, err
	}
	r.planKey(edit, &setup, mode)
	if mode.place == ticket.Container && !mode.overHTTP {
		edit.SlowStep = r.Container.buildImage
	}

	targets, err := scope.Targets(r.Setups.Home)
	if err != nil {
		return nil, err
	}
	if len(targets.Files) == 0 {
		return nil, edits.ErrNoEditor
	}
	write := func(file ideconfig.File) *ideconfig.Change { return setup.planEntry(edit, file, mode) }
	edit.Place(targets, setup.Registrations.At(mode.place).Stdio.Name, write, setup.IsAnothers)
	return edit, nil
}

// planEntry plans one file's entry. Over HTTP there are two forms, and the editor may take only one of them.
func (s Setup) planEntry(edit *edits.Edit, file ideconfig.File, mode Mode) *ideconfig.Change {
	planOf := func(server ideconfig.Server) edits.Plan {
		return func() *ideconfig.Change {
			if server.Command == s.Registrations.Local().Stdio.Command {
				edit.NeedsProgram = true
			}
			change := ideconfig.PlanPut(file, server)
			if s.IsAnothers(change.Previous) {
				return ideconfig.PlanReplace(file, server) // its variables and headers are not for us
			}
			return change
		}
	}
	registration := s.Registrations.At(mode.place)
	usual := planOf(registration.ToWriteIn(file, mode.overHTTP))
	if !mode.overHTTP {
		return usual()
	}
	return edit.FirstHarmless(usual, planOf(registration.Connect), planOf(registration.HTTP))
}

// planAddress gives the setup a remote host's address, and has the edit save it when it is applied.
func (r Registrar) planAddress(edit *edits.Edit, setup *Setup, mode Mode, address string) error {
	if address == "" {
		return nil
	}
	if mode.URLKey() == "" {
		return usage.Errorf("--url is for the remote and codeengine modes, not for %s", mode.Name)
	}
	setting := state.MustFind(mode.URLKey())
	if err := setting.Parse(address, &setup.Settings); err != nil {
		return usage.Wrap(err)
	}
	r.Setups.describeRegistrations(setup)
	edit.SaveSetting = func() error {
		_, err := r.Setups.Settings.Save(setting, setup.Settings)
		return err
	}
	return nil
}

// planKey gives the setup an API key if the mode's entries need one, and has the edit save it when it is applied.
func (r Registrar) planKey(edit *edits.Edit, setup *Setup, mode Mode) {
	if !mode.overHTTP || !setup.Registrations.At(mode.place).NeedsKey {
		return
	}
	if setup.Settings.APIKey == "" {
		setup.Settings.APIKey = r.SpareKey()
		r.Setups.describeRegistrations(setup)
		edit.SaveSetting = r.saveSpareKey
	}
	if setup.Registrations.At(mode.place).RestartForKey {
		edit.Remark = "The running container does not have the key of these entries: run `mcpdesk restart --container`."
	}
}

func (r Registrar) saveSpareKey() error {
	saved, err := r.Setups.Settings.KeepOrMake(state.APIKeyKey, r.SpareKey())
	if err == nil && saved != r.SpareKey() {
		return errors.New("the app was given an API key since these entries were planned: register again")
	}
	return err
}

// stillNeededFor says what a mode's entries still need, or why they cannot be written.
func (s Setup) stillNeededFor(mode Mode) (remark string, err error) {
	host, isRemote := s.Settings.RemoteHostOf(mode.URLKey())
	switch {
	case isRemote && host.URL == "":
		return "", usage.Errorf("the %s mode needs the host's address: pass --url, or give it in Settings", mode.Name)
	case isRemote:
		return host.Remark(), nil
	case mode.place == ticket.Container && !mode.overHTTP:
		return "", s.containerStdioFault
	case mode.place == ticket.Container && !s.Container.Running:
		return "These entries need the container, which is not running: start it.", nil
	case mode.Name == ModeHTTP && !s.Native.Running:
		return "These entries need the server, which is not running: press Start server, or run `mcpdesk start`.", nil
	}
	return "", nil
}
