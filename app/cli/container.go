package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/runtime/container"
)

func (c *lifecycleCommands) startContainer(ctx context.Context, start tickets.ContainerStart) error {
	status, err := c.container.Start(ctx, start)
	if c.confirmSwap(ctx, err) {
		start.Swap = true
		status, err = c.container.Start(ctx, start)
	}
	if err := c.containerResult(status, err); err != nil {
		return err
	}
	c.remark("`mcpdesk config %s --show` shows its admin password.", state.ContainerPasswordKey)
	return nil
}

// confirmSwap asks, if err offers a swap. With --yes it still prints the question.
func (c *lifecycleCommands) confirmSwap(ctx context.Context, err error) bool {
	swap, offered := errors.AsType[*tickets.SwapError](err)
	if !offered {
		return false
	}
	if c.yes {
		c.remark("%s Yes.", swap.Question())
	}
	return c.confirm(ctx, swap.Question())
}

type containerOutput struct {
	OK bool `json:"ok"`
	container.Status
}

func (c *lifecycleCommands) containerResult(status container.Status, err error) error {
	if err != nil {
		return err
	}
	return c.result(containerOutput{OK: true, Status: status}, true, func() { c.line("%s", containerLine(status)) })
}

func containerLine(status container.Status) string {
	switch {
	case status.Engine.Err() != nil:
		return "No container can run. " + status.Engine.Err().Error()
	case status.NameTaken:
		return status.Problem
	case status.Running:
		return fmt.Sprintf("The container %s is running in %s at %s/mcp (version %s).",
			status.Name, status.Engine.Name, status.URL, status.Version)
	case status.Alive():
		return fmt.Sprintf("The container %s is not answering well: %s. Try `mcpdesk restart --container`.",
			status.Name, strings.TrimSuffix(status.Problem, "."))
	case status.Exists:
		return strings.TrimSpace(fmt.Sprintf("The container %s is stopped. %s", status.Name, status.Problem))
	}
	return fmt.Sprintf("%s has no container %s.", status.Engine.Name, status.Name)
}
