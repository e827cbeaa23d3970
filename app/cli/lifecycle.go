package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/app/tickets"
	"mcpdesk/app/usage"
	"mcpdesk/runtime/ticketapi"
)

// lifecycleCommands start, stop and watch the ticket server.
type lifecycleCommands struct {
	*terminal
	native    *tickets.Native
	container *tickets.Container
	monitor   *app.Monitor
}

const containerFlag = "container"

func (c *lifecycleCommands) startCommand() *cobra.Command {
	return c.launchCommand("start", "Start the ticket server in the background", false)
}

func (c *lifecycleCommands) restartCommand() *cobra.Command {
	return c.launchCommand("restart", "Stop the ticket server and start it again", true)
}

func (c *lifecycleCommands) launchCommand(name, short string, restart bool) *cobra.Command {
	var port int
	var inContainer bool
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("port") && (port < 1 || port > 65535) {
				return usage.Errorf("--port must be from 1 to 65535, not %d", port)
			}
			if inContainer {
				start := tickets.ContainerStart{Port: port, Restart: restart, Progress: c.progress}
				return c.startContainer(command.Context(), start)
			}
			return c.startNative(command.Context(), port, restart)
		},
	}
	command.Flags().IntVar(&port, "port", 0, "listen on port `N`, now and from now on (at first 8787)")
	command.Flags().BoolVar(&inContainer, containerFlag, false, "run it in Docker or Podman, building its image if need be")
	return command
}

func (c *lifecycleCommands) startNative(ctx context.Context, port int, restart bool) error {
	start := c.native.Start
	if restart {
		start = c.native.Restart
	}
	status, err := start(ctx, port)
	if c.confirmSwap(ctx, err) {
		status, err = c.container.SwapForNative(ctx, port)
	}
	if err != nil {
		return err
	}
	if status.NotOwner {
		c.remark("On this system the server cannot tell your account from others, so every call needs a credential.\n" +
			"Yours are in `mcpdesk config api-key --show` and `mcpdesk config admin-password --show`.")
	}
	return c.serverResult(status)
}

func (c *lifecycleCommands) stopCommand() *cobra.Command {
	var inContainer, remove bool
	command := &cobra.Command{
		Use: "stop", Short: "Stop the ticket server", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			switch {
			case remove && !inContainer:
				return usage.Errorf("--remove goes with --container")
			case remove:
				return c.containerResult(c.container.Remove(command.Context()))
			case inContainer:
				return c.containerResult(c.container.Stop(command.Context()))
			}
			return c.stopNative(command.Context())
		},
	}
	command.Flags().BoolVar(&inContainer, containerFlag, false, "stop the container instead")
	command.Flags().BoolVar(&remove, "remove", false, "also delete the container; its tickets stay in its volume")
	return command
}

func (c *lifecycleCommands) stopNative(ctx context.Context) error {
	if port := c.container.Setups.ContainerPort(ctx); port != 0 {
		defer c.remark("The container still runs on port %d: add --container to stop that.", port)
	}
	status, err := c.native.Stop(ctx)
	if err != nil {
		return err
	}
	return c.serverResult(status)
}

type serverOutput struct {
	OK bool `json:"ok"`
	ticketapi.Status
}

func (c *lifecycleCommands) serverResult(status ticketapi.Status) error {
	return c.result(serverOutput{OK: true, Status: status}, true, func() { c.line("%s", serverLine(status)) })
}

func serverLine(status ticketapi.Status) string {
	switch status.State {
	case ticketapi.Running:
		return fmt.Sprintf("The server is running at %s/mcp (version %s, process %d).", status.URL, status.Version, status.PID)
	case ticketapi.Unhealthy:
		return fmt.Sprintf("The server at %s is not answering well: %s. Try `mcpdesk restart`.",
			status.URL, strings.TrimSuffix(status.Problem, "."))
	case ticketapi.Crashed:
		return "The server is stopped: it crashed. `mcpdesk logs` may say why."
	default:
		return "The server is stopped."
	}
}
