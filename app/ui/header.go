//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/tickets"
	"mcpdesk/assets"
)

// header shows the server's state over every page, with the controls that change it.
type header struct {
	*shell
	ticketServer *ticketServer
	content      fyne.CanvasObject

	icon                 *widget.Icon
	state                *widget.RichText
	start, stop, restart *widget.Button
}

func newHeader(sh *shell, server *ticketServer) *header {
	h := &header{
		shell:        sh,
		ticketServer: server,
		icon:         widget.NewIcon(stoppedIcon),
		state:        text(strong("Looking for the server…"), caption(" ")),
		start:        primaryButton("Start server", theme.MediaPlayIcon(), server.native.start),
		stop:         widget.NewButtonWithIcon("Stop server", theme.MediaStopIcon(), func() { server.active().stop(nil) }),
		restart:      widget.NewButtonWithIcon("Restart", theme.ViewRefreshIcon(), func() { server.active().restart() }),
	}
	h.stop.Hide()
	h.restart.Hide()
	showLog := widget.NewButtonWithIcon("Log", theme.DocumentIcon(), func() { server.active().showLog() })
	controls := middle(showLog, h.restart, h.stop, h.start)
	bar := columns{148, 0}.row(brand(), container.NewBorder(nil, nil, h.icon, controls, h.state))
	h.content = onSurface(false, container.NewBorder(nil, widget.NewSeparator(), nil, nil, padded(gap/6, gap, bar)))
	return h
}

func brand() fyne.CanvasObject {
	logo := canvas.NewImageFromResource(appIcon)
	logo.SetMinSize(fyne.NewSquareSize(28))
	name := widget.NewRichText(strong(assets.AppName))
	return container.NewHBox(container.NewCenter(logo), container.NewCenter(name))
}

func (h *header) draw() {
	server := h.ticketServer.active()
	h.icon.SetResource(serverIcon(server.Status))
	setText(h.state, strong(server.summary), caption(describeProbe(h.snapshot.Probe)))
	h.stop.SetText("Stop " + server.noun)
	reveal(h.start, !server.Alive())
	reveal(h.stop, server.Alive())
	reveal(h.restart, server.Alive())
	h.content.Refresh()
}

func describeProbe(probe string) string {
	switch probe {
	case tickets.ModeStdio:
		return "Probing a stdio child, as an editor would"
	case app.ProbeNone:
		return "Probing nothing: give the probe target a URL in Settings"
	default:
		return "Probing " + probe
	}
}
