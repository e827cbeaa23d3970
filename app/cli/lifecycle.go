package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	runner "mcpdesk/runtime"
)

func (run *invocation) startCommand() *cobra.Command {
	return run.launchCommand("start", "Start the ticket server in the background", (*app.App).Start)
}

func (run *invocation) restartCommand() *cobra.Command {
	return run.launchCommand("restart", "Stop the background server and start it again", (*app.App).Restart)
}

func (run *invocation) launchCommand(name, short string, launch func(*app.App, context.Context, int) (runner.Status, error)) *cobra.Command {
	var port int
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("port") && (port < 1 || port > 65535) {
				return app.Usagef("--port must be from 1 to 65535, not %d", port)
			}
			return run.serverResult(launch(run.app, command.Context(), port))
		},
	}
	command.Flags().IntVar(&port, "port", 0, "listen on port `N`, now and from now on (at first 8787)")
	return command
}

func (run *invocation) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "Stop the background server", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return run.serverResult(run.app.Stop(command.Context()))
		},
	}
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
		return fmt.Sprintf("The server at %s is not answering well: %s. Try `mcpdesk restart`.", status.URL, status.Problem)
	case runner.Crashed:
		return "The server is stopped: it crashed. `mcpdesk logs` may say why."
	default:
		return "The server is stopped."
	}
}

func (run *invocation) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show the server and each editor", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			snapshot := run.app.Status(command.Context())
			if snapshot.Problem != "" {
				run.remark("mcpdesk: %s", snapshot.Problem)
			}
			return run.result(snapshot, snapshot.Problem == "", func() { run.printStatus(snapshot) })
		},
	}
}

func (run *invocation) printStatus(snapshot app.Snapshot) {
	run.line("%s\n", serverLine(snapshot.Server))
	yesNo := map[bool]string{true: "yes", false: "no"}
	rows := [][]string{{"EDITOR", "INSTALLED", "REGISTERED", "MODE", "LEVEL", "LAST SEEN"}}
	for _, editor := range snapshot.Editors {
		rows = append(rows, []string{editor.Name, yesNo[editor.Installed], yesNo[editor.Registered], cmp.Or(editor.Mode, "-"), cmp.Or(editor.Level, "-"), cmp.Or(editor.Activity(), "-")})
	}
	run.table(rows)
	for _, editor := range snapshot.Editors {
		if editor.Problem != "" {
			run.line("\n%s: %s", editor.Name, editor.Problem)
		}
	}
}

func (run *invocation) logsCommand() *cobra.Command {
	var count uint16
	command := &cobra.Command{
		Use: "logs", Short: "Show the end of the background server's log", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			lines, err := run.app.Log(int(count))
			if err != nil {
				return err
			}
			if len(lines) == 0 {
				run.remark("The log is empty. `mcpdesk start` starts the server.")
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
	return command
}
