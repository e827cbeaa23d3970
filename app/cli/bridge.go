package cli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/app/operate"
	"mcpdesk/app/relay"
	runner "mcpdesk/runtime"
)

type bridgeFlags struct {
	app.Bridging
	http                      bool
	host, logLevel, extension string
	port                      uint16
}

func (run *invocation) bridgeCommand() *cobra.Command {
	var f bridgeFlags
	command := &cobra.Command{
		Use: "bridge", Short: "Offer your extensions' and other servers' tools to any MCP client", Args: cobra.NoArgs,
		Long: "An MCP server with three tools, through which any client reaches the tools of your editor's extensions\n" +
			"and of your other MCP servers. Nothing is launched or run until you allow its provider, on the Servers\npage or with --allow. `mcpdesk tools` lists the providers.",
		RunE: func(command *cobra.Command, _ []string) error {
			if !f.http && (command.Flags().Changed("port") || command.Flags().Changed("host")) {
				return app.Usagef("--host and --port need --http")
			}
			return run.bridge(command.Context(), f)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.Allow, "allow", nil, "allow the provider with this `NAME`, for this run; repeatable")
	flags.BoolVar(&f.http, "http", false, "serve Streamable HTTP at /mcp, with a token, in place of stdio")
	flags.StringVar(&f.host, "host", runner.Loopback, "listen on `ADDRESS`")
	flags.Uint16Var(&f.port, "port", app.BridgePort, "listen on port `N`")
	flags.StringVar(&f.Project, "project", "", "also offer the servers of the project in `DIR` (default: the project setting)")
	flags.DurationVar(&f.Timeout, "timeout", time.Minute, "give each call this `TIME`")
	flags.StringVar(&f.logLevel, "log-level", "", "log at `LEVEL`: debug, info, warn or error (default: the log-level setting)")
	flags.StringVar(&f.extension, app.ExtensionFlag, "", "serve only the tools of the extension `ID`, under their own names")
	run.addTraceFlag(command, &f.Tracing)
	command.MarkFlagsMutuallyExclusive("http", app.ExtensionFlag)
	command.AddCommand(
		run.companionCommand("install", "Install the companion extension, which runs other extensions' tools", (*app.App).InstallCompanion),
		run.companionCommand("uninstall", "Uninstall the companion extension", (*app.App).UninstallCompanion),
		run.bridgeRegisterCommand())
	return command
}

func (run *invocation) bridge(ctx context.Context, f bridgeFlags) error {
	settings, _ := run.app.Settings() // damaged ones give the default level
	var level slog.Level
	if level.UnmarshalText([]byte(cmp.Or(f.logLevel, settings.LogLevel, "info"))) != nil {
		return app.Usagef("--log-level is %q: choose debug, info, warn or error", f.logLevel)
	}
	if f.Timeout <= 0 {
		return app.Usagef("--timeout must be more than zero, as in 60s")
	}
	if f.Log = slog.New(slog.NewTextHandler(run.err, &slog.HandlerOptions{Level: level})); f.extension != "" {
		f.Allow = []string{f.extension}
	}
	bridge, err := run.app.Bridge(f.Bridging)
	switch {
	case err != nil:
		return err
	case f.extension != "":
		all, _ := bridge.Providers()
		if i := slices.IndexFunc(all, func(p relay.Provider) bool {
			return p.Kind == relay.ExtensionKind && p.Allowed && strings.EqualFold(p.ID, f.extension)
		}); i >= 0 {
			return bridge.ServeExtension(ctx, all[i], os.Stdin, run.out)
		}
		return fmt.Errorf("no installed extension %q has tools: see `mcpdesk tools`", f.extension)
	case !f.http:
		return bridge.ServeStdio(ctx, os.Stdin, run.out)
	}
	token, err := run.app.BridgeToken(ctx)
	if err != nil {
		return err
	}
	listener, err := runner.Listen(f.host, int(f.port))
	if err != nil {
		return err
	}
	return bridge.Serve(ctx, listener, token)
}

func (run *invocation) companionCommand(name, purpose string, act func(*app.App, context.Context, string) (operate.Trial, error)) *cobra.Command {
	var program string
	command := &cobra.Command{
		Use: name, Short: purpose, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return run.trialResult(act(run.app, command.Context(), program))
		},
	}
	command.Flags().StringVar(&program, "with", "", "use only this editor's `COMMAND`, such as code (default: each that is found)")
	return command
}

func (run *invocation) bridgeRegisterCommand() *cobra.Command {
	var overHTTP bool
	var port uint16
	command := run.editCommand(&cobra.Command{Use: "register", Short: "Add the bridge to your editors", Args: cobra.NoArgs},
		func(ctx context.Context, scope app.Scope) (*app.Edit, error) {
			return run.app.PlanRegisterBridge(ctx, scope, map[bool]int{true: int(port)}[overHTTP])
		})
	command.Flags().BoolVar(&overHTTP, "http", false, "point the entries at a bridge that runs over HTTP, with its token")
	command.Flags().Uint16Var(&port, "port", app.BridgePort, "that bridge's port, `N`")
	return command
}
