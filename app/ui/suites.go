//go:build cgo

package ui

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/suite"
)

const runningSuite = "Running the suite"

// suitesView runs a suite's file, and shows each step as it ends.
type suitesView struct {
	ui      *ui
	content fyne.CanvasObject

	path, server *textField
	copy         *widget.Button
	stage        *fyne.Container
	report       suite.Report
}

func newSuitesView(u *ui) *suitesView {
	v := &suitesView{ui: u, path: newField(), server: newField()}
	v.path.PlaceHolder, v.server.PlaceHolder = "A suite's YAML file", "The one that the suite names, or an entry's name or a URL"
	v.path.OnSubmitted = func(string) { v.run() }
	v.stage = container.NewStack(emptyState("No suite has been run yet", "Choose a file. To start one, run a tool on the Servers page and press Save as test."))
	v.copy = widget.NewButtonWithIcon("Copy report", theme.ContentCopyIcon(), func() { u.copy(v.report.Text(), "the report") })
	v.copy.Disable()
	form := columns{70, 0, 130}
	top := card(padded(gap/6, 0, container.NewVBox(
		form.row(oneLine(plain("Suite")), v.path, padded(0, gap/3, widget.NewButtonWithIcon("Choose…", theme.FolderOpenIcon(), v.choose))),
		form.row(oneLine(plain("Server")), v.server, padded(0, gap/3, primaryButton("Run suite", theme.MediaPlayIcon(), v.run))))))
	v.content = container.New(layout.NewBorderLayout(top, nil, nil, nil), top, card(v.stage))
	return v
}

func (v *suitesView) choose() {
	picker := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			v.ui.fail("Choosing a file failed", err)
		} else if file != nil {
			defer file.Close()
			v.path.SetText(file.URI().Path())
		}
	}, v.ui.window)
	v.ui.showPicker(picker)
}

func (v *suitesView) run() {
	const mostRows = 200 // of steps that passed
	u, path, which := v.ui, v.path.Text, workbench.Selector{Name: strings.TrimSpace(v.server.Text)}
	if strings.TrimSpace(path) == "" {
		u.say("Choose a suite's file first.", false)
		return
	}
	u.job(runningSuite, func(ctx context.Context) (func(), error) {
		test, err := u.services.Workbench.PrepareTest(ctx, path, which)
		if err != nil {
			return nil, err
		}
		if which.IsZero() && test.Suite.Server != nil && !u.agrees(ctx, "Do you trust this suite?", "It brings its own server:\n  "+test.Label+"\nLaunch or call that?", "Yes") {
			return nil, usage.ErrDeclined
		}
		arriving, shown := container.NewVBox(), 0
		u.onUI(func() { show(v.stage, container.NewVScroll(arriving)) })
		report := test.Suite.Run(ctx, test.Server(traffic.Tracing{}), func(step suite.Step) {
			if shown++; shown <= mostRows || step.Status == string(diagnose.Fail) && shown <= 10*mostRows {
				u.onUI(func() { arriving.Add(stepRow(step)) })
			}
		})
		return func() {
			v.report = report
			v.copy.Enable()
			show(v.stage, container.NewBorder(container.NewBorder(nil, widget.NewSeparator(), nil, middle(v.copy), verdict(report.Summary(), report.OK)), nil, nil, nil, container.NewVScroll(arriving)))
			v.stage.Refresh()
			u.say(report.Summary(), report.OK)
		}, nil
	})
}

func stepRow(step suite.Step) fyne.CanvasObject {
	lines := []*widget.TextSegment{plain(step.Heading()), caption(step.Detail)}
	if step.Status == string(diagnose.Fail) {
		lines = []*widget.TextSegment{strong(step.Heading()), plain(step.Detail), code(strings.TrimSpace(strings.TrimPrefix(step.Explanation(), step.Detail)))}
	}
	return finding(diagnose.Status(step.Status), text(lines...))
}

// save asks where a call is to be kept. If that fails, the form comes back with the reason.
func (v *suitesView) save(call suite.Call, problem string) {
	u, path := v.ui, newField()
	path.SetText(cmp.Or(v.path.Text, filepath.Join(cmp.Or(u.snapshot.Settings.Project, "~"), "suite.yaml")))
	u.closeReport()
	u.openDialog("Save as test", questionWidth, container.NewVBox(path,
		text(caption("The call becomes the suite's last step. The file is made if it is not there."), tinted(theme.ColorNameError, caption(problem)))),
		choice{label: "Cancel"}, choice{"Save", func() {
			typed := path.Text
			v.path.SetText(typed)
			u.background(func() func() {
				remark, err := u.services.Workbench.SaveAsTest(typed, call)
				if err != nil {
					return func() { v.save(call, sentence(err.Error())) }
				}
				return func() { u.say(strings.TrimSpace("Saved in "+typed+". Run it from Test, under Suites. "+remark), true) }
			})
		}})
}
