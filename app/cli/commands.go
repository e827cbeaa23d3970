package cli

import (
	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/app/release"
)

// commands is every group of commands, each with the services that it needs.
type commands struct {
	lifecycle lifecycleCommands
	serve     serveCommands
	entries   entryCommands
	grid      gridCommands
	cost      costCommands
	manage    manageCommands
	sets      setCommands
	catalog   catalogCommands
	signIn    signInCommands
	traffic   trafficCommands
	connect   connectCommands
	bridge    bridgeCommands
	doctor    doctorCommands
	tickets   ticketCommands
	prompts   promptCommands
	workbench workbenchCommands
	operator  operatorCommands
	config    configCommands
	version   versionCommands
}

// newCommands takes pointers into services, which is empty until a command runs.
func newCommands(t *terminal, services *app.Services) *commands {
	settings := &services.Settings
	desk := &services.Tickets
	editing := editing{terminal: t, edits: &services.Edits}
	workbench := workbenchCommands{editing: editing, workbench: &services.Workbench, providers: &services.Providers, signIn: &services.SignIn}
	doctor := doctorCommands{terminal: t, doctor: &services.Doctor, lessons: &services.Lessons, ready: &services.Ready}
	return &commands{
		catalog:   catalogCommands{editing: editing, catalog: &services.Catalog, doctor: &doctor},
		lifecycle: lifecycleCommands{terminal: t, native: &desk.Native, container: &desk.Container, monitor: &services.Monitor},
		serve:     serveCommands{terminal: t, home: &services.Home, settings: settings, native: &desk.Native},
		entries: entryCommands{
			editing:   editing,
			servers:   &services.Servers,
			registrar: &desk.Registrar,
			withdraw:  &services.Withdraw,
		},
		grid:    gridCommands{terminal: t, grid: &services.Grid},
		cost:    costCommands{terminal: t, cost: &services.Cost},
		manage:  manageCommands{editing: editing, servers: &services.Servers},
		signIn:  signInCommands{editing: editing, signIn: &services.SignIn},
		sets:    setCommands{editing: editing, sets: &services.Sets},
		traffic: trafficCommands{workbenchCommands: workbench, traffic: &services.Traffic},
		connect: connectCommands{terminal: t, connect: &services.Connect, wrap: &services.Wrap},
		bridge: bridgeCommands{
			editing:   editing,
			settings:  settings,
			providers: &services.Providers,
			companion: &services.Companion,
			registrar: &services.BridgeRegistrar,
		},
		doctor:    doctor,
		tickets:   ticketCommands{terminal: t, desk: &desk.Desk, settings: settings},
		prompts:   promptCommands{workbenchCommands: workbench, library: &services.Prompts},
		workbench: workbench,
		operator:  operatorCommands{terminal: t, operators: &desk.Operators, settings: settings, configurator: &desk.Configurator},
		config:    configCommands{terminal: t, settings: settings, configurator: &desk.Configurator, registrar: &desk.Registrar},
		version:   versionCommands{terminal: t, releases: release.ForThisBuild()},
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
	section("See and change your servers",
		c.grid.serversCommand(), c.entries.listCommand(), c.entries.editorsCommand(),
		c.manage.disableCommand(), c.manage.enableCommand(), c.manage.editCommand(), c.sets.setsCommand(),
		c.manage.secretsCommand(), c.signIn.loginCommand(), c.signIn.logoutCommand(),
		c.manage.historyCommand(), c.manage.undoCommand(), c.manage.redoCommand())
	section("Add, copy and remove servers",
		c.catalog.searchCommand(), c.catalog.installCommand(), c.entries.registerCommand(), c.entries.unregisterCommand(),
		c.catalog.updatesCommand(), c.catalog.updateCommand(),
		c.manage.syncCommand(), c.manage.exportCommand(), c.manage.importCommand())
	section("Find out what is wrong",
		c.doctor.diagnoseCommand(), c.manage.watchCommand(), c.manage.unwatchCommand(), c.traffic.trafficCommand(), c.cost.costCommand())
	section("Use and test any server",
		c.workbench.toolsCommand(), c.workbench.callCommand(), c.workbench.resourcesCommand(), c.prompts.promptsCommand(),
		c.workbench.testCommand(), c.workbench.walkthroughCommand())
	section("Commands that editors run", c.connect.connectCommand(), c.connect.wrapCommand(), c.bridge.bridgeCommand())
	section("Run the ticket demo",
		c.lifecycle.startCommand(), c.lifecycle.stopCommand(), c.lifecycle.restartCommand(),
		c.lifecycle.statusCommand(), c.lifecycle.logsCommand(), c.serve.serveCommand(), c.serve.storeCommand(),
		c.tickets.crudCommand(), c.tickets.ticketsCommand(), c.doctor.readyCommand(), c.doctor.lessonsCommand())
	section("Operate a ticket server",
		c.operator.settingsCommand(), c.operator.usersCommand(), c.operator.keysCommand(),
		c.operator.eventsCommand(), c.operator.corsCommand(), c.operator.demoCommand())
	section("MCP Desk itself", c.config.configCommand(), c.version.versionCommand())
}
