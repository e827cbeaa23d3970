// Package cli is the command line: it parses flags, calls a service, and prints.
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
	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/assets"
)

// Window shows the window and tray until the user quits.
type Window func(app.Services) error

// errReported ends a command with status 1 after it has printed what failed.
var errReported = errors.New("reported")

// invocation is one run of the program.
type invocation struct {
	*terminal
	window Window
	// services is filled in once --home has been read. Each group of commands points to the parts that it needs.
	services app.Services
	// started is set once the command line has been understood, after which an error is no longer about usage.
	started bool
}

// Main runs the command line and returns the exit status: 0 for success, 1 for a failed check or
// action, 2 for wrong usage. window is nil in a build that has none.
func Main(window Window) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	run := &invocation{terminal: newTerminal(), window: window}
	command, err := run.rootCommand().ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	case !run.started:
		run.remark("mcpdesk: %v\nSee `%s --help`.", err, command.CommandPath())
		return 2
	}
	if errors.Is(err, usage.ErrDeclined) && run.unaskedQuestion != "" {
		run.remark("There is no terminal in which to ask: %s", run.unaskedQuestion)
	}
	run.failure(err)
	if usage.Is(err) {
		return 2
	}
	return 1
}

// CommandTree is every command with its help and flags, for the programs that generate documentation.
func CommandTree() *cobra.Command {
	run := &invocation{terminal: newTerminal()}
	return run.rootCommand()
}

func (run *invocation) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // a double click on Windows is how the window is opened
	commands := newCommands(run.terminal, &run.services)
	var serving serveFlags
	var homeDir string
	var inTray bool
	root := &cobra.Command{
		Use:   "mcpdesk",
		Short: "See, change, prove and watch every MCP server in every editor",
		Long: "MCP Desk is the one place to see, change, prove and watch every MCP server in every editor.\n" +
			"With no command, it opens its window and tray.",
		Example: "  mcpdesk servers           show every server in every editor\n" +
			"  mcpdesk diagnose NAME     find out why a server does not work\n" +
			"  mcpdesk search WORD       find a server to add\n" +
			"  mcpdesk undo              take back the last change to your files",
		Version:           assets.Version + "\n" + assets.ThisBuild().String(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return run.begin(command, homeDir) },
		RunE: func(command *cobra.Command, _ []string) error {
			if serving.asksToServe() {
				return commands.serve.serve(command.Context(), serving)
			}
			return run.openWindow(inTray)
		},
	}
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages", ".FlagUsagesWrapped 110"))
	serving.addTo(root, true)
	root.Flags().BoolP("version", "v", false, "name the version and the build")
	root.Flags().BoolVar(&inTray, state.TrayFlag, false, "open the tray, and leave the window hidden")
	flags := root.PersistentFlags()
	flags.StringVar(&homeDir, "home", "", "keep settings, tickets and backups in `DIR` (or set MCPDESK_HOME)")
	flags.BoolVar(&run.json, "json", false, "print the result as JSON")
	flags.BoolVarP(&run.yes, "yes", "y", false, "agree to every question")

	commands.addTo(root)
	rewordErrors(root)
	return root
}

func (run *invocation) begin(command *cobra.Command, homeDir string) error {
	if err := checkFlagGroups(command); err != nil {
		return err
	}
	run.started = true
	home, err := state.FindHome(homeDir)
	if err != nil {
		return err
	}
	run.services = app.Assemble(home)
	return nil
}

func (run *invocation) openWindow(inTray bool) error {
	if run.window == nil {
		return handOverToWindow()
	}
	home := run.services.Home
	home.FromDesktop = true
	services := app.Assemble(home)
	services.Instance.SetInTray(inTray)
	return run.window(services)
}
