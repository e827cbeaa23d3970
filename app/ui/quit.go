//go:build cgo

package ui

// quitter ends the app, and first asks what is to become of a running server.
type quitter struct {
	dialogs      *dialogs
	ticketServer *ticketServer
	exit         func()
}

func (q *quitter) quit() {
	server := q.ticketServer.active()
	if !server.Alive() {
		q.exit()
		return
	}
	q.dialogs.ask("Leave the "+server.noun+" running?", "Editors that connect over HTTP need it. Those that use stdio do not.",
		choice{label: "Cancel"},
		choice{"Stop it and quit", func() { server.stop(q.exit) }},
		choice{"Leave it running", q.exit})
}
