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
		stop:    widget.NewButtonWithIcon("Stop server", theme.MediaStopIcon(), func() { u.front().stop(nil) }),
		restart: widget.NewButtonWithIcon("Restart", theme.ViewRefreshIcon(), func() { u.front().restart() }),
	}
	h.stop.Hide()
	h.restart.Hide()
	logo := canvas.NewImageFromResource(appIcon)
	logo.SetMinSize(fyne.NewSquareSize(28))
	brand := container.NewHBox(container.NewCenter(logo), container.NewCenter(widget.NewRichText(strong(assets.AppName))))
	controls := middle(widget.NewButtonWithIcon("Log", theme.DocumentIcon(), func() { u.front().showLog() }), h.restart, h.stop, h.start)
	bar := columns{148, 0}.row(brand, container.NewBorder(nil, nil, h.icon, controls, h.state))
	h.content = onSurface(false, container.NewBorder(nil, widget.NewSeparator(), nil, nil, padded(gap/6, gap, bar)))
	return h
}

func (h *header) draw() {
	front, probe := h.ui.front(), "Probing "+h.ui.snapshot.Probe
	switch h.ui.snapshot.Probe {
	case tickets.ModeStdio:
		probe = "Probing a stdio child, as an editor would"
	case app.ProbeNone:
		probe = "Probing nothing: give the probe target a URL in Settings"
	}
	h.icon.SetResource(serverIcon(front.Status))
	setText(h.state, strong(front.state), caption(probe))
	h.stop.SetText("Stop " + front.noun)
	reveal(h.start, !front.Alive())
	reveal(h.stop, front.Alive())
	reveal(h.restart, front.Alive())
	h.content.Refresh()
}
