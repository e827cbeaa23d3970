//go:build cgo

package ui

import (
	"cmp"
	"context"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/tickets"
	servercontainer "mcpdesk/runtime/container"
)

// containerState is the container's state in a few words, and then whatever else there is to say.
func containerState(status servercontainer.Status) (state, detail string) {
	engine := status.Engine
	switch {
	case engine.State == "":
		return "Looking for an engine…", ""
	case engine.Err() != nil:
		return cmp.Or(map[servercontainer.EngineState]string{
			servercontainer.EngineNotInstalled: "No engine installed", servercontainer.EngineNotRunning: "Engine not running", servercontainer.EngineNoPermission: "No permission for the engine",
		}[engine.State], "Engine not usable"), engine.Err().Error()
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

// containerChoices is all that can be done with the container now, the main thing first.
func (u *ui) containerChoices() []choice {
	status := u.snapshot.Container
	choices := []choice{{"Start container", func() { u.startContainer(tickets.ContainerStart{}) }}}
	if status.Alive() {
		choices = []choice{{"Stop container", func() { u.stopContainer(nil) }}, {"Restart container", u.restartContainer}}
	}
	if status.Exists {
		choices = append(choices, choice{"Container log", u.showContainerLog}, choice{"Show admin password", u.showContainerLogin}, choice{"Remove container", u.removeContainer})
	}
	return choices
}

// containerRow is the container's line on the Setup page.
type containerRow struct {
	ui      *ui
	content fyne.CanvasObject

	state      *widget.RichText
	main, more *widget.Button
}

func newContainerRow(u *ui) *containerRow {
	r := &containerRow{ui: u, state: text()}
	r.main = widget.NewButton("", func() { u.containerChoices()[0].act() })
	r.more = widget.NewButtonWithIcon("More", theme.MenuDropDownIcon(), func() {
		items := menuItems(u.containerChoices()[1:])
		widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), u.window.Canvas(), fyne.NewPos(0, r.more.Size().Height), r.more)
	})
	r.more.IconPlacement = widget.ButtonIconTrailingText
	r.content = container.NewBorder(nil, nil, nil, middle(r.main, r.more), r.state)
	r.draw()
	return r
}

func (r *containerRow) draw() {
	state, detail := containerState(r.ui.snapshot.Container)
	setText(r.state, plain(state), caption(r.ui.services.Home.ShortPath(detail)))
	choices := r.ui.containerChoices()
	r.main.SetText(choices[0].label)
	reveal(r.more, len(choices) > 1)
}

func (u *ui) restartContainer() { u.startContainer(tickets.ContainerStart{Restart: true}) }

func (u *ui) startContainer(start tickets.ContainerStart) {
	const doing = "Starting the container"
	start.Progress = u.progressOf(doing)
	u.job(doing, func(ctx context.Context) (func(), error) {
		status, err := u.services.Tickets.Container.Start(ctx, start)
		if offer := u.offerFor(err, func(port int, swap bool) {
			start.Port, start.Swap = cmp.Or(port, start.Port), swap
			u.startContainer(start)
		}); offer != nil {
			return offer, nil
		}
		if err != nil {
			return nil, err
		}
		return func() { u.announce("The container is running at "+status.URL, true) }, nil
	})
}

func (u *ui) stopContainer(then func()) {
	u.end("Stopping the container", "The container has stopped.", then, func(ctx context.Context) error {
		_, err := u.services.Tickets.Container.Stop(ctx)
		return err
	})
}

func (u *ui) removeContainer() {
	u.end("Removing the container", "The container is removed. Its tickets stay in its volume.", nil, func(ctx context.Context) error {
		_, err := u.services.Tickets.Container.Remove(ctx)
		return err
	})
}

func (u *ui) showContainerLog() { u.showLog("Container", u.services.Tickets.Container.Log) }

func (u *ui) showContainerLogin() {
	user, password := tickets.ContainerLogin(u.snapshot.Container)
	u.showReport("The container's admin", questionWidth, text(caption("User"), plain(user), caption("Password"), code(cmp.Or(password, "It was made without one."))),
		choice{"Copy password", func() { u.copy(password, "the password") }})
}
