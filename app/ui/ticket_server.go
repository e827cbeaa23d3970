//go:build cgo

package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/ticketapi"
)

// ticketServer is the two ways in which the app runs the ticket server.
type ticketServer struct {
	*shell
	native    *nativeControl
	container *containerControl
}

// activeServer is the server that the window and the tray speak of.
type activeServer struct {
	ticketapi.Status
	noun    string
	summary string
	// stop calls then once the server has stopped. If then is nil, it announces that instead.
	stop    func(then func())
	restart func()
	showLog func()
}

// active is the native server, unless only the container runs.
func (s *ticketServer) active() activeServer {
	if s.snapshot.Container.Alive() && !s.snapshot.Server.Alive() {
		summary, _ := describeContainer(s.snapshot.Container)
		return activeServer{
			Status:  s.snapshot.Container.Status,
			noun:    "container",
			summary: summary,
			stop:    s.container.stop,
			restart: s.container.restart,
			showLog: s.container.showLog,
		}
	}
	return activeServer{
		Status:  s.snapshot.Server,
		noun:    "server",
		summary: describeNative(s.snapshot.Server),
		stop:    s.native.stop,
		restart: s.native.restart,
		showLog: s.native.showLog,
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

// portOffer returns the dialog that gets round a taken port, or nil if err is about something else.
func portOffer(sh *shell, err error, swap func(), moveTo func(port int)) func() {
	if conflict, ok := errors.AsType[*tickets.SwapError](err); ok {
		return func() {
			sh.status.say(fmt.Sprintf("Port %d has room for one server", conflict.Port), false)
			sh.dialogs.ask("Swap the servers?", conflict.Question(), choice{label: "Cancel"}, choice{"Swap", swap})
		}
	}
	if taken, ok := errors.AsType[*loopback.PortTakenError](err); ok && taken.Free != 0 {
		problem := fmt.Sprintf("Port %d is in use by another program", taken.Port)
		advice := fmt.Sprintf("Port %d is free. Editors that connect over HTTP must be registered again after a move.",
			taken.Free)
		move := choice{fmt.Sprintf("Use port %d", taken.Free), func() { moveTo(taken.Free) }}
		return func() {
			sh.status.say(problem, false)
			sh.dialogs.ask(problem, advice, choice{label: "Cancel"}, move)
		}
	}
	return nil
}

const logLines = 100

// showServerLog reads a log as a job, and shows it.
func showServerLog(sh *shell, title string, read func(context.Context) ([]string, error)) {
	sh.jobs.run("Reading the log", func(ctx context.Context) (func(), error) {
		lines, err := read(ctx)
		if err != nil {
			return nil, err
		}
		return func() { showLogLines(sh, title, lines) }, nil
	})
}

func showLogLines(sh *shell, title string, lines []string) {
	if len(lines) == 0 {
		sh.dialogs.showReport(title, questionWidth, text(plain("The log is empty. Start the server, and its lines appear here.")))
		return
	}
	var newestFirst []*widget.TextSegment
	for _, line := range slices.Backward(lines) {
		newestFirst = append(newestFirst, code(line))
	}
	copyLog := sh.clipboard.choice(strings.Join(lines, "\n"), "the log")
	sh.dialogs.showReport(title+", newest first", reportWidth, text(newestFirst...), copyLog)
}
