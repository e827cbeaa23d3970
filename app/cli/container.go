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
	if start.Swap = c.agreesToSwap(ctx, err); start.Swap {
		status, err = c.container.Start(ctx, start)
	}
	if err = c.containerResult(status, err); err == nil {
		c.remark("`mcpdesk config %s --show` shows its admin password.", state.ContainerPasswordKey)
	}
	return err
}

// agreesToSwap asks, if err offers a swap. Whoever is not asked is still told.
func (c *lifecycleCommands) agreesToSwap(ctx context.Context, err error) bool {
	swap, offered := errors.AsType[*tickets.SwapError](err)
	if offered && c.yes {
		c.remark("%s Yes.", swap.Question())
	}
	return offered && c.agrees(ctx, swap.Question())
}

func (c *lifecycleCommands) containerResult(status container.Status, err error) error {
	if err != nil {
		return err
	}
	return c.result(struct {
		OK bool `json:"ok"`
		container.Status
	}{true, status}, true, func() { c.line("%s", containerLine(status)) })
}

func containerLine(status container.Status) string {
	switch {
	case status.Engine.Err() != nil:
		return "No container can run. " + status.Engine.Err().Error()
	case status.NameTaken:
		return status.Problem
	case status.Running:
		return fmt.Sprintf("The container %s is running in %s at %s/mcp (version %s).", status.Name, status.Engine.Name, status.URL, status.Version)
	case status.Alive():
		return fmt.Sprintf("The container %s is not answering well: %s. Try `mcpdesk restart --container`.", status.Name, strings.TrimSuffix(status.Problem, "."))
	case status.Exists:
		return strings.TrimSpace(fmt.Sprintf("The container %s is stopped. %s", status.Name, status.Problem))
	}
	return fmt.Sprintf("%s has no container %s.", status.Engine.Name, status.Name)
}
