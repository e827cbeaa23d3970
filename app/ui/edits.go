//go:build cgo

package ui

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mcpdesk/app/edits"
)

// planner reads the editors' files, and says how they would change.
type planner func(context.Context) (*edits.Edit, error)

// planning is the job that makes a preview.
const planning = "Planning"

// proposalForm is a dialog or a page that an edit is asked for in.
type proposalForm interface {
	// open shows the form with all that was typed. problem, if not empty, says why it was refused.
	open(problem string)
}

// proposal is an edit that the user has asked for.
type proposal struct {
	// title heads its dialogs, verb is the button that makes it, and doing is shown meanwhile.
	title, verb, doing string
	plan               planner
	// form, if the proposal came from one, opens again for Back, or if the edit cannot be planned.
	form proposalForm
	// next, if set, gives what to offer once the edit of these servers is made.
	next func(servers []string) choice
	// onMade, if set, follows an edit that has succeeded in every file.
	onMade func()

	// previewedQuestion has been shown in the preview, and needs no asking again.
	previewedQuestion string
}

// editRunner previews, applies, undoes and redoes edits of the editors' files.
type editRunner struct {
	*shell
	edits edits.Service
	// turn is held from an edit's plan to its end, so that quick clicks do not plan from the same text.
	turn chan struct{}
}

func newEditRunner(sh *shell, service edits.Service) *editRunner {
	return &editRunner{shell: sh, edits: service, turn: make(chan struct{}, 1)}
}

func (r *editRunner) runInTurn(doing string, work func(context.Context) (func(), error)) {
	r.jobs.run(doing, func(ctx context.Context) (func(), error) {
		select {
		case r.turn <- struct{}{}:
			defer func() { <-r.turn }()
			return work(ctx)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	})
}

// refuse puts the reason into the proposal's form, if it has one.
func (p proposal) refuse(err error) (func(), error) {
	if p.form == nil || errors.Is(err, context.Canceled) {
		return nil, err
	}
	return func() { p.form.open(sentence(err.Error())) }, nil
}

// apply plans afresh, asks if another server would lose its entry, and makes the edit.
func (r *editRunner) apply(wanted proposal) {
	r.runInTurn(wanted.doing, func(ctx context.Context) (func(), error) {
		edit, err := wanted.plan(ctx)
		if err != nil {
			return wanted.refuse(err)
		}
		if err := edit.Prepare(ctx, r.jobs.progressOf(wanted.doing)); err != nil {
			return nil, err
		}
		question := edit.ConsentQuestion()
		needsNoAsking := question == "" || question == wanted.previewedQuestion
		agreed := needsNoAsking || r.dialogs.confirm(ctx, "Before it is written", question, "Yes")
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		report, err := r.edits.Apply(edit, agreed)
		if err != nil {
			return nil, err
		}
		var offers []choice
		if wanted.next != nil {
			offers = append(offers, wanted.next(edit.Names()))
		}
		if report.Changed() {
			offers = append(offers, choice{"Undo…", r.undo})
		}
		return func() {
			if report.OK && wanted.onMade != nil {
				wanted.onMade()
			}
			r.tell(wanted.title, report.Summary(), report, offers...)
		}, nil
	})
}

// tell puts the outcome in the status bar. It opens the report only if a file needs the user.
func (r *editRunner) tell(title, summary string, report edits.Report, offers ...choice) {
	showDetails := func() { r.dialogs.showReport(title, reportWidth, editReportView(report, r.shortPath)) }
	hasNotes := slices.ContainsFunc(report.Files, func(file edits.FileResult) bool { return file.Notes != "" })
	if hasNotes || !strings.Contains(summary, report.Remark) {
		summary += " Details has a note."
	}
	r.status.say(summary, report.OK)
	r.status.offer(slices.Concat([]choice{{"Details", showDetails}}, offers)...)
	hasWarning := slices.ContainsFunc(report.Files, func(file edits.FileResult) bool { return file.Warning != "" })
	if !report.OK || hasWarning {
		showDetails()
	}
}

// preview shows what would change, with a button that makes the edit.
func (r *editRunner) preview(wanted proposal) {
	r.jobs.run(planning, func(ctx context.Context) (func(), error) {
		edit, err := wanted.plan(ctx)
		if err != nil {
			return wanted.refuse(err)
		}
		shown := previewOf(edit)
		wanted.previewedQuestion = strings.TrimSpace(edit.Question)
		return func() {
			r.status.say(shown.Summary(), shown.OK)
			r.showPreview(wanted, shown)
		}, nil
	})
}

func (r *editRunner) showPreview(wanted proposal, shown editPreview) {
	choices := []choice{{label: "Cancel"}}
	if wanted.form != nil {
		choices = []choice{{"Back", func() { wanted.form.open("") }}}
	}
	if shown.Changed() {
		back := choice{"Back", func() { r.showPreview(wanted, shown) }}
		showDiffs := func() { r.dialogs.open(wanted.title, reportWidth, diffsView(shown.Files, r.shortPath), back) }
		choices = append(choices, choice{"Show the diffs", showDiffs}, choice{wanted.verb, func() { r.apply(wanted) }})
	}
	r.dialogs.open(wanted.title, reportWidth, shown.view(r.shortPath), choices...)
}
