package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/app/tickets"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose"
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
	return c.launchCommand("restart", "Stop the background server and start it again", true)
}

func (c *lifecycleCommands) launchCommand(name, short string, restart bool) *cobra.Command {
	var port int
	var contained bool
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("port") && (port < 1 || port > 65535) {
				return usage.Errorf("--port must be from 1 to 65535, not %d", port)
			}
			if contained {
				return c.startContainer(command.Context(), tickets.ContainerStart{Port: port, Restart: restart, Progress: c.progress})
			}
			launch := c.native.Start
			if restart {
				launch = c.native.Restart
			}
			status, err := launch(command.Context(), port)
			if c.agreesToSwap(command.Context(), err) {
				status, err = c.container.SwapForNative(command.Context(), port)
			}
			if err == nil && status.NotOwner {
				c.remark("On this system the server cannot tell your account from others, so every call needs a credential.\n" +
					"Yours are in `mcpdesk config api-key --show` and `mcpdesk config admin-password --show`.")
			}
			return c.serverResult(status, err)
		},
	}
	command.Flags().IntVar(&port, "port", 0, "listen on port `N`, now and from now on (at first 8787)")
	command.Flags().BoolVar(&contained, containerFlag, false, "run it in Docker or Podman, building its image if need be")
	return command
}

func (c *lifecycleCommands) stopCommand() *cobra.Command {
	var contained, remove bool
	command := &cobra.Command{
		Use: "stop", Short: "Stop the background server", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			switch {
			case remove && !contained:
				return usage.Errorf("--remove goes with --container")
			case remove:
				return c.containerResult(c.container.Remove(command.Context()))
			case contained:
				return c.containerResult(c.container.Stop(command.Context()))
			}
			if port := c.container.Setups.ContainerPort(command.Context()); port != 0 {
				defer c.remark("The container still runs on port %d: add --container to stop that.", port)
			}
			return c.serverResult(c.native.Stop(command.Context()))
		},
	}
	command.Flags().BoolVar(&contained, containerFlag, false, "stop the container instead")
	command.Flags().BoolVar(&remove, "remove", false, "also delete the container; its tickets stay in its volume")
	return command
}

func (c *lifecycleCommands) serverResult(status ticketapi.Status, err error) error {
	if err != nil {
		return err
	}
	return c.result(struct {
		OK bool `json:"ok"`
		ticketapi.Status
	}{true, status}, true, func() { c.line("%s", serverLine(status)) })
}

func serverLine(status ticketapi.Status) string {
	switch status.State {
	case ticketapi.Running:
		return fmt.Sprintf("The server is running at %s/mcp (version %s, process %d).", status.URL, status.Version, status.PID)
	case ticketapi.Unhealthy:
		return fmt.Sprintf("The server at %s is not answering well: %s. Try `mcpdesk restart`.", status.URL, strings.TrimSuffix(status.Problem, "."))
	case ticketapi.Crashed:
		return "The server is stopped: it crashed. `mcpdesk logs` may say why."
	default:
		return "The server is stopped."
	}
}

func (c *lifecycleCommands) statusCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use: "status", Short: "Show the server, the container and each editor", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("url") {
				return c.statusAt(command.Context(), address)
			}
			snapshot := c.monitor.Status(command.Context())
			if snapshot.Problem != "" {
				c.remark("mcpdesk: %s", snapshot.Problem)
			}
			return c.result(snapshot, snapshot.Problem == "", func() { c.printStatus(snapshot) })
		},
	}
	command.Flags().StringVar(&address, "url", "", "ask the ticket server at `URL` instead, and fail unless it is healthy")
	return command
}

func (c *lifecycleCommands) statusAt(ctx context.Context, address string) error {
	status, err := tickets.StatusAt(ctx, address)
	if err != nil {
		return err
	}
	return c.result(struct {
		OK     bool             `json:"ok"`
		Server ticketapi.Status `json:"server"`
	}{status.Running, status}, status.Running, func() {
		if status.Running {
			c.line("The server at %s is healthy (version %s, store %s).", status.URL, status.Version, status.StoreID)
		} else {
			c.line("The server at %s is not healthy: %s", status.URL, status.Problem)
		}
	})
}

func (c *lifecycleCommands) printStatus(snapshot app.Snapshot) {
	c.line("%s\n%s\n", serverLine(snapshot.Server), containerLine(snapshot.Container))
	yesNo := map[bool]string{true: "yes", false: "no"}
	rows := [][]string{{"EDITOR", "INSTALLED", "REGISTERED", "MODE", "LEVEL", "LAST SEEN"}}
	for _, editor := range snapshot.Editors {
		rows = append(rows, []string{editor.Name, yesNo[editor.Installed], yesNo[editor.Registered], cmp.Or(strings.Join(editor.Modes, ", "), "-"), cmp.Or(editor.Level, "-"), cmp.Or(editor.Activity(), "-")})
	}
	c.table(rows)
	for _, editor := range snapshot.Editors {
		if editor.Problem != "" && !slices.ContainsFunc(snapshot.Drift, func(check diagnose.Check) bool { return check.Editor == editor.ID }) {
			c.line("\n%s: %s", editor.Name, editor.Problem)
		}
	}
	for _, check := range snapshot.Drift {
		c.line("\n%s", strings.TrimSuffix(check.Text(), "\n"))
	}
}

func (c *lifecycleCommands) logsCommand() *cobra.Command {
	var count uint16
	var contained bool
	command := &cobra.Command{
		Use: "logs", Short: "Show the end of the background server's log", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			read, start := c.native.Log, "`mcpdesk start` starts the server."
			if contained {
				read, start = func(lines int) ([]string, error) { return c.container.Log(command.Context(), lines) }, "`mcpdesk start --container` starts the container."
			}
			lines, err := read(int(count))
			if err != nil {
				return err
			}
			if len(lines) == 0 {
				c.remark("The log is empty. %s", start)
			}
			return c.result(struct {
				Lines []string `json:"lines"`
			}{lines}, true, func() {
				for _, line := range lines {
					c.line("%s", line)
				}
			})
		},
	}
	command.Flags().Uint16VarP(&count, "lines", "n", 200, "show the last `N` lines")
	command.Flags().BoolVar(&contained, containerFlag, false, "show the container's log instead")
	return command
}
