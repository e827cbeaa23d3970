//go:build cgo

package ui

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/suite"
)

// suitesView runs a suite's file, and shows each step as it ends.
type suitesView struct {
	*shell
	workbench workbench.Service
	content   fyne.CanvasObject

	path, server *textField
	copy         *widget.Button
	stage        *fyne.Container
	report       suite.Report
	// trusted has, by its path, the text of each suite that the user has agreed to, or has written from this window.
	trusted map[string]string
	// open brings the view to the front.
	open func()
}

func newSuitesView(sh *shell, workbench workbench.Service) *suitesView {
	v := &suitesView{shell: sh, workbench: workbench, path: newField(), server: newField(), trusted: map[string]string{}}
	v.path.PlaceHolder = "A suite's YAML file"
	v.path.OnSubmitted = func(string) { v.run() }
	v.server.PlaceHolder = "The one that the suite names, or an entry's name or a URL"
	v.stage = container.NewStack(emptyState("No suite has been run yet",
		"Choose a file. To start one, run a tool under Tools and press Save as test."))
	v.copy = widget.NewButtonWithIcon("Copy report", theme.ContentCopyIcon(), v.copyReport)
	v.copy.Disable()

	choose := widget.NewButtonWithIcon("Choose…", theme.FolderOpenIcon(), func() { v.dialogs.pickFile(v.path.SetText) })
	run := primaryButton("Run suite", theme.MediaPlayIcon(), v.run)
	grid := columns{70, 0, 130}
	fields := container.NewVBox(
		grid.row(fieldLabel("Suite"), v.path, padded(0, gap/3, choose)),
		grid.row(fieldLabel("Server"), v.server, padded(0, gap/3, run)))
	v.content = withTopFirst(card(padded(gap/6, 0, fields)), card(v.stage))
	return v
}

func (v *suitesView) copyReport() { v.clipboard.copy(v.report.Text(), "the report") }

func (v *suitesView) run() {
	path := v.path.Text
	if strings.TrimSpace(path) == "" {
		v.status.say("Choose a suite's file first.", false)
		return
	}
	selector := workbench.Selector{Name: strings.TrimSpace(v.server.Text)}
	trustedText := v.trusted[path]
	v.jobs.run("Running the suite", func(ctx context.Context) (func(), error) {
		test, err := v.workbench.PrepareTest(ctx, path, selector)
		if err != nil {
			return nil, err
		}
		if len(test.Brought) > 0 && test.Text != trustedText && !v.confirmServer(ctx, test) {
			return nil, usage.ErrDeclined
		}
		steps := container.NewVBox()
		v.work.onUI(func() {
			if len(test.Brought) > 0 {
				v.trusted[path] = test.Text
			}
			show(v.stage, container.NewVScroll(steps))
		})
		report := test.Suite.Run(ctx, test.Server(traffic.Tracing{}), v.stepAdder(steps))
		return func() { v.showReport(report, steps) }, nil
	})
}

// runAsWritten runs the suite against the servers that it names.
func (v *suitesView) runAsWritten() {
	v.server.SetText("")
	v.open()
	v.run()
}

func (v *suitesView) confirmServer(ctx context.Context, test workbench.Test) bool {
	question := "It brings its own server:\n  " + strings.Join(test.Brought, "\n  ") + "\nLaunch or call that?"
	return v.dialogs.confirm(ctx, "Do you trust this suite?", question, "Yes")
}

// stepAdder returns what a suite calls, from its goroutine, with each step. Of a long suite's later steps, it adds only failures.
func (v *suitesView) stepAdder(steps *fyne.Container) func(suite.Step) {
	const lastStepShown = 200
	const lastFailureShown = 2000
	number := 0
	return func(step suite.Step) {
		number++
		if number <= lastStepShown || (hasFailed(step) && number <= lastFailureShown) {
			v.work.onUI(func() { steps.Add(stepRow(step)) })
		}
	}
}

func (v *suitesView) showReport(report suite.Report, steps fyne.CanvasObject) {
	v.report = report
	v.copy.Enable()
	summary := container.NewBorder(nil, widget.NewSeparator(), nil, middle(v.copy), verdict(report.Summary(), report.OK))
	show(v.stage, withTop(summary, container.NewVScroll(steps)))
	v.stage.Refresh()
	v.status.say(report.Summary(), report.OK)
}

func hasFailed(step suite.Step) bool { return step.Status == string(diagnose.Fail) }

func stepRow(step suite.Step) fyne.CanvasObject {
	if !hasFailed(step) {
		return finding(diagnose.Status(step.Status), text(plain(step.Heading()), caption(step.Detail)))
	}
	explanation := strings.TrimSpace(strings.TrimPrefix(step.Explanation(), step.Detail))
	return finding(diagnose.Fail, text(strong(step.Heading()), plain(step.Detail), code(explanation)))
}

// likelyPath is the suite last used, or else a new one in the project.
func (v *suitesView) likelyPath() string {
	folder := cmp.Or(v.snapshot.Settings.Project, "~")
	return cmp.Or(v.path.Text, filepath.Join(folder, "suite.yaml"))
}
