//go:build cgo

package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

// run asks first if the tool may be destructive.
func (s *benchServer) run(request workbench.Request) {
	question := s.connection.NeedsConsent(request.Item)
	if question == "" {
		s.send(request)
		return
	}
	trustAndSend := func() {
		s.connection.Trust(request.Item)
		s.send(request)
	}
	s.dialogs.ask("Run this tool?", flat(question),
		choice{"Run, and don't ask again", trustAndSend},
		choice{"Run once", func() { s.send(request) }},
		choice{label: "No"})
}

func (s *benchServer) send(request workbench.Request) {
	s.runs.follow(request.Item)
	s.work.background(func() func() {
		run := s.connection.Run(s.life, request)
		return func() {
			if s.life.Err() != nil {
				return
			}
			s.status.say(fmt.Sprintf("The %s %s %s.", run.Kind, shortTitle(run.Name), outcomeOf(run)), run.OK())
			if run.WantsSignIn {
				s.signIns.offer(s.connection.View().Target, func() { s.start(func() { s.send(request) }) })
			}
		}
	})
}

// repeat makes a recorded call, and leaves its arguments in the form.
func (s *benchServer) repeat(call workbench.Repeat) {
	tools := s.connection.View().Tools
	place := slices.IndexFunc(tools, func(tool workbench.Item) bool { return tool.Name == call.Tool })
	if place < 0 {
		s.status.say(fmt.Sprintf("The server no longer has the tool %s.", shortTitle(call.Tool)), false)
		return
	}
	s.showItem(tools[place])
	s.browser.form.fill(call.Arguments)
	s.run(workbench.Request{Item: tools[place], Arguments: call.Arguments})
}

// subscribe reads the resource too, so that there is something to see before its first change.
func (s *benchServer) subscribe(uri string) {
	s.jobs.run("Subscribing", func(ctx context.Context) (func(), error) {
		if err := s.connection.Subscribe(ctx, uri); err != nil {
			return nil, err
		}
		return func() { s.send(readingOf(uri)) }, nil
	})
}

func readingOf(uri string) workbench.Request {
	return workbench.Request{Item: workbench.ResourceItem(client.Resource{URI: uri})}
}

func (s *benchServer) menuItems() []*fyne.MenuItem {
	view := s.connection.View()
	items := []*fyne.MenuItem{menuItem("Restart when the source changes…", s.askForSources)}
	if view.Watching != "" {
		items[0] = menuItem("Stop watching "+s.shortPath(view.Watching), func() { s.watchSources("", nil) })
	}
	for _, uri := range view.Subscriptions {
		items = append(items, menuItem("Unsubscribe from "+flat(uri), func() { s.connection.Unsubscribe(uri) }))
	}
	return items
}

func (s *benchServer) askForSources() {
	s.work.background(func() func() {
		guess := s.connection.View().SourceFolder()
		return func() { s.openSourcesForm(guess) }
	})
}

func (s *benchServer) openSourcesForm(guess string) {
	folder := newFilledField(s.shortPath(guess))
	help := text(caption("The server restarts whenever a source file in this folder changes, or its own program does. Nothing is built for you."))
	form := &formDialog{dialogs: s.dialogs, title: "Restart when the source changes", first: folder}
	form.body = container.NewVBox(labelled("Folder", folder), help)
	form.choices = []choice{{"Watch", func() {
		if typed := strings.TrimSpace(folder.Text); typed != "" {
			s.watchSources(typed, form)
		} else {
			form.open("Give the folder that has the server's source.")
		}
	}}}
	form.open("")
}

// watchSources opens the form again if the folder is refused. An empty folder ends the watch, which cannot fail.
func (s *benchServer) watchSources(folder string, form *formDialog) {
	s.jobs.run("Looking at the source", func(ctx context.Context) (func(), error) {
		err := s.connection.WatchSources(ctx, folder)
		if err != nil && ctx.Err() == nil {
			return func() { form.open(sentence(err.Error())) }, nil
		}
		return nil, err
	})
}

func (s *benchServer) historyItems() (items []*fyne.MenuItem) {
	for _, run := range s.connection.View().Runs {
		label := fmt.Sprintf("%s  %s %s  %s", clockTime(run.At).Text, shortTitle(run.Name), outcomeOf(run), firstRunes(string(run.Arguments), 70))
		items = append(items, menuItem(singleSpaced(strings.TrimSuffix(label, "{}")), func() { s.showRun(run) }))
	}
	if items == nil {
		return []*fyne.MenuItem{menuItem("Nothing has been run yet", nil)}
	}
	return items
}

// showRun also chooses the run's item, if that is listed.
func (s *benchServer) showRun(run workbench.Run) {
	s.showItem(run.Item)
	s.runs.pin(run)
}

func (s *benchServer) showItem(item workbench.Item) {
	noun := string(item.Kind)
	if item.Kind == workbench.KindTemplate {
		noun = string(workbench.KindResource)
	}
	if noun == string(workbench.KindResource) && len(s.connection.View().Resources) == 0 {
		noun = string(workbench.KindTool) // a tool's link needs no list of resources
	}
	s.openGroup[noun]()
	s.browser.reveal(item)
}
