package cli

import (
	"context"

	"github.com/spf13/cobra"
)

func (c *lifecycleCommands) logsCommand() *cobra.Command {
	var count uint16
	var inContainer bool
	command := &cobra.Command{
		Use: "logs", Short: "Show the end of the ticket server's log", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if inContainer {
				return c.showContainerLog(command.Context(), int(count))
			}
			return c.showNativeLog(int(count))
		},
	}
	command.Flags().Uint16VarP(&count, "lines", "n", 200, "show the last `N` lines")
	command.Flags().BoolVar(&inContainer, containerFlag, false, "show the container's log instead")
	return command
}

func (c *lifecycleCommands) showContainerLog(ctx context.Context, count int) error {
	lines, err := c.container.Log(ctx, count)
	if err != nil {
		return err
	}
	return c.logResult(lines, "`mcpdesk start --container` starts the container.")
}

func (c *lifecycleCommands) showNativeLog(count int) error {
	lines, err := c.native.Log(count)
	if err != nil {
		return err
	}
	return c.logResult(lines, "`mcpdesk start` starts the server.")
}

type logOutput struct {
	Lines []string `json:"lines"`
}

func (c *lifecycleCommands) logResult(lines []string, howToStart string) error {
	if len(lines) == 0 {
		c.remark("The log is empty. %s", howToStart)
	}
	return c.result(logOutput{Lines: lines}, true, func() {
		for _, line := range lines {
			c.line("%s", line)
		}
	})
}
