//go:build cgo

package ui

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/checklist"
	"mcpdesk/app/form"
	"mcpdesk/app/tickets"
	"mcpdesk/app/usage"
	"mcpdesk/runtime/ticketapi"
)

// operatorPage is one of the advanced pages, which share one server.
type operatorPage interface {
	page
	// read runs off the UI thread, and returns what draws its findings.
	read(context.Context, *tickets.Operator) (draw func())
}

// operator is the server that the advanced pages talk to. It lasts until the app quits, and is never saved.
type operator struct {
	ui       *ui
	access   tickets.Access
	writable string // the remote server that the user has agreed to write to
	captions []*widget.RichText
	request  int    // numbers the reads, so that a slow one cannot overwrite a later one
	source   string // what was last read from
}

// frame is pageFrame with the server, and the way to choose another, in place of a purpose.
func (o *operator) frame(title string, body fyne.CanvasObject, actions ...fyne.CanvasObject) fyne.CanvasObject {
	line := text(heading(title), caption("Connecting…"))
	o.captions = append(o.captions, line)
	return frameUnder(line, body, append([]fyne.CanvasObject{widget.NewButton("Server…", func() { o.choose(o.access, "") })}, actions...)...)
}

func (o *operator) drawCaption(line *widget.TextSegment) {
	for _, rich := range o.captions {
		setText(rich, rich.Segments[0].(*widget.TextSegment), new(*line))
	}
}

// choose asks for a server. If what is typed is no good, the form comes back with it and the reason.
func (o *operator) choose(access tickets.Access, problem string) {
	u := o.ui
	fields := newFormView(compactRow,
		formField{Field: form.Field{Name: "url", Hint: "The probe target"}, title: "URL"},
		formField{Field: form.Field{Name: "key", Secret: true}, title: "API key"},
		formField{Field: form.Field{Name: "user"}, title: "User"},
		formField{Field: form.Field{Name: "password", Secret: true}, title: "Password"})
	fields.showSaved(map[string]string{"url": access.URL, "key": access.Key, "user": access.User, "password": access.Password})
	u.closeReport()
	u.openDialog("Which server?", questionWidth, container.NewVBox(fields.content,
		text(caption("The app signs in to its own server by itself. Given both a key and a login, it uses the key. Nothing here is saved."),
			tinted(theme.ColorNameError, caption(problem)))),
		choice{label: "Cancel"}, choice{"Connect", func() {
			typed := fields.values()
			access = tickets.Access{URL: typed["url"], Credential: ticketapi.Credential{Key: typed["key"], User: typed["user"], Password: typed["password"]}}
			u.background(func() func() {
				if _, err := u.services.Tickets.Operators.Open(u.ctx, access, nil); usage.Is(err) {
					return func() { o.choose(access, sentence(err.Error())) }
				}
				return func() {
					o.access = access
					u.events.streams.stopAll()
					u.remote.demo.forget()
					o.reload()
				}
			})
		}})
	fields.focus(u.window.Canvas())
}

// follow reloads when the probe target changes, or its store is written to.
func (o *operator) follow(snapshot app.Snapshot) {
	source := fmt.Sprint(snapshot.Probe, snapshot.Server.PID, snapshot.Container.StoreID, snapshot.StoreWritten)
	if source != o.source && o.access == (tickets.Access{}) && !o.ui.services.Instance.InTray() {
		o.reload()
	}
	o.source = source
}

// reload reads the server again for the page in front, if that is an advanced one.
func (o *operator) reload() {
	u, access := o.ui, o.access
	front, isAdvanced := u.current.(operatorPage)
	if !isAdvanced {
		return
	}
	o.request++
	request := o.request
	u.background(func() func() {
		line, draw := o.read(access, front)
		return func() {
			if request == o.request {
				o.drawCaption(line)
				draw()
				front.content().Refresh()
			}
		}
	})
}

func (o *operator) read(access tickets.Access, front operatorPage) (line *widget.TextSegment, draw func()) {
	trouble := func(message string) *widget.TextSegment {
		return tinted(theme.ColorNameError, caption(sentence(message)))
	}
	server, err := o.ui.services.Tickets.Operators.Open(o.ui.ctx, access, nil)
	if err != nil {
		return trouble(err.Error()), func() {}
	}
	identity, err := server.Describe(o.ui.ctx)
	switch line = caption(sentence("On " + server.Name + ", as " + identity.Principal)); {
	case err != nil:
		line = trouble(err.Error())
	case identity.Problem != "":
		line = trouble("On " + server.Name + ": " + identity.Problem)
	case server.Warning != "":
		line = tinted(theme.ColorNameWarning, caption(line.Text+" "+server.Warning))
	}
	return line, front.read(o.ui.ctx, server)
}

// job is ui.job on the chosen server. Afterwards the page is read again.
func (o *operator) job(doing string, work func(context.Context, *tickets.Operator) (then func(), err error)) {
	u, access, writable := o.ui, o.access, o.writable
	u.job(doing, func(ctx context.Context) (func(), error) {
		agreed := false
		server, err := u.services.Tickets.Operators.Open(ctx, access, func(question string) bool {
			agreed = u.agrees(ctx, doing, question, "Go ahead")
			return agreed
		})
		if err != nil {
			return nil, err
		}
		if server.Name == writable {
			server.MayWrite = nil
		}
		then, err := work(ctx, server)
		return func() {
			if agreed {
				o.writable = server.Name
			}
			if o.reload(); err == nil && then != nil {
				then()
			}
		}, err
	})
}

// does is job for an action that ends in a sentence.
func (o *operator) does(doing string, work func(context.Context, *tickets.Operator) (summary string, ok bool, err error)) {
	o.job(doing, func(ctx context.Context, server *tickets.Operator) (func(), error) {
		summary, ok, err := work(ctx, server)
		return func() { o.ui.say(summary, ok) }, err
	})
}

// tries is job for a trial, whose steps it shows.
func (o *operator) tries(doing string, work func(context.Context, *tickets.Operator) (checklist.Report, error)) {
	o.job(doing, func(ctx context.Context, server *tickets.Operator) (func(), error) {
		trial, err := work(ctx, server)
		return func() {
			o.ui.say(trial.Summary, trial.OK)
			o.ui.showReport(doing, questionWidth, trialView(trial))
		}, err
	})
}

func verdict(summary string, ok bool) *widget.RichText {
	return text(tinted(map[bool]fyne.ThemeColorName{true: theme.ColorNameSuccess, false: theme.ColorNameError}[ok], strong(summary)))
}

func trialView(trial checklist.Report) fyne.CanvasObject {
	items := []fyne.CanvasObject{verdict(trial.Summary, trial.OK)}
	for _, step := range trial.Steps {
		items = append(items, finding(step.Status, text(strong(step.Name), caption(sentence(step.Detail)), plain(step.Next))))
	}
	return rows(items)
}

// showSecret stays open until it is answered, since the secret cannot be shown again.
func (u *ui) showSecret(title, what, secret string) {
	u.closeReport()
	u.openDialog(title, questionWidth, text(plain("Copy "+what+" now: it cannot be shown again."), code(secret)),
		choice{label: "Close"}, choice{"Copy", func() { u.copy(secret, what) }})
}
