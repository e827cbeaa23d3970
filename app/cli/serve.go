package cli

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/app/usage"
	"mcpdesk/assets"
	"mcpdesk/runtime/loopback"
	"mcpdesk/server"
)

// serveCommands run the ticket server in this process, and copy its store.
type serveCommands struct {
	*terminal
	home     *state.Home
	settings *state.Store
	native   *tickets.Native
}

type serveFlags struct {
	server.Flags
	stdio, http, background, ownKey, showcase bool
	logLevel                                  string
}

// addTo adds the flags. The bare command takes them too, but leaves the explaining to serve.
func (f *serveFlags) addTo(command *cobra.Command, hidden bool) {
	flags := command.Flags()
	flags.BoolVar(&f.stdio, "stdio", false, "serve one client on stdin and stdout (the default)")
	flags.BoolVar(&f.http, "http", false, "serve Streamable HTTP at /mcp, and legacy SSE at /sse")
	flags.StringVar(&f.Host, "host", "", "listen on `ADDRESS` (default $HOST, or 127.0.0.1)")
	flags.StringVar(&f.Port, "port", "", "listen on port `N` (default $PORT, or 8080)")
	flags.StringVar(&f.Store, "store", "",
		"keep tickets in `STORE`: a SQLite file, memory, or a postgres:// URL "+
			"(default $MCP_STORE, $DATABASE_URL under --http, or the shared file)")
	flags.StringVar(&f.logLevel, "log-level", "info", "log at `LEVEL`: debug, info, warn or error")
	flags.BoolVar(&f.showcase, "showcase", false, "serve the protocol showcase, in place of the tickets")
	flags.BoolVar(&f.background, "background", false, "be the server that start and stop manage")
	flags.BoolVar(&f.ownKey, "own-key", false,
		"over stdio, make a key for this process alone; for a container, which cannot read the app's")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = hidden || flag.Name == "background" })
	command.MarkFlagsMutuallyExclusive("stdio", "http")
}

// asksToServe reports whether the bare command is to serve, and not to open the window.
func (f *serveFlags) asksToServe() bool {
	return f.http || f.stdio || f.showcase || os.Getenv("MCP_MODE") != ""
}

func (c *serveCommands) serveCommand() *cobra.Command {
	var flags serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the ticket server in the foreground",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return c.serve(command.Context(), flags) },
	}
	flags.addTo(command, false)
	return command
}

func (c *serveCommands) serve(ctx context.Context, flags serveFlags) error {
	if flags.http {
		flags.Mode = "http"
	} else if flags.stdio {
		flags.Mode = "stdio"
	}
	log, err := c.logger(flags.logLevel)
	if err != nil {
		return err
	}
	config, err := server.ReadConfig(flags.Flags, os.Getenv, c.home.StorePath())
	if err != nil {
		return usage.Errorf("%w", err)
	}
	if flags.showcase {
		return c.serveShowcase(ctx, config, log)
	}
	c.home.KeepPrivate()
	config.Secrets = c.watchSecrets(flags.ownKey)
	return c.serveTickets(ctx, config, log, flags.background)
}

// watchSecrets gives the server the app's secrets, as they are at each call.
func (c *serveCommands) watchSecrets(makeOwnKey bool) func() (server.Secrets, error) {
	readSecrets := c.settings.WatchSecrets()
	ownKey := ""
	if makeOwnKey { // it grants nothing new: whoever starts a process may give it any API_KEY
		ownKey = assets.NewKey()
	}
	return func() (server.Secrets, error) {
		saved, err := readSecrets()
		return server.Secrets{
			APIKey:        cmp.Or(saved.APIKey, ownKey),
			AdminUser:     saved.AdminUser,
			AdminPassword: saved.AdminPassword,
		}, err
	}
}

func (c *serveCommands) serveTickets(ctx context.Context, config server.Config, log *slog.Logger, background bool) error {
	desk, err := server.Open(ctx, config, log)
	if err != nil {
		return err
	}
	if !config.HTTP {
		defer desk.Close()
		return desk.ServeStdio(ctx, os.Stdin, c.out)
	}

	release := func() {}
	defer func() { release() }() // last of all: to `stop`, it means that the store is closed and the port free
	defer desk.Close()
	listener, err := loopback.Listen(config.Host, config.Port)
	if err != nil {
		return err
	}
	defer listener.Close()
	if background {
		releaseClaim, err := c.native.Claim(ctx, listener.Addr().(*net.TCPAddr).Port)
		if err != nil {
			return err
		}
		release = releaseClaim
	}
	return desk.Serve(ctx, listener)
}

func (c *serveCommands) serveShowcase(ctx context.Context, config server.Config, log *slog.Logger) error {
	if !config.HTTP {
		return server.ServeShowcaseStdio(ctx, os.Stdin, c.out, log)
	}
	listener, err := loopback.Listen(config.Host, config.Port)
	if err != nil {
		return err
	}
	return server.ServeShowcase(ctx, config, listener, log)
}
