//go:build cgo

package ui

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/ticketapi"
)

// frontServer is the server that the header and the tray speak of: the native one, unless only the container runs.
type frontServer struct {
	ticketapi.Status
	noun, state      string
	stop             func(then func())
	restart, showLog func()
}

func (u *ui) front() frontServer {
	if u.snapshot.Server.Alive() || !u.snapshot.Container.Alive() {
		return frontServer{u.snapshot.Server, "server", serverState(u.snapshot.Server), u.stopServer, u.restartServer, u.showServerLog}
	}
	state, _ := containerState(u.snapshot.Container)
	return frontServer{u.snapshot.Container.Status, "container", state, u.stopContainer, u.restartContainer, u.showContainerLog}
}

func serverState(server ticketapi.Status) string {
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

func serverIcon(server ticketapi.Status) fyne.Resource {
	switch {
	case server.Running:
		return runningIcon
	case server.Problem != "":
		return attentionIcon
	}
	return stoppedIcon
}

func (u *ui) startServer()   { u.launch("Starting the server", u.services.Tickets.Native.Start, 0) }
func (u *ui) restartServer() { u.launch("Restarting the server", u.services.Tickets.Native.Restart, 0) }

func (u *ui) launch(doing string, how func(context.Context, int) (ticketapi.Status, error), port int) {
	u.job(doing, func(ctx context.Context) (func(), error) {
		status, err := how(ctx, port)
		if offer := u.offerFor(err, func(free int, swap bool) {
			if swap {
				u.launch(doing, u.services.Tickets.Container.SwapForNative, port)
			} else {
				u.launch(doing, how, free)
			}
		}); offer != nil {
			return offer, nil
		}
		if err != nil {
			return nil, err
		}
		return func() { u.announce("The server is running at "+status.URL, true) }, nil
	})
}

// offerFor returns the dialog that gets round a taken port, or nil if err is about something else.
func (u *ui) offerFor(err error, retry func(port int, swap bool)) func() {
	if swap, ok := errors.AsType[*tickets.SwapError](err); ok {
		return func() {
			u.say(fmt.Sprintf("Port %d has room for one server", swap.Port), false)
			u.choose("Swap the servers?", swap.Question(), choice{label: "Cancel"}, choice{"Swap", func() { retry(0, true) }})
		}
	}
	if taken, ok := errors.AsType[*loopback.PortTakenError](err); ok && taken.Free != 0 {
		return func() {
			problem := fmt.Sprintf("Port %d is in use by another program", taken.Port)
			u.say(problem, false)
			u.choose(problem, fmt.Sprintf("Port %d is free. Editors that connect over HTTP must be registered again after a move.", taken.Free),
				choice{label: "Cancel"}, choice{fmt.Sprintf("Use port %d", taken.Free), func() { retry(taken.Free, false) }})
		}
	}
	return nil
}

func (u *ui) stopServer(then func()) {
	u.end("Stopping the server", "The server has stopped.", then, func(ctx context.Context) error {
		_, err := u.services.Tickets.Native.Stop(ctx)
		return err
	})
}

// end stops something. Afterwards it calls then or, if that is nil, announces what is done.
func (u *ui) end(doing, done string, then func(), stop func(context.Context) error) {
	if then == nil {
		then = func() { u.announce(done, true) }
	}
	u.job(doing, func(ctx context.Context) (func(), error) {
		if err := stop(ctx); err != nil {
			return nil, err
		}
		return then, nil
	})
}

func (u *ui) showServerLog() {
	u.showLog("Server", func(_ context.Context, lines int) ([]string, error) { return u.services.Tickets.Native.Log(lines) })
}

func (u *ui) showLog(whose string, read func(context.Context, int) ([]string, error)) {
	u.job("Reading the log", func(ctx context.Context) (func(), error) {
		lines, err := read(ctx, 100)
		if err != nil {
			return nil, err
		}
		return func() {
			if len(lines) == 0 {
				u.showReport(whose+" log", questionWidth, text(plain("The log is empty. Start the server, and its lines appear here.")))
				return
			}
			newestFirst := make([]*widget.TextSegment, len(lines))
			for i, line := range lines {
				newestFirst[len(lines)-1-i] = code(line)
			}
			u.showReport(whose+" log, newest first", reportWidth, text(newestFirst...), choice{"Copy", func() { u.copy(strings.Join(lines, "\n"), "the log") }})
		}, nil
	})
}
