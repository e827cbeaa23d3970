//go:build cgo

package ui

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/form"
	"mcpdesk/app/servers"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

// toolsView runs one server's tools. Its session lasts until the user goes back, or the app quits.
type toolsView struct {
	ui     *ui
	server *workbench.Session
	runner *toolRunner
	doing  atomic.Pointer[string] // the job that progress belongs to

	mu   sync.Mutex
	wire []string // of the call under way
}

func (p *serversPage) showTools(which workbench.Selector) {
	u := p.ui
	v := &toolsView{ui: u}
	u.job("Connecting", func(ctx context.Context) (func(), error) {
		found, err := u.services.Workbench.Find(ctx, which)
		if err == nil {
			v.server, err = found.Open(ctx, workbench.Callbacks{Progress: v.progress, Elicit: u.elicit, Tracing: traffic.Tracing{Level: traffic.TraceVerbose, Show: v.note}})
		}
		if err != nil {
			return nil, err
		}
		open, leave := context.WithCancel(u.ctx)
		u.working.Go(func() {
			<-open.Done()
			v.server.Close()
		})
		return func() {
			v.runner = newToolRunner(v.run)
			v.runner.offer(v.server.Tools)
			back := widget.NewButtonWithIcon("All servers", theme.NavigateBackIcon(), func() {
				leave()
				show(p.stage, p.root)
			})
			show(p.stage, frameUnder(oneLine(heading(v.server.Label), caption("Each tool has a form, drawn from its schema.")), card(v.runner.content), back))
			u.say(fmt.Sprintf("Connected. Tools listed: %d.", len(v.server.Tools)), len(v.server.Tools) > 0)
			u.window.Canvas().Focus(v.runner.choice)
		}, nil
	})
}

// tryUnregistered asks for a server that is in no editor.
func (p *serversPage) tryUnregistered() {
	fields := newFormView(compactRow,
		formField{Field: form.Field{Name: "server", Hint: "A command or a URL"}, title: "Server"},
		formField{Field: form.Field{Name: "extra", Hint: "NAME=value, or Header: value"}, title: "Extra"})
	p.ui.closeReport()
	p.ui.openDialog("Try a server", questionWidth, container.NewVBox(fields.content, text(caption("Run its tools without registering it. Nothing here is saved."))),
		choice{label: "Cancel"}, choice{"Connect", func() {
			if typed := servers.AdditionOf("", fields.values()["server"], fields.values()["extra"]).Spec; typed.HasTarget() {
				p.showTools(workbench.Selector{Spec: typed})
			} else {
				p.ui.say("Give a command or a URL to try.", false)
			}
		}})
	fields.focus(p.ui.window.Canvas())
}

func (v *toolsView) progress(line string) {
	if doing := v.doing.Load(); doing != nil {
		v.ui.progressOf(*doing)(*doing + ": " + line)
	}
}

func (v *toolsView) note(line string) {
	const most = 200
	v.mu.Lock()
	defer v.mu.Unlock()
	v.wire = append(v.wire[max(0, len(v.wire)-most):], fmt.Sprintf("%.20000s", line))
}

func (v *toolsView) takeWire() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	defer func() { v.wire = nil }()
	return strings.Join(v.wire, "\n\n")
}

func (v *toolsView) run(tool client.Tool, typed map[string]string) {
	const doing = "Running the tool"
	u := v.ui
	u.job(doing, func(ctx context.Context) (func(), error) {
		arguments, err := form.Of(tool.InputSchema).Arguments(typed)
		if err != nil {
			return nil, err
		}
		if question := workbench.DestructiveQuestion(tool); question != "" && !u.agrees(ctx, "Run this tool?", question, "Run") {
			return nil, usage.ErrDeclined
		}
		v.doing.Store(new(doing))
		v.takeWire()
		called, err := v.server.Call(ctx, tool, arguments)
		if err != nil {
			return nil, err
		}
		wire, pictures := v.takeWire(), picturesIn(called.Result)
		_ = v.server.RefreshTools(ctx) // a call may change the list; if this fails, so will the next call
		tools := v.server.Tools
		return func() {
			v.runner.offer(tools)
			u.say("The tool "+outcomeOf(tool, called.OK()), called.OK())
			v.showResult(called, pictures, wire)
		}, nil
	})
}
