//go:build cgo

package ui

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"mcpdesk/app/usage"
)

// jobRunner runs what the user asked for, and keeps the status bar up to date with it.
type jobRunner struct {
	work    *worker
	bar     *statusBar
	status  *statusLine
	dialogs *dialogs

	running map[string]*runningJob // by what they are doing
}

type runningJob struct {
	cancel context.CancelFunc
	step   string
	began  time.Time
}

func newJobRunner(work *worker, bar *statusBar, status *statusLine, dialogs *dialogs) *jobRunner {
	j := &jobRunner{work: work, bar: bar, status: status, dialogs: dialogs, running: map[string]*runningJob{}}
	bar.cancel.OnTapped = j.cancelAll
	return j
}

// run does work in the background. The status bar shows it, with Cancel, and its error is put in front of the user.
// Asking again while it runs changes nothing. What work returns is called on the UI thread, even beside an error.
func (j *jobRunner) run(doing string, work func(context.Context) (then func(), err error)) {
	if j.isRunning(doing) {
		return
	}
	ctx, cancel := context.WithCancel(j.work.ctx)
	j.running[doing] = &runningJob{cancel: cancel, step: doing, began: time.Now()}
	j.draw()
	j.work.background(func() func() {
		defer cancel()
		then, err := work(ctx)
		wasInterrupted := err != nil && ctx.Err() != nil
		return func() {
			delete(j.running, doing)
			j.draw()
			switch {
			case wasInterrupted, errors.Is(err, usage.ErrDeclined):
				j.status.say("Cancelled.", true)
			case err != nil:
				j.dialogs.fail(doing+" failed", err)
			}
			if then != nil {
				then()
			}
		}
	})
}

func (j *jobRunner) isRunning(doing string) bool { return j.running[doing] != nil }

// progressOf returns what a job calls, from its goroutine, to say how far it has come.
func (j *jobRunner) progressOf(doing string) func(step string) {
	return func(step string) {
		j.work.onUI(func() {
			if job := j.running[doing]; job != nil {
				job.step = step
				j.draw()
			}
		})
	}
}

func (j *jobRunner) cancelAll() {
	for _, job := range j.running {
		job.cancel()
	}
}

func (j *jobRunner) draw() {
	oldestFirst := func(a, b *runningJob) int { return a.began.Compare(b.began) }
	var steps []string
	for _, job := range slices.SortedFunc(maps.Values(j.running), oldestFirst) {
		steps = append(steps, job.step+"…")
	}
	j.bar.drawSteps(steps)
}
