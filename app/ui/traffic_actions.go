//go:build cgo

package ui

import (
	"context"
	"fmt"
	"strings"

	"mcpdesk/app/traffic"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
)

// trafficActions run, save, export and delete what was recorded.
type trafficActions struct {
	*shell
	traffic   traffic.Service
	workbench workbench.Service
	bench     *workbenchPage
}

// runAgain starts the server in the Workbench, from its entry as that is now, and makes the call there.
func (a *trafficActions) runAgain(call string) {
	a.jobs.run("Finding the call", func(ctx context.Context) (func(), error) {
		repeat, err := a.workbench.PrepareRepeat(ctx, call, "")
		if err != nil {
			return nil, err
		}
		return func() {
			a.bench.connectThen(repeat.Selector, func(server *benchServer) { server.repeat(repeat) })
		}, nil
	})
}

func (a *trafficActions) askWhereToSave(filter traffic.Filter) {
	filter.Limit = traffic.DefaultLimit
	path := newFilledField(a.bench.suites.likelyPath())
	help := fmt.Sprintf("The calls of tools that fit the filters are added to this suite, up to the newest %d. "+
		"Each step expects its call to end as it did. Nothing is run now.", filter.Limit)
	form := &formDialog{dialogs: a.dialogs, title: "Save as a suite", body: tight(path, text(caption(help))), first: path}
	form.choices = []choice{{"Save", func() { a.save(filter, strings.TrimSpace(path.Text), form) }}}
	form.open("")
}

func (a *trafficActions) save(filter traffic.Filter, path string, form *formDialog) {
	a.jobs.run("Saving the suite", func(context.Context) (func(), error) {
		saved, err := a.workbench.SaveRecorded(path, filter)
		remarks := strings.Join(saved.Remarks, "\n")
		if err != nil {
			problem := strings.TrimSpace(sentence(err.Error()) + "\n" + remarks)
			return func() { form.open(problem) }, nil
		}
		return func() {
			a.bench.suites.path.SetText(path)
			message := "Saved " + diagnose.Counted(saved.Steps, "step") + " in " + path + ". Run it from Workbench, under Suites."
			a.status.say(message, true)
			if remarks != "" {
				a.dialogs.showReport("Save as a suite", reportWidth, text(strong(a.status.last), plain(remarks)))
			}
		}, nil
	})
}

func (a *trafficActions) export(filter traffic.Filter) {
	a.dialogs.pickNewFile("traffic.json", func(path string) { a.exportTo(path, filter) })
}

func (a *trafficActions) exportTo(path string, filter traffic.Filter) {
	a.jobs.run("Exporting the traffic", func(ctx context.Context) (func(), error) {
		count, err := a.traffic.Export(ctx, path, filter)
		if err != nil {
			return nil, err
		}
		message := "Exported " + diagnose.Counted(count, "message") + ". Read the file before you share it: only secrets are masked."
		return func() { a.status.say(message, true) }, nil
	})
}

func (a *trafficActions) askToClear(then func()) {
	const question = "This deletes the recorded traffic of every server, whatever the filters show. It cannot be undone. " +
		"Watched servers go on being recorded."
	a.dialogs.ask("Clear the record?", question, choice{"Clear", func() { a.clear(then) }}, choice{label: "No"})
}

func (a *trafficActions) clear(then func()) {
	a.jobs.run("Clearing the record", func(context.Context) (func(), error) {
		if err := a.traffic.Clear(); err != nil {
			return nil, err
		}
		return func() {
			a.status.say("The record of traffic is cleared.", true)
			then()
		}, nil
	})
}
