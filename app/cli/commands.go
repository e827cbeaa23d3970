package cli

import (
	"github.com/spf13/cobra"

	"mcpdesk/app"
)

// commands is every group of commands, each with the services that it needs.
type commands struct {
	lifecycle lifecycleCommands
	serve     serveCommands
	entries   entryCommands
	grid      gridCommands
	manage    manageCommands
	sets      setCommands
	connect   connectCommands
	bridge    bridgeCommands
	doctor    doctorCommands
	tickets   ticketCommands
	prompts   promptCommands
	workbench workbenchCommands
	operator  operatorCommands
	config    configCommands
}

// newCommands takes pointers into services, which is empty until a command runs.
func newCommands(t *terminal, services *app.Services) *commands {
	settings := &services.Settings
	desk := &services.Tickets
	editing := editing{terminal: t, edits: &services.Edits}
	return &commands{
		lifecycle: lifecycleCommands{terminal: t, native: &desk.Native, container: &desk.Container, monitor: &services.Monitor},
		serve:     serveCommands{terminal: t, home: &services.Home, settings: settings, native: &desk.Native},
		entries: entryCommands{
			editing:   editing,
			servers:   &services.Servers,
			registrar: &desk.Registrar,
			withdraw:  &services.Withdraw,
		},
		grid:    gridCommands{terminal: t, grid: &services.Grid},
		manage:  manageCommands{editing: editing, servers: &services.Servers},
		sets:    setCommands{editing: editing, sets: &services.Sets},
		connect: connectCommands{terminal: t, connect: &services.Connect},
		bridge: bridgeCommands{
			editing:   editing,
			settings:  settings,
			providers: &services.Providers,
			companion: &services.Companion,
			registrar: &services.BridgeRegistrar,
		},
		doctor:    doctorCommands{terminal: t, doctor: &services.Doctor, lessons: &services.Lessons, ready: &services.Ready},
		tickets:   ticketCommands{terminal: t, desk: &desk.Desk, settings: settings},
		prompts:   promptCommands{terminal: t, library: &services.Prompts},
		workbench: workbenchCommands{terminal: t, workbench: &services.Workbench, providers: &services.Providers},
		operator:  operatorCommands{terminal: t, operators: &desk.Operators, settings: settings, configurator: &desk.Configurator},
		config:    configCommands{terminal: t, settings: settings, configurator: &desk.Configurator, registrar: &desk.Registrar},
	}
}

// addTo lists the commands in the order, and under the titles, of --help.
func (c *commands) addTo(root *cobra.Command) {
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	section("Manage your servers",
		c.grid.serversCommand(), c.manage.disableCommand(), c.manage.enableCommand(), c.manage.editCommand(),
		c.manage.syncCommand(), c.sets.setsCommand(), c.manage.exportCommand(), c.manage.importCommand(),
		c.manage.historyCommand(), c.manage.undoCommand(), c.manage.redoCommand())
	section("Run the ticket server",
		c.lifecycle.startCommand(), c.lifecycle.stopCommand(), c.lifecycle.restartCommand(),
		c.lifecycle.statusCommand(), c.lifecycle.logsCommand(),
		c.serve.serveCommand(), c.serve.storeCommand())
	section("Connect editors",
		c.entries.listCommand(), c.entries.registerCommand(), c.entries.unregisterCommand(),
		c.connect.connectCommand(), c.bridge.bridgeCommand())
	section("Prove it",
		c.doctor.diagnoseCommand(), c.tickets.crudCommand(), c.tickets.ticketsCommand(),
		c.prompts.promptsCommand(), c.doctor.readyCommand(), c.doctor.lessonsCommand())
	section("Test any server",
		c.workbench.toolsCommand(), c.workbench.callCommand(), c.workbench.testCommand(), c.workbench.walkthroughCommand())
	section("Operate a server",
		c.operator.settingsCommand(), c.operator.usersCommand(), c.operator.keysCommand(),
		c.operator.eventsCommand(), c.operator.corsCommand(), c.operator.demoCommand())
	root.AddCommand(c.config.configCommand())
}
