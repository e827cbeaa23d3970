package tickets

import (
	"sync"

	"mcpdesk/app/edits"
	"mcpdesk/assets"
)

// Services is all that can be done with the ticket server.
type Services struct {
	Setups       SetupReader
	Configurator Configurator
	Native       Native
	Container    Container
	Registrar    Registrar
	Desk         Desk
	Operators    Operators
	Patient      Patient
	DriftJudge   *DriftJudge
}

// Assemble gives each service the others that it needs.
func Assemble(setups SetupReader, files *edits.Files, editing edits.Service) Services {
	spareKey := sync.OnceValue(assets.NewKey)
	configurator := Configurator{Setups: setups, Files: files}
	process := Native{Setups: setups, Configurator: configurator}
	contained := Container{Setups: setups, Native: process}
	return Services{
		Setups:       setups,
		Configurator: configurator,
		Native:       process,
		Container:    contained,
		Registrar:    Registrar{Setups: setups, Container: contained, Edits: editing, SpareKey: spareKey},
		Desk:         Desk{Setups: setups},
		Operators:    Operators{Setups: setups, Configurator: configurator},
		DriftJudge:   &DriftJudge{SpareKey: spareKey},
		Patient: Patient{
			Setups:       setups,
			Native:       process,
			Container:    contained,
			Configurator: configurator,
			Files:        files,
			History:      editing.History,
		},
	}
}
