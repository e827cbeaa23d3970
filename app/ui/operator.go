//go:build cgo

package ui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/checklist"
	"mcpdesk/app/tickets"
	"mcpdesk/app/usage"
	"mcpdesk/runtime/ticketapi"
)

// advancedPage is one of the pages that share the operator's server.
type advancedPage interface {
	page
	// read runs off the UI thread, and returns what draws its findings.
	read(context.Context, *tickets.Operator) (draw func())
}

// operator is the server that the advanced pages talk to. It lasts until the app quits, and is never saved.
type operator struct {
	*shell
	operators tickets.Operators
	// onSwitch drops what the pages hold of the last server.
	onSwitch func()

	access   tickets.Access
	writable string // the remote server that the user has agreed to write to
	titles   []pageTitle
	request  int    // numbers the reads, so that a slow one cannot overwrite a later one
	source   string // what was last read from
}

// pageTitle is an advanced page's name, over a caption that names the server.
type pageTitle struct {
	name string
	view *widget.RichText
}

// frame is pageFrame with the server, and the way to choose another, in place of a purpose.
func (o *operator) frame(name string, body fyne.CanvasObject, actions ...fyne.CanvasObject) fyne.CanvasObject {
	title := pageTitle{name: name, view: text(heading(name), caption("Connecting…"))}
	o.titles = append(o.titles, title)
	chooseServer := widget.NewButton("Server…", func() { o.askForServer(o.access, "") })
	return frameUnder(title.view, body, slices.Concat([]fyne.CanvasObject{chooseServer}, actions)...)
}

func (o *operator) drawCaption(line *widget.TextSegment) {
	for _, title := range o.titles {
		ownCopy := *line
		setText(title.view, heading(title.name), &ownCopy)
	}
}

// askForServer opens the form with access in it. problem says why that was refused.
func (o *operator) askForServer(access tickets.Access, problem string) {
	fields := newFormView(compactRow,
		inputField("url", "URL", "The probe target"),
		secretField("key", "API key", ""),
		inputField("user", "User", ""),
		secretField("password", "Password", ""))
	fields.showSaved(map[string]string{"url": access.URL, "key": access.Key, "user": access.User, "password": access.Password})
	const explanation = "The app signs in to its own server by itself. Given both a key and a login, it uses the key. " +
		"Nothing here is saved."
	help := text(caption(explanation), errorCaption(problem))
	connect := func() {
		values := fields.values()
		credential := ticketapi.Credential{Key: values["key"], User: values["user"], Password: values["password"]}
		o.switchTo(tickets.Access{URL: values["url"], Credential: credential})
	}
	o.dialogs.open("Which server?", questionWidth, container.NewVBox(fields.content, help),
		choice{label: "Cancel"}, choice{"Connect", connect})
	fields.focus(o.window.Canvas())
}

// switchTo brings the form back only for a mistake in it. The caption tells of any other fault.
func (o *operator) switchTo(access tickets.Access) {
	o.work.background(func() func() {
		if _, err := o.operators.Open(o.work.ctx, access, nil); usage.Is(err) {
			return func() { o.askForServer(access, sentence(err.Error())) }
		}
		return func() {
			o.access = access
			o.onSwitch()
			o.reload()
		}
	})
}

// opener returns what connects, from any goroutine, to the server that is chosen now.
func (o *operator) opener() func(context.Context) (*tickets.Operator, error) {
	access := o.access
	return func(ctx context.Context) (*tickets.Operator, error) { return o.operators.Open(ctx, access, nil) }
}

// follow reloads when the probe target changes, or its store is written to.
func (o *operator) follow(snapshot app.Snapshot) {
	source := fmt.Sprint(snapshot.Probe, snapshot.Server.PID, snapshot.Container.StoreID, snapshot.StoreWritten)
	usesProbeTarget := o.access == tickets.Access{}
	if source != o.source && usesProbeTarget && !o.window.inTray() {
		o.reload()
	}
	o.source = source
}

// reload reads the server again for the page in front, if that is an advanced one.
func (o *operator) reload() {
	current, isAdvanced := o.sidebar.current.(advancedPage)
	if !isAdvanced {
		return
	}
	o.request++
	request := o.request
	access := o.access
	o.work.background(func() func() {
		line, drawPage := o.read(o.work.ctx, access, current)
		return func() {
			if request == o.request {
				o.drawCaption(line)
				drawPage()
				current.content().Refresh()
			}
		}
	})
}

func (o *operator) read(ctx context.Context, access tickets.Access, p advancedPage) (line *widget.TextSegment, drawPage func()) {
	server, err := o.operators.Open(ctx, access, nil)
	if err != nil {
		return errorCaption(sentence(err.Error())), func() {}
	}
	line = describeConnection(ctx, server)
	return line, p.read(ctx, server)
}

// describeConnection asks the server who it takes us for.
func describeConnection(ctx context.Context, server *tickets.Operator) *widget.TextSegment {
	identity, err := server.Describe(ctx)
	if err != nil {
		return errorCaption(sentence(err.Error()))
	}
	if identity.Problem != "" {
		return errorCaption(sentence("On " + server.Name + ": " + identity.Problem))
	}
	signedIn := sentence("On " + server.Name + ", as " + identity.Principal)
	if server.Warning != "" {
		return warningCaption(signedIn + " " + server.Warning)
	}
	return caption(signedIn)
}

// run is a job on the chosen server. Afterwards the page is read again, and what work returns is called unless it failed.
func (o *operator) run(doing string, work func(context.Context, *tickets.Operator) (then func(), err error)) {
	access := o.access
	writable := o.writable
	o.jobs.run(doing, func(ctx context.Context) (func(), error) {
		agreed := false
		server, err := o.operators.Open(ctx, access, func(question string) bool {
			agreed = o.dialogs.confirm(ctx, doing, question, "Go ahead")
			return agreed
		})
		if err != nil {
			return nil, err
		}
		if server.Name == writable {
			server.MayWrite = nil // the user is not asked twice
		}
		then, err := work(ctx, server)
		return func() {
			if agreed {
				o.writable = server.Name
			}
			o.reload()
			if err == nil && then != nil {
				then()
			}
		}, err
	})
}

// runAndSay is run for work that ends in a sentence.
func (o *operator) runAndSay(doing string, work func(context.Context, *tickets.Operator) (summary string, ok bool, err error)) {
	o.run(doing, func(ctx context.Context, server *tickets.Operator) (func(), error) {
		summary, ok, err := work(ctx, server)
		return func() { o.status.say(summary, ok) }, err
	})
}

// runChecklist is run for work that ends in a list of steps.
func (o *operator) runChecklist(doing string, work func(context.Context, *tickets.Operator) (checklist.Report, error)) {
	o.run(doing, func(ctx context.Context, server *tickets.Operator) (func(), error) {
		report, err := work(ctx, server)
		return func() {
			o.status.say(report.Summary, report.OK)
			o.dialogs.showReport(doing, questionWidth, checklistView(report))
		}, err
	})
}
