package cli

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcpdesk/app"
	"mcpdesk/assets"
	runner "mcpdesk/runtime"
	"mcpdesk/server"
)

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
	flags.StringVar(&f.Store, "store", "", "keep tickets in `STORE`: a SQLite file, memory, or a postgres:// URL (default $MCP_STORE, $DATABASE_URL under --http, or the shared file)")
	flags.StringVar(&f.logLevel, "log-level", "info", "log at `LEVEL`: debug, info, warn or error")
	flags.BoolVar(&f.showcase, "showcase", false, "serve the protocol showcase, in place of the tickets")
	flags.BoolVar(&f.background, "background", false, "be the server that start and stop manage")
	flags.BoolVar(&f.ownKey, "own-key", false, "over stdio, make a key for this process alone; for a container, which cannot read the app's")
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = hidden || flag.Name == "background" })
	command.MarkFlagsMutuallyExclusive("stdio", "http")
}

func (run *invocation) serveCommand() *cobra.Command {
	var flags serveFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the ticket server in the foreground",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return run.serve(command.Context(), flags) },
	}
	flags.addTo(command, false)
	return command
}

func (run *invocation) serve(ctx context.Context, flags serveFlags) error {
	if flags.http {
		flags.Mode = "http"
	} else if flags.stdio {
		flags.Mode = "stdio"
	}
	var level slog.Level
	if level.UnmarshalText([]byte(flags.logLevel)) != nil {
		return app.Usagef("--log-level is %q: choose debug, info, warn or error", flags.logLevel)
	}
	config, err := server.ReadConfig(flags.Flags, os.Getenv, run.app.StorePath())
	if err != nil {
		return app.Usagef("%w", err)
	}
	log := slog.New(slog.NewTextHandler(run.err, &slog.HandlerOptions{Level: level}))
	if flags.showcase {
		return run.serveShowcase(ctx, config, log)
	}
	run.app.KeepPrivate()
	secrets, ownKey := run.app.WatchSecrets(), ""
	if flags.ownKey { // it grants nothing new: whoever starts a process may give it any API_KEY
		ownKey = assets.NewKey()
	}
	config.Secrets = func() (server.Secrets, error) {
		now, err := secrets()
		return server.Secrets{APIKey: cmp.Or(now.APIKey, ownKey), AdminUser: now.AdminUser, AdminPassword: now.AdminPassword}, err
	}
	tickets, err := server.Open(ctx, config, log)
	if err != nil {
		return err
	}
	if !config.HTTP {
		defer tickets.Close()
		return tickets.ServeStdio(ctx, os.Stdin, run.out)
	}

	release := func() {}
	defer func() { release() }() // last of all: to `stop`, it means that the store is closed and the port free
	defer tickets.Close()
	listener, err := runner.Listen(config.Host, config.Port)
	if err != nil {
		return err
	}
	defer listener.Close()
	if flags.background {
		claimed, err := run.app.ClaimBackground(ctx, listener.Addr().(*net.TCPAddr).Port)
		if err != nil {
			return err
		}
		release = claimed
	}
	return tickets.Serve(ctx, listener)
}

func (run *invocation) serveShowcase(ctx context.Context, config server.Config, log *slog.Logger) error {
	if !config.HTTP {
		return server.ServeShowcaseStdio(ctx, os.Stdin, run.out, log)
	}
	listener, err := runner.Listen(config.Host, config.Port)
	if err != nil {
		return err
	}
	return server.ServeShowcase(ctx, config, listener, log)
}
