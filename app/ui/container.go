//go:build cgo

package ui

import (
	"cmp"
	"context"
	"fmt"

	"mcpdesk/app/tickets"
	"mcpdesk/runtime/container"
)

// containerControl starts and stops the ticket server in its container.
type containerControl struct {
	*shell
	container tickets.Container
}

// describeContainer gives the container's state in a few words, and then whatever else there is to say.
func describeContainer(status container.Status) (summary, detail string) {
	engine := status.Engine
	switch {
	case engine.State == "":
		return "Looking for an engine…", ""
	case engine.Err() != nil:
		return describeEngineFault(engine.State), engine.Err().Error()
	case status.NameTaken:
		return "Container name taken", status.Problem
	case status.Running:
		return fmt.Sprintf("Container running on port %d", status.Port), "In " + engine.Name + ", with tickets of its own."
	case status.Alive():
		return "Container not answering", sentence(status.Problem)
	case status.Exists:
		return "Container stopped", cmp.Or(status.Problem, "In "+engine.Name+". Its tickets are kept.")
	}
	return "No container yet", engine.Name + " is ready. Start builds the image and runs it."
}

func describeEngineFault(fault container.EngineState) string {
	switch fault {
	case container.EngineNotInstalled:
		return "No engine installed"
	case container.EngineNotRunning:
		return "Engine not running"
	case container.EngineNoPermission:
		return "No permission for the engine"
	default:
		return "Engine not usable"
	}
}

// choices is all that can be done with the container now, the main thing first.
func (c *containerControl) choices() []choice {
	choices := []choice{{"Start container", c.start}}
	if c.snapshot.Container.Alive() {
		choices = []choice{{"Stop container", func() { c.stop(nil) }}, {"Restart container", c.restart}}
	}
	if c.snapshot.Container.Exists {
		choices = append(choices,
			choice{"Container log", c.showLog},
			choice{"Show admin password", c.showLogin},
			choice{"Remove container", c.remove})
	}
	return choices
}

func (c *containerControl) start() { c.launch(tickets.ContainerStart{}) }

func (c *containerControl) restart() { c.launch(tickets.ContainerStart{Restart: true}) }

func (c *containerControl) launch(start tickets.ContainerStart) {
	const doing = "Starting the container"
	start.Progress = c.jobs.progressOf(doing)
	swap := func() {
		start.Swap = true
		c.launch(start)
	}
	moveTo := func(freePort int) {
		start.Port = freePort
		start.Swap = false
		c.launch(start)
	}
	c.jobs.run(doing, func(ctx context.Context) (func(), error) {
		status, err := c.container.Start(ctx, start)
		if offer := portOffer(c.shell, err, swap, moveTo); offer != nil {
			return offer, nil
		}
		if err != nil {
			return nil, err
		}
		return func() { c.status.announce("The container is running at "+status.URL, true) }, nil
	})
}

// stop calls then once the container has stopped. If then is nil, it announces that instead.
func (c *containerControl) stop(then func()) {
	if then == nil {
		then = func() { c.status.announce("The container has stopped.", true) }
	}
	c.jobs.run("Stopping the container", func(ctx context.Context) (func(), error) {
		if _, err := c.container.Stop(ctx); err != nil {
			return nil, err
		}
		return then, nil
	})
}

func (c *containerControl) remove() {
	c.jobs.run("Removing the container", func(ctx context.Context) (func(), error) {
		if _, err := c.container.Remove(ctx); err != nil {
			return nil, err
		}
		return func() { c.status.announce("The container is removed. Its tickets stay in its volume.", true) }, nil
	})
}

func (c *containerControl) showLog() {
	showServerLog(c.shell, "Container log", func(ctx context.Context) ([]string, error) { return c.container.Log(ctx, logLines) })
}

func (c *containerControl) showLogin() {
	user, password := tickets.ContainerLogin(c.snapshot.Container)
	body := text(caption("User"), plain(user), caption("Password"), code(cmp.Or(password, "It was made without one.")))
	copyPassword := choice{"Copy password", func() { c.clipboard.copy(password, "the password") }}
	c.dialogs.showReport("The container's admin", questionWidth, body, copyPassword)
}
