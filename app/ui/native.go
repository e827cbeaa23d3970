//go:build cgo

package ui

import (
	"context"
	"fmt"

	"mcpdesk/app/tickets"
	"mcpdesk/runtime/ticketapi"
)

// configuredPort asks for the port that the settings name.
const configuredPort = 0

// nativeControl starts and stops the ticket server as a process of this machine.
type nativeControl struct {
	*shell
	native    tickets.Native
	container tickets.Container // which may have to give up the port
}

func describeNative(server ticketapi.Status) string {
	switch server.State {
	case ticketapi.Running:
		return fmt.Sprintf("Server running on port %d", server.Port)
	case ticketapi.Unhealthy:
		return "Server not answering"
	case ticketapi.Crashed:
		return "Server crashed"
	default:
		return "Server stopped"
	}
}

func (c *nativeControl) start() { c.launch("Starting the server", c.native.Start, configuredPort) }

func (c *nativeControl) restart() {
	c.launch("Restarting the server", c.native.Restart, configuredPort)
}

func (c *nativeControl) launch(doing string, start func(context.Context, int) (ticketapi.Status, error), port int) {
	swap := func() { c.launch(doing, c.container.SwapForNative, port) }
	moveTo := func(freePort int) { c.launch(doing, start, freePort) }
	c.jobs.run(doing, func(ctx context.Context) (func(), error) {
		status, err := start(ctx, port)
		if offer := portOffer(c.shell, err, swap, moveTo); offer != nil {
			return offer, nil
		}
		if err != nil {
			return nil, err
		}
		return func() { c.status.announce("The server is running at "+status.URL, true) }, nil
	})
}

// stop calls then once the server has stopped. If then is nil, it announces that instead.
func (c *nativeControl) stop(then func()) {
	if then == nil {
		then = func() { c.status.announce("The server has stopped.", true) }
	}
	c.jobs.run("Stopping the server", func(ctx context.Context) (func(), error) {
		if _, err := c.native.Stop(ctx); err != nil {
			return nil, err
		}
		return then, nil
	})
}

func (c *nativeControl) showLog() {
	showServerLog(c.shell, "Server log", func(context.Context) ([]string, error) { return c.native.Log(logLines) })
}
