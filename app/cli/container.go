package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mcpdesk/app"
	runner "mcpdesk/runtime"
)

func (run *invocation) startContainer(ctx context.Context, start app.ContainerStart) error {
	status, err := run.app.StartContainer(ctx, start)
	if start.Swap = run.agreesToSwap(ctx, err); start.Swap {
		status, err = run.app.StartContainer(ctx, start)
	}
	if err = run.containerResult(status, err); err == nil {
		run.remark("`mcpdesk config %s --show` shows its admin password.", app.ContainerPasswordKey)
	}
	return err
}

// agreesToSwap asks, if err offers a swap. Whoever is not asked is still told.
func (run *invocation) agreesToSwap(ctx context.Context, err error) bool {
	swap, offered := errors.AsType[*app.SwapError](err)
	if offered && run.yes {
		run.remark("%s Yes.", swap.Question())
	}
	return offered && run.agrees(ctx, swap.Question())
}

func (run *invocation) containerResult(status runner.ContainerStatus, err error) error {
	if err != nil {
		return err
	}
	return run.result(struct {
		OK bool `json:"ok"`
		runner.ContainerStatus
	}{true, status}, true, func() { run.line("%s", containerLine(status)) })
}

func containerLine(status runner.ContainerStatus) string {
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
