//go:build cgo

package ui

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/wait"
	"mcpdesk/runtime/wire"
)

// redrawPause keeps a flood of output from becoming a flood of drawing.
const redrawPause = 100 * time.Millisecond

// benchServer is all that the Workbench shows of one connection. The next connection gets a new one.
type benchServer struct {
	*shell
	connection *workbench.Connection
	signIns    *signInRunner
	life       context.Context //nolint:containedctx // ends with the connection
	end        context.CancelFunc

	content      fyne.CanvasObject
	tabs         *tabStrip
	openGroup    map[string]func() // by the group's noun
	openSuites   func()
	changesPlace int
	browser      *itemBrowser
	runs         *runPanel
	output       *streamTabs
	outputCard   fyne.CanvasObject
	changes      *changesPanel
}

func newBenchServer(sh *shell, connection *workbench.Connection, suites *suitesView, signIns *signInRunner) *benchServer {
	s := &benchServer{shell: sh, connection: connection, signIns: signIns, tabs: newTabStrip(), openGroup: map[string]func(){}}
	s.life, s.end = context.WithCancel(sh.work.ctx)
	s.runs = newRunPanel(sh, s.run, func(run workbench.Run) { suites.askToSave(run, connection.View()) })
	s.browser = newItemBrowser(sh, newItemForm(sh, connection, s.run, s.subscribe), s.runs)
	s.output = newStreamTabs(sh, newTabStrip())
	s.outputCard = listCard(s.output.tabs.contentWith(copyButton(s.output.copyOpenStream)))
	s.output.tabs.onOpen = func() { s.output.draw(connection.View().Output) }
	s.changes = newChangesPanel()

	parts := map[fyne.CanvasObject]itemGroup{}
	for _, group := range itemGroups {
		part := container.NewStack(s.browser.content) // the tabs share one browser
		parts[part] = group
		s.openGroup[group.noun] = s.tabs.add(capitalised(group.noun)+"s", part)
	}
	s.tabs.add("Output", s.outputCard)
	s.changesPlace = len(s.tabs.bar.Objects)
	s.tabs.add("Changes", s.changes.content)
	s.tabs.add("Report", newReviewPanel(sh, connection).content)
	s.openSuites = s.tabs.add("Suites", suites.content)
	s.tabs.onOpen = func() {
		if group, isBrowser := parts[s.tabs.stage.Objects[0]]; isBrowser {
			s.browser.showGroup(group)
		}
		s.draw(connection.View())
	}
	s.content = s.tabs.contentWith(menuButton("Earlier runs", sh.window, s.historyItems))
	return s
}

// follow calls redraw after each change, and closes the connection when its life ends.
func (s *benchServer) follow(redraw func()) {
	s.work.spawn(func() {
		defer s.connection.Close()
		drawn := make(chan struct{}, 1)
		for s.receive(s.connection.Changed) {
			s.work.onUI(func() {
				redraw()
				drawn <- struct{}{}
			})
			s.receive(drawn) // so that drawings never queue up
			wait.Sleep(s.life, redrawPause)
		}
	})
}

// receive reports whether the connection is still alive.
func (s *benchServer) receive(signal <-chan struct{}) bool {
	select {
	case <-signal:
	case <-s.life.Done():
	}
	return s.life.Err() == nil
}

func (s *benchServer) draw(view workbench.View) {
	s.browser.draw(view)
	s.changes.draw(view)
	s.tabs.retitle(s.changesPlace, s.changes.title)
	if s.tabs.isOpen(s.outputCard) {
		s.output.draw(view.Output)
	}
}

func (s *benchServer) restart() { s.start(func() {}) }

// start calls then if the server starts. It is no job, so that a restart can take the place of a start that hangs.
func (s *benchServer) start(then func()) {
	s.work.background(func() func() {
		err := s.connection.Restart(s.life)
		return func() {
			if s.life.Err() != nil || errors.Is(err, context.Canceled) {
				return
			}
			view := s.connection.View()
			s.draw(view)
			if err == nil {
				s.status.say(describeStart(view), true)
				then()
				return
			}
			problem, _, _ := strings.Cut(err.Error(), wire.StderrHeading)
			s.status.say(flat(problem), false)
			if wire.WantsSignIn(err) {
				s.signIns.offer(view.Target, func() { s.start(then) })
			}
		}
	})
}

func describeStart(view workbench.View) string {
	started := "Restarted."
	if view.Starts == 1 {
		started = "Connected to " + shortTitle(view.Label) + "."
	}
	listed := fmt.Sprintf("It has %s.", diagnose.Counted(len(view.Tools), "tool"))
	if count := len(view.ToolChanges); count > 0 {
		listed = fmt.Sprintf("%s changed: see Changes.", diagnose.Counted(count, "tool"))
	}
	return plaintext.Sentences(started, listed, view.Remark)
}
