// Package cli is the command line: it parses flags, calls the app, and prints.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/assets"
)

// Window shows the window and tray until the user quits.
type Window func(*app.App) error

// errReported ends a command with status 1 after it has printed what failed.
var errReported = errors.New("reported")

// invocation is one run of the program.
type invocation struct {
	terminal
	app     *app.App
	home    string
	started bool // the command line was understood, so an error is no longer about usage

	access          app.Access
	passwordOnStdin bool
}

// Main runs the command line and returns the exit status: 0 for success, 1 for a failed check or
// action, 2 for wrong usage. window is nil in a build that has none.
func Main(window Window) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	run := &invocation{terminal: newTerminal()}
	command, err := run.rootCommand(window).ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	case !run.started:
		run.remark("mcpdesk: %v\nSee `%s --help`.", err, command.CommandPath())
		return 2
	}
	if errors.Is(err, app.ErrDeclined) && run.unasked != "" {
		run.remark("There is no terminal in which to ask: %s", run.unasked)
	}
	run.failure(err)
	if errors.As(err, new(app.UsageError)) {
		return 2
	}
	return 1
}

func (run *invocation) rootCommand(window Window) *cobra.Command {
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // a double click on Windows is how the window is opened
	var serving serveFlags
	var inTray bool
	root := &cobra.Command{
		Use:   "mcpdesk",
		Short: "Get an MCP server working in your editors, and prove it",
		Long: "MCP Desk gets an MCP server working in your editors, and proves it.\n" +
			"With no command it opens its window and tray.",
		Example: "  mcpdesk start       run the ticket server\n" +
			"  mcpdesk register    add it to every installed editor\n" +
			"  mcpdesk diagnose    prove that each editor can reach it",
		Version:       assets.Version + "\n" + assets.ThisBuild().String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) (err error) {
			if err := checkFlagGroups(command); err != nil {
				return err
			}
			run.started = true
			run.app, err = app.New(run.home)
			return err
		},
		RunE: func(command *cobra.Command, _ []string) error {
			if serving.http || serving.stdio || serving.showcase || os.Getenv("MCP_MODE") != "" {
				return run.serve(command.Context(), serving)
			}
			if window == nil {
				return errors.New("this build has no window: see `mcpdesk --help` for its commands")
			}
			run.app.SetInTray(inTray)
			run.app.OpenedFromDesktop()
			return window(run.app)
		},
	}
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", ".FlagUsagesWrapped 110"))
	serving.addTo(root, true)
	root.Flags().BoolP("version", "v", false, "name the version and the build")
	root.Flags().BoolVar(&inTray, app.TrayFlag, false, "open the tray, and leave the window hidden")
	flags := root.PersistentFlags()
	flags.StringVar(&run.home, "home", "", "keep settings, tickets and backups in `DIR` (or set MCPDESK_HOME)")
	flags.BoolVar(&run.json, "json", false, "print the result as JSON")
	flags.BoolVarP(&run.yes, "yes", "y", false, "agree to every question")

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Run the server", run.startCommand(), run.stopCommand(), run.restartCommand(), run.statusCommand(), run.logsCommand(), run.serveCommand(), run.storeCommand())
	group("Connect editors", run.listCommand(), run.registerCommand(), run.unregisterCommand(), run.undoCommand(), run.connectCommand(), run.bridgeCommand())
	group("Prove it", run.diagnoseCommand(), run.crudCommand(), run.ticketsCommand(), run.promptsCommand(), run.readyCommand(), run.lessonsCommand())
	group("Test any server", run.toolsCommand(), run.callCommand(), run.testCommand(), run.walkthroughCommand())
	group("Operate a server", run.settingsCommand(), run.usersCommand(), run.keysCommand(), run.eventsCommand(), run.corsCommand(), run.demoCommand())
	root.AddCommand(run.configCommand())
	speakPlainly(root)
	return root
}
