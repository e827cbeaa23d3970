package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/diagnose"
	runner "mcpdesk/runtime"
)

const containerFlag = "container"

func (run *invocation) startCommand() *cobra.Command {
	return run.launchCommand("start", "Start the ticket server in the background", false)
}

func (run *invocation) restartCommand() *cobra.Command {
	return run.launchCommand("restart", "Stop the background server and start it again", true)
}

func (run *invocation) launchCommand(name, short string, restart bool) *cobra.Command {
	var port int
	var contained bool
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("port") && (port < 1 || port > 65535) {
				return app.Usagef("--port must be from 1 to 65535, not %d", port)
			}
			if contained {
				return run.startContainer(command.Context(), app.ContainerStart{Port: port, Restart: restart, Progress: run.progress})
			}
			launch := run.app.Start
			if restart {
				launch = run.app.Restart
			}
			status, err := launch(command.Context(), port)
			if run.agreesToSwap(command.Context(), err) {
				status, err = run.app.SwapForContainer(command.Context(), port)
			}
			if err == nil && status.NotOwner {
				run.remark("On this system the server cannot tell your account from others, so every call needs a credential.\n" +
					"Yours are in `mcpdesk config api-key --show` and `mcpdesk config admin-password --show`.")
			}
			return run.serverResult(status, err)
		},
	}
	command.Flags().IntVar(&port, "port", 0, "listen on port `N`, now and from now on (at first 8787)")
	command.Flags().BoolVar(&contained, containerFlag, false, "run it in Docker or Podman, building its image if need be")
	return command
}

func (run *invocation) stopCommand() *cobra.Command {
	var contained, remove bool
	command := &cobra.Command{
		Use: "stop", Short: "Stop the background server", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			switch {
			case remove && !contained:
				return app.Usagef("--remove goes with --container")
			case remove:
				return run.containerResult(run.app.RemoveContainer(command.Context()))
			case contained:
				return run.containerResult(run.app.StopContainer(command.Context()))
			}
			if port := run.app.ContainerPort(command.Context()); port != 0 {
				defer run.remark("The container still runs on port %d: add --container to stop that.", port)
			}
			return run.serverResult(run.app.Stop(command.Context()))
		},
	}
	command.Flags().BoolVar(&contained, containerFlag, false, "stop the container instead")
	command.Flags().BoolVar(&remove, "remove", false, "also delete the container; its tickets stay in its volume")
	return command
}

func (run *invocation) serverResult(status runner.Status, err error) error {
	if err != nil {
		return err
	}
	return run.result(struct {
		OK bool `json:"ok"`
		runner.Status
	}{true, status}, true, func() { run.line("%s", serverLine(status)) })
}

func serverLine(status runner.Status) string {
	switch status.State {
	case runner.Running:
		return fmt.Sprintf("The server is running at %s/mcp (version %s, process %d).", status.URL, status.Version, status.PID)
	case runner.Unhealthy:
		return fmt.Sprintf("The server at %s is not answering well: %s. Try `mcpdesk restart`.", status.URL, strings.TrimSuffix(status.Problem, "."))
	case runner.Crashed:
		return "The server is stopped: it crashed. `mcpdesk logs` may say why."
	default:
		return "The server is stopped."
	}
}

func (run *invocation) statusCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use: "status", Short: "Show the server, the container and each editor", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("url") {
				return run.statusAt(command.Context(), address)
			}
			snapshot := run.app.Status(command.Context())
			if snapshot.Problem != "" {
				run.remark("mcpdesk: %s", snapshot.Problem)
			}
			return run.result(snapshot, snapshot.Problem == "", func() { run.printStatus(snapshot) })
		},
	}
	command.Flags().StringVar(&address, "url", "", "ask the ticket server at `URL` instead, and fail unless it is healthy")
	return command
}

func (run *invocation) statusAt(ctx context.Context, address string) error {
	status, err := app.StatusAt(ctx, address)
	if err != nil {
		return err
	}
	return run.result(struct {
		OK     bool          `json:"ok"`
		Server runner.Status `json:"server"`
	}{status.Running, status}, status.Running, func() {
		if status.Running {
			run.line("The server at %s is healthy (version %s, store %s).", status.URL, status.Version, status.StoreID)
		} else {
			run.line("The server at %s is not healthy: %s", status.URL, status.Problem)
		}
	})
}

func (run *invocation) printStatus(snapshot app.Snapshot) {
	run.line("%s\n%s\n", serverLine(snapshot.Server), containerLine(snapshot.Container))
	yesNo := map[bool]string{true: "yes", false: "no"}
	rows := [][]string{{"EDITOR", "INSTALLED", "REGISTERED", "MODE", "LEVEL", "LAST SEEN"}}
	for _, editor := range snapshot.Editors {
		rows = append(rows, []string{editor.Name, yesNo[editor.Installed], yesNo[editor.Registered], cmp.Or(strings.Join(editor.Modes, ", "), "-"), cmp.Or(editor.Level, "-"), cmp.Or(editor.Activity(), "-")})
	}
	run.table(rows)
	for _, editor := range snapshot.Editors {
		if editor.Problem != "" && !slices.ContainsFunc(snapshot.Drift, func(check diagnose.Check) bool { return check.Editor == editor.ID }) {
			run.line("\n%s: %s", editor.Name, editor.Problem)
		}
	}
	for _, check := range snapshot.Drift {
		run.line("\n%s", strings.TrimSuffix(check.Text(), "\n"))
	}
}

func (run *invocation) logsCommand() *cobra.Command {
	var count uint16
	var contained bool
	command := &cobra.Command{
		Use: "logs", Short: "Show the end of the background server's log", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			read, start := run.app.Log, "`mcpdesk start` starts the server."
			if contained {
				read, start = func(lines int) ([]string, error) { return run.app.ContainerLog(command.Context(), lines) }, "`mcpdesk start --container` starts the container."
			}
			lines, err := read(int(count))
			if err != nil {
				return err
			}
			if len(lines) == 0 {
				run.remark("The log is empty. %s", start)
			}
			return run.result(struct {
				Lines []string `json:"lines"`
			}{lines}, true, func() {
				for _, line := range lines {
					run.line("%s", line)
				}
			})
		},
	}
	command.Flags().Uint16VarP(&count, "lines", "n", 200, "show the last `N` lines")
	command.Flags().BoolVar(&contained, containerFlag, false, "show the container's log instead")
	return command
}
