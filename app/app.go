// Package app assembles the services, takes the snapshot of how things stand, and keeps it fresh.
// The tray, the window and the command line are three faces of the same services.
package app

import (
	"mcpdesk/app/bridge"
	"mcpdesk/app/catalog"
	"mcpdesk/app/connect"
	"mcpdesk/app/cost"
	"mcpdesk/app/desktop"
	"mcpdesk/app/doctor"
	"mcpdesk/app/edits"
	"mcpdesk/app/keyring"
	"mcpdesk/app/lessons"
	"mcpdesk/app/servers"
	"mcpdesk/app/servers/grid"
	"mcpdesk/app/servers/sets"
	"mcpdesk/app/signin"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/prompts"
	"mcpdesk/app/tickets/ready"
	"mcpdesk/app/toolbook"
	"mcpdesk/app/traffic"
	"mcpdesk/app/withdraw"
	"mcpdesk/app/workbench"
	"mcpdesk/app/wrap"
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
	Catalog   catalog.Service
	Withdraw  withdraw.Service
	Doctor    doctor.Service
	Health    *doctor.HealthMonitor
	Lessons   lessons.Service
	Workbench workbench.Service
	Connect   connect.Service
	Toolbook  *toolbook.Book
	Cost      cost.Service
	SignIn    signin.Service
	Wrap      wrap.Service
	Traffic   traffic.Service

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
	home.Host.Keyring = keyring.New(home)
	home.Host.SignInFolder = home.Path("sign-ins")
	program := state.NewProgram(home)
	settings := state.NewStore(home, program)
	files := edits.NewFiles(home)
	setups := tickets.SetupReader{Home: home, Settings: settings, Program: program}

	all := Services{Home: home, Settings: settings, Instance: desktop.NewInstance(home)}
	all.Edits = edits.NewService(home, program, settings)
	all.Servers = servers.Service{Home: home, Program: program, Settings: settings, Files: files, Edits: all.Edits, IsBuiltIn: setups.Owns}
	all.Tickets = tickets.Assemble(setups, files, all.Edits)
	all.Toolbook = toolbook.New(home)
	all.Prompts = prompts.Library{Home: home}
	all.Lessons = lessons.Service{Host: home.Host, Program: program}
	all.Traffic = traffic.Service{Home: home, Settings: settings}
	all.Wrap = wrap.Service{Traffic: all.Traffic, Keyring: all.Edits.Keyring, Toolbook: all.Toolbook, IsBuiltIn: setups.Owns}
	all.SignIn = signin.Service{Home: home, Program: program, Settings: settings, Servers: all.Servers}
	all.Connect = connect.Service{Settings: settings, Wrap: all.Wrap, SignIn: all.SignIn}

	all.Providers = bridge.NewDirectory(home, settings, files)
	all.Companion = bridge.Companion{Home: home, Providers: all.Providers}
	all.BridgeRegistrar = bridge.Registrar{Program: program, Settings: settings, Servers: all.Servers}

	all.Withdraw = withdraw.Service{Setups: setups, Edits: all.Edits, Servers: all.Servers, Companion: all.Companion}
	all.Doctor = doctor.Service{
		Home:     home,
		Program:  program,
		Settings: settings,
		Files:    files,
		Edits:    all.Edits,
		Tickets:  all.Tickets.Patient,
		Traffic:  all.Traffic,
		Toolbook: all.Toolbook,
	}
	all.Health = &doctor.HealthMonitor{Home: home, Program: program, Setups: setups, Toolbook: all.Toolbook}
	all.Grid = grid.Service{Host: home.Host, Settings: settings, Files: files, Health: all.Health, Toolbook: all.Toolbook}
	all.Catalog = catalog.Service{Home: home, Settings: settings, Servers: all.Servers}
	all.Sets = sets.Service{Home: home, Files: files, Edits: all.Edits, Servers: all.Servers}
	all.Workbench = workbench.Service{
		Home:      home,
		Program:   program,
		Settings:  settings,
		Servers:   all.Servers,
		Providers: all.Providers,
		Traffic:   all.Traffic,
		BuiltIn:   setups.ProbeTarget,
		IsBuiltIn: setups.Owns,
		Toolbook:  all.Toolbook,
	}
	all.Cost = cost.Service{Home: home, Settings: settings, Files: files, Toolbook: all.Toolbook, Doctor: all.Doctor, Workbench: all.Workbench}
	all.Ready = ready.Service{
		Setups:    setups,
		Native:    all.Tickets.Native,
		Container: all.Tickets.Container,
		Operators: all.Tickets.Operators,
		Doctor:    all.Doctor,
	}

	all.Monitor = Monitor{Setups: setups, DriftJudge: all.Tickets.DriftJudge, Files: files, History: all.Edits.History, Prompts: all.Prompts}
	all.Watcher = Watcher{
		SignIn:    all.SignIn,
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
