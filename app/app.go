// Package app assembles the services, takes the snapshot of how things stand, and keeps it fresh.
// The tray, the window and the command line are three faces of the same services.
package app

import (
	"mcpdesk/app/bridge"
	"mcpdesk/app/connect"
	"mcpdesk/app/desktop"
	"mcpdesk/app/doctor"
	"mcpdesk/app/edits"
	"mcpdesk/app/lessons"
	"mcpdesk/app/servers"
	"mcpdesk/app/servers/grid"
	"mcpdesk/app/servers/sets"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/prompts"
	"mcpdesk/app/tickets/ready"
	"mcpdesk/app/withdraw"
	"mcpdesk/app/workbench"
)

// Services is every service, for one home folder. It has no methods: a face hands each of its parts the ones that it needs.
// No service remembers what it could observe, so any number of processes may have them at once.
type Services struct {
	Home     state.Home
	Settings state.Store
	Instance *desktop.Instance

	Edits     edits.Service
	Servers   servers.Service
	Grid      grid.Service
	Sets      sets.Service
	Withdraw  withdraw.Service
	Doctor    doctor.Service
	Health    *doctor.HealthMonitor
	Lessons   lessons.Service
	Workbench workbench.Service
	Connect   connect.Service

	Providers       bridge.Directory
	Companion       bridge.Companion
	BridgeRegistrar bridge.Registrar

	Tickets tickets.Services
	Ready   ready.Service
	Prompts prompts.Library

	Monitor Monitor
	Watcher Watcher
}

// Assemble gives each service the others that it needs. It reads and writes nothing.
func Assemble(home state.Home) Services {
	program := state.NewProgram(home)
	settings := state.NewStore(home, program)
	files := edits.NewFiles(home)
	setups := tickets.SetupReader{Home: home, Settings: settings, Program: program}

	all := Services{Home: home, Settings: settings, Instance: desktop.NewInstance(home)}
	all.Edits = edits.NewService(home, program, settings)
	all.Servers = servers.Service{Home: home, Program: program, Settings: settings, Files: files, Edits: all.Edits}
	all.Tickets = tickets.Assemble(setups, files, all.Edits)
	all.Prompts = prompts.Library{Home: home}
	all.Lessons = lessons.Service{Host: home.Host, Program: program}
	all.Connect = connect.Service{Settings: settings}

	all.Providers = bridge.NewDirectory(home, settings, files)
	all.Companion = bridge.Companion{Home: home, Providers: all.Providers}
	all.BridgeRegistrar = bridge.Registrar{Program: program, Settings: settings, Servers: all.Servers}

	all.Withdraw = withdraw.Service{Setups: setups, Edits: all.Edits, Companion: all.Companion}
	all.Doctor = doctor.Service{Home: home, Program: program, Settings: settings, Files: files, Edits: all.Edits, Tickets: all.Tickets.Patient}
	all.Health = &doctor.HealthMonitor{Home: home, Program: program, Setups: setups}
	all.Grid = grid.Service{Host: home.Host, Settings: settings, Files: files, Health: all.Health}
	all.Sets = sets.Service{Home: home, Files: files, Edits: all.Edits, Servers: all.Servers}
	all.Workbench = workbench.Service{
		Home:      home,
		Program:   program,
		Settings:  settings,
		Servers:   all.Servers,
		Providers: all.Providers,
		BuiltIn:   setups.ProbeTarget,
	}
	all.Ready = ready.Service{
		Setups:    setups,
		Native:    all.Tickets.Native,
		Container: all.Tickets.Container,
		Operators: all.Tickets.Operators,
		Doctor:    all.Doctor,
	}

	all.Monitor = Monitor{Setups: setups, DriftJudge: all.Tickets.DriftJudge, Files: files, History: all.Edits.History, Prompts: all.Prompts}
	all.Watcher = Watcher{
		Monitor:   all.Monitor,
		Instance:  all.Instance,
		Grid:      all.Grid,
		Sets:      all.Sets,
		Edits:     all.Edits,
		Providers: all.Providers,
		Doctor:    all.Doctor,
		Native:    all.Tickets.Native,
		Registrar: all.Tickets.Registrar,
	}
	return all
}
