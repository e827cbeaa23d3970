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
}

func newSuitesView(sh *shell, workbench workbench.Service) *suitesView {
	v := &suitesView{shell: sh, workbench: workbench, path: newField(), server: newField()}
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
	v.jobs.run("Running the suite", func(ctx context.Context) (func(), error) {
		test, err := v.workbench.PrepareTest(ctx, path, selector)
		if err != nil {
			return nil, err
		}
		bringsItsServer := selector.IsZero() && test.Suite.Server != nil
		if bringsItsServer && !v.confirmServer(ctx, test) {
			return nil, usage.ErrDeclined
		}
		steps := container.NewVBox()
		v.work.onUI(func() { show(v.stage, container.NewVScroll(steps)) })
		report := test.Suite.Run(ctx, test.Server(traffic.Tracing{}), v.stepAdder(steps))
		return func() { v.showReport(report, steps) }, nil
	})
}

func (v *suitesView) confirmServer(ctx context.Context, test workbench.Test) bool {
	question := "It brings its own server:\n  " + test.Label + "\nLaunch or call that?"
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

// askWhereToSave asks which suite a call is to join. problem says why the last try failed.
func (v *suitesView) askWhereToSave(call suite.Call, problem string) {
	folder := cmp.Or(v.snapshot.Settings.Project, "~")
	path := newFilledField(cmp.Or(v.path.Text, filepath.Join(folder, "suite.yaml")))
	help := text(caption("The call becomes the suite's last step. The file is made if it is not there."), errorCaption(problem))
	v.dialogs.open("Save as test", questionWidth, container.NewVBox(path, help),
		choice{label: "Cancel"},
		choice{"Save", func() { v.save(call, path.Text) }})
}

func (v *suitesView) save(call suite.Call, path string) {
	v.path.SetText(path)
	v.work.background(func() func() {
		remark, err := v.workbench.SaveAsTest(path, call)
		if err != nil {
			return func() { v.askWhereToSave(call, sentence(err.Error())) }
		}
		message := strings.TrimSpace("Saved in " + path + ". Run it from Workbench, under Suites. " + remark)
		return func() { v.status.say(message, true) }
	})
}
