package cli

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app/bridge"
	"mcpdesk/app/checklist"
	"mcpdesk/app/edits"
	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/runtime/loopback"
)

// bridgeCommands run the tool bridge, and set it up.
type bridgeCommands struct {
	editing
	settings  *state.Store
	providers *bridge.Directory
	companion *bridge.Companion
	registrar *bridge.Registrar
}

type bridgeFlags struct {
	bridge.Options
	http                      bool
	host, logLevel, extension string
	port                      uint16
}

func (c *bridgeCommands) bridgeCommand() *cobra.Command {
	var f bridgeFlags
	command := &cobra.Command{
		Use: "bridge", Short: "Offer your extensions' and other servers' tools to any MCP client", Args: cobra.NoArgs,
		Long: "An MCP server with three tools, through which any client reaches the tools of your editor's extensions\n" +
			"and of your other MCP servers. Nothing is launched or run until you allow its provider, on the Servers\n" +
			"page or with --allow. `mcpdesk tools` lists the providers.",
		RunE: func(command *cobra.Command, _ []string) error {
			if !f.http && (command.Flags().Changed("port") || command.Flags().Changed("host")) {
				return usage.Errorf("--host and --port need --http")
			}
			return c.serve(command.Context(), f)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.Allow, "allow", nil, "allow the provider with this `NAME`, for this run; repeatable")
	flags.BoolVar(&f.http, "http", false, "serve Streamable HTTP at /mcp, with a token, in place of stdio")
	flags.StringVar(&f.host, "host", loopback.Address, "listen on `ADDRESS`")
	flags.Uint16Var(&f.port, "port", bridge.DefaultPort, "listen on port `N`")
	flags.StringVar(&f.Project, "project", "", "also offer the servers of the project in `DIR` (default: the project setting)")
	flags.DurationVar(&f.Timeout, "timeout", time.Minute, "give each call this `TIME`")
	flags.StringVar(&f.logLevel, "log-level", "", "log at `LEVEL`: debug, info, warn or error (default: the log-level setting)")
	flags.StringVar(&f.extension, bridge.ExtensionFlag, "",
		"serve only the tools of the extension `ID`, under their own names")
	c.addTraceFlag(command, &f.Tracing)
	command.MarkFlagsMutuallyExclusive("http", bridge.ExtensionFlag)
	command.AddCommand(
		c.companionCommand("install", "Install the companion extension, which runs other extensions' tools",
			bridge.Companion.Install),
		c.companionCommand("uninstall", "Uninstall the companion extension", bridge.Companion.Uninstall),
		c.registerCommand(),
	)
	return command
}

func (c *bridgeCommands) serve(ctx context.Context, f bridgeFlags) error {
	settings, _ := c.settings.Read() // damaged ones give the default level
	log, err := c.logger(cmp.Or(f.logLevel, settings.LogLevel, "info"))
	if err != nil {
		return err
	}
	f.Log = log
	if f.Timeout <= 0 {
		return usage.Errorf("--timeout must be more than zero, as in 60s")
	}
	server, err := bridge.New(*c.providers, f.Options)
	if err != nil {
		return err
	}
	if f.extension != "" {
		return server.ServeExtension(ctx, f.extension, os.Stdin, c.out)
	}
	if !f.http {
		return server.ServeStdio(ctx, os.Stdin, c.out)
	}
	token, err := c.registrar.Token()
	if err != nil {
		return err
	}
	listener, err := loopback.Listen(f.host, int(f.port))
	if err != nil {
		return err
	}
	return server.Serve(ctx, listener, token)
}

// companionAction is bridge.Companion's Install or Uninstall.
type companionAction func(companion bridge.Companion, ctx context.Context, program string) (checklist.Report, error)

func (c *bridgeCommands) companionCommand(name, short string, action companionAction) *cobra.Command {
	var program string
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.checklistResult(action(*c.companion, command.Context(), program))
		},
	}
	command.Flags().StringVar(&program, "with", "", "use only this editor's `COMMAND`, such as code (default: each that is found)")
	return command
}

func (c *bridgeCommands) registerCommand() *cobra.Command {
	var overHTTP bool
	var port uint16
	command := &cobra.Command{Use: "register", Short: "Add the bridge to your editors", Args: cobra.NoArgs}
	c.runAsEdit(command, func(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
		if !overHTTP {
			return c.registrar.Plan(ctx, scope, 0)
		}
		return c.registrar.Plan(ctx, scope, int(port))
	})
	command.Flags().BoolVar(&overHTTP, "http", false, "point the entries at a bridge that runs over HTTP, with its token")
	command.Flags().Uint16Var(&port, "port", bridge.DefaultPort, "that bridge's port, `N`")
	return command
}
