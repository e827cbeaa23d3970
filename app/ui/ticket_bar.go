//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/tickets"
)

// ticketBar shows the ticket server's state, with the controls that change it.
type ticketBar struct {
	*shell
	ticketServer *ticketServer
	content      fyne.CanvasObject
	isSlim       bool

	icon                 *widget.Icon
	state                *widget.RichText
	start, stop, restart *widget.Button
}

func newBareTicketBar(sh *shell, server *ticketServer) *ticketBar {
	return &ticketBar{
		shell:        sh,
		ticketServer: server,
		icon:         widget.NewIcon(stoppedIcon),
		state:        oneLine(),
		start:        widget.NewButtonWithIcon("Start server", theme.MediaPlayIcon(), server.native.start),
		stop:         widget.NewButtonWithIcon("Stop server", theme.MediaStopIcon(), func() { server.active().stop(nil) }),
		restart:      widget.NewButtonWithIcon("Restart", theme.ViewRefreshIcon(), func() { server.active().restart() }),
	}
}

// newTicketBar is for the ticket demo's page.
func newTicketBar(sh *shell, server *ticketServer) *ticketBar {
	b := newBareTicketBar(sh, server)
	showLog := widget.NewButtonWithIcon("Log", theme.DocumentIcon(), func() { server.active().showLog() })
	line := container.NewBorder(nil, nil, b.icon, middle(showLog, b.restart, b.stop, b.start), b.state)
	b.content = onSurface(true, padded(0, gap*2/3, line))
	return b
}

// newSlimTicketBar is for the grid's first row.
func newSlimTicketBar(sh *shell, server *ticketServer, registerAll func()) *ticketBar {
	b := newBareTicketBar(sh, server)
	b.isSlim = true
	register := widget.NewButton("Register with all IDEs", registerAll)
	line := container.NewBorder(nil, nil, padded(0, gap/2, b.icon), middle(b.stop, b.start, register), b.state)
	b.content = container.New(layout.NewCustomPaddedLayout(0, gap/3, 0, 0), line)
	return b
}

func (b *ticketBar) draw() {
	server := b.ticketServer.active()
	b.icon.SetResource(serverIcon(server.Status))
	if b.isSlim {
		setText(b.state, caption("The built-in ticket demo. "+server.summary+"."))
	} else {
		setText(b.state, strong(server.summary), caption(describeProbe(b.snapshot.Probe)))
	}
	b.stop.SetText("Stop " + server.noun)
	reveal(b.start, !server.Alive())
	reveal(b.stop, server.Alive())
	reveal(b.restart, server.Alive())
	b.content.Refresh()
}

func describeProbe(probe string) string {
	switch probe {
	case "":
		return "Looking for the server…"
	case tickets.ModeStdio:
		return "Probing a stdio child, as an editor would"
	case app.ProbeNone:
		return "Probing nothing: give the probe target a URL in Settings"
	default:
		return "Probing " + probe
	}
}
