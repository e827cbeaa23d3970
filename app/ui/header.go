//go:build cgo

package ui

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/assets"
	runner "mcpdesk/runtime"
)

// header shows the server's state over every page, with the controls that change it.
type header struct {
	ui      *ui
	content fyne.CanvasObject

	icon                 *widget.Icon
	state                *widget.RichText
	start, stop, restart *widget.Button
}

func newHeader(u *ui) *header {
	h := &header{
		ui: u, icon: widget.NewIcon(stoppedIcon), state: text(strong("Looking for the server…"), caption(" ")),
		start:   primaryButton("Start server", theme.MediaPlayIcon(), u.startServer),
		stop:    widget.NewButtonWithIcon("Stop server", theme.MediaStopIcon(), func() { u.stopServer(nil) }),
		restart: widget.NewButtonWithIcon("Restart", theme.ViewRefreshIcon(), u.restartServer),
	}
	h.stop.Hide()
	h.restart.Hide()
	logo := canvas.NewImageFromResource(appIcon)
	logo.SetMinSize(fyne.NewSquareSize(28))
	brand := container.NewHBox(container.NewCenter(logo), container.NewCenter(widget.NewRichText(strong(assets.AppName))))
	controls := middle(widget.NewButtonWithIcon("Log", theme.DocumentIcon(), u.showLog), h.restart, h.stop, h.start)
	bar := columns{148, 0}.row(brand, container.NewBorder(nil, nil, h.icon, controls, h.state))
	h.content = onSurface(false, container.NewBorder(nil, widget.NewSeparator(), nil, nil, padded(gap/6, gap, bar)))
	return h
}

func (h *header) draw() {
	snapshot := h.ui.snapshot
	probe := "Probing " + snapshot.Probe
	if snapshot.Probe == app.ModeStdio {
		probe = "Probing a stdio child, as an editor would"
	}
	h.icon.SetResource(serverIcon(snapshot.Server))
	setText(h.state, strong(serverState(snapshot.Server)), caption(probe))
	reveal(h.start, !snapshot.Server.Alive())
	reveal(h.stop, snapshot.Server.Alive())
	reveal(h.restart, snapshot.Server.Alive())
	h.content.Refresh()
}

func serverState(server runner.Status) string {
	switch server.State {
	case runner.Running:
		return fmt.Sprintf("Server running on port %d", server.Port)
	case runner.Unhealthy:
		return "Server not answering"
	case runner.Crashed:
		return "Server crashed"
	default:
		return "Server stopped"
	}
}

func serverIcon(server runner.Status) fyne.Resource {
	switch {
	case server.Running:
		return runningIcon
	case server.Problem != "":
		return attentionIcon
	}
	return stoppedIcon
}

func (u *ui) startServer()   { u.launch("Starting the server", u.desk.Start, 0) }
func (u *ui) restartServer() { u.launch("Restarting the server", u.desk.Restart, 0) }

func (u *ui) launch(doing string, how func(context.Context, int) (runner.Status, error), port int) {
	u.job(doing, func(ctx context.Context) (func(), error) {
		status, err := how(ctx, port)
		if taken, ok := errors.AsType[*runner.PortTakenError](err); ok && taken.Free != 0 {
			return func() {
				problem := fmt.Sprintf("Port %d is in use by another program", taken.Port)
				u.say(problem, false)
				u.choose(problem, fmt.Sprintf("Port %d is free. Editors that connect over HTTP must be registered again after a move.", taken.Free),
					choice{label: "Cancel"}, choice{fmt.Sprintf("Use port %d", taken.Free), func() { u.launch(doing, how, taken.Free) }})
			}, nil
		}
		if err != nil {
			return nil, err
		}
		return func() { u.announce("The server is running at "+status.URL, true) }, nil
	})
}

// stopServer calls then, if it is not nil, once the server has stopped.
func (u *ui) stopServer(then func()) {
	if then == nil {
		then = func() { u.announce("The server has stopped.", true) }
	}
	u.job("Stopping the server", func(ctx context.Context) (func(), error) {
		if _, err := u.desk.Stop(ctx); err != nil {
			return nil, err
		}
		return then, nil
	})
}

func (u *ui) showLog() {
	u.job("Reading the log", func(context.Context) (func(), error) {
		lines, err := u.desk.Log(100)
		if err != nil {
			return nil, err
		}
		return func() {
			if len(lines) == 0 {
				u.showReport("Server log", questionWidth, text(plain("The log is empty. Start the server, and its lines appear here.")))
				return
			}
			newestFirst := make([]*widget.TextSegment, len(lines))
			for i, line := range lines {
				newestFirst[len(lines)-1-i] = code(line)
			}
			u.showReport("Server log, newest first", reportWidth, text(newestFirst...), choice{"Copy", func() { u.copy(strings.Join(lines, "\n"), "the log") }})
		}, nil
	})
}
