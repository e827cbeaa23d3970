//go:build cgo

package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/doctor"
	"mcpdesk/app/lessons"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose"
)

const diagnosing = "Diagnosing"

// diagnosePage shows the checks as they finish, with a Fix button for each that has a repair.
type diagnosePage struct {
	*shell
	doctor  doctor.Service
	repairs *repairRunner
	lessons *lessonsView
	root    fyne.CanvasObject

	stage  *fyne.Container
	copy   *widget.Button
	start  *widget.Button
	report diagnose.Report
	wanted doctor.Diagnosis // the last one, which the page's button and each repair run again
}

func newDiagnosePage(sh *shell, doctor doctor.Service, lessons lessons.Service, repairs *repairRunner) *diagnosePage {
	p := &diagnosePage{shell: sh, doctor: doctor, repairs: repairs, stage: container.NewStack()}
	p.lessons = &lessonsView{shell: sh, lessons: lessons, checkRow: p.checkRow}
	p.copy = widget.NewButtonWithIcon("Copy report", theme.ContentCopyIcon(), p.copyReport)
	p.start = primaryButton("Diagnose", theme.SearchIcon(), p.runAgain)
	p.root = pageFrame("Diagnose", "Launches each editor's entry, as the editor would.", card(p.stage),
		widget.NewButtonWithIcon("Lessons", theme.HelpIcon(), p.showLessons), p.copy, p.start)
	p.showReport(diagnose.Report{})
	return p
}

func (p *diagnosePage) content() fyne.CanvasObject { return p.root }

func (*diagnosePage) draw(app.Snapshot) {}

func (p *diagnosePage) copyReport() { p.clipboard.copy(p.doctor.BugReport(p.report), "the report") }

func (p *diagnosePage) showLessons() {
	show(p.stage, p.lessons.list())
	p.stage.Refresh()
}

// run diagnoses the ticket server.
func (p *diagnosePage) run() { p.runOn(doctor.Diagnosis{}) }

// runAgain repeats the last diagnosis, so that a narrower one never passes for the cure of what that found.
func (p *diagnosePage) runAgain() { p.runOn(p.wanted) }

// runAll shows every other server's command in one question, and launches only what it has shown.
func (p *diagnosePage) runAll() {
	p.jobs.run("Reading the servers", func(ctx context.Context) (func(), error) {
		pending := p.doctor.PendingLaunches(ctx)
		if len(pending) > 0 && !p.dialogs.confirm(ctx, "Launch these servers?", launchesQuestion(pending), "Yes") {
			return nil, usage.ErrDeclined
		}
		if err := p.doctor.Agree(pending...); err != nil {
			return nil, err
		}
		return func() { p.runOn(doctor.Diagnosis{All: true}) }, nil
	})
}

// launchesQuestion asks once for all of them.
func launchesQuestion(launches []doctor.Launch) string {
	var merged strings.Builder
	for _, launch := range launches {
		merged.WriteString(launch.Text() + "\n\n")
	}
	return merged.String() + "A config file can run anything. Do you trust them all?"
}

func (p *diagnosePage) runOn(wanted doctor.Diagnosis) {
	p.sidebar.open(p)
	if p.jobs.isRunning(diagnosing) {
		return
	}
	p.wanted = wanted
	p.start.SetText("Diagnose again")
	arriving := container.NewVBox()
	show(p.stage, container.NewVScroll(arriving))
	p.jobs.run(diagnosing, func(ctx context.Context) (func(), error) {
		wanted.Consent = launchConsent(ctx, p.dialogs, wanted.Consent)
		wanted.OnWait = p.jobs.progressOf(diagnosing)
		wanted.OnCheck = func(check diagnose.Check) {
			p.work.onUI(func() { arriving.Add(p.checkRow(check)) })
		}
		report, err := p.doctor.Diagnose(ctx, wanted)
		if err != nil {
			return func() { p.showReport(diagnose.Report{}) }, err
		}
		return func() {
			p.status.say(report.Summary(), report.OK)
			p.showReport(report)
		}, nil
	})
}

// launchConsent asks the user about each entry that alreadyAgreed, which may be nil, does not cover.
func launchConsent(ctx context.Context, dialogs *dialogs, alreadyAgreed func(string) bool) func(question string) bool {
	return func(question string) bool {
		if alreadyAgreed != nil && alreadyAgreed(question) {
			return true
		}
		return dialogs.confirm(ctx, "Do you trust this entry?", question, "Yes")
	}
}

func (p *diagnosePage) showReport(report diagnose.Report) {
	p.report = report
	enable(p.copy, len(report.Checks) > 0)
	if len(report.Checks) == 0 {
		const hint = "Press Diagnose to prove that each editor can reach the ticket server, or to learn why it cannot. " +
			"For any other, go to Servers."
		show(p.stage, emptyState("Nothing has been checked yet", hint))
		return
	}
	byRank := func(a, b diagnose.Check) int { return cmp.Compare(rankOf(a), rankOf(b)) }
	items := []fyne.CanvasObject{verdict(report.Summary(), report.OK)}
	for _, check := range slices.SortedStableFunc(slices.Values(report.Checks), byRank) {
		items = append(items, p.checkRow(check))
	}
	show(p.stage, container.NewVScroll(rows(items)))
	p.stage.Refresh()
}

// rankOf puts first what needs the reader: faults, then the editors' own next steps.
func rankOf(check diagnose.Check) int {
	hasNextStep := check.Next != ""
	switch {
	case check.Status == diagnose.Fail:
		return 0
	case check.Status == diagnose.Warn:
		return 1
	case check.Status == diagnose.Skip && hasNextStep:
		return 2
	case check.Status == diagnose.Pass && hasNextStep:
		return 3
	case check.Status == diagnose.Pass:
		return 4
	default:
		return 5
	}
}

func (p *diagnosePage) checkRow(check diagnose.Check) fyne.CanvasObject {
	title := check.Heading()
	style := caption
	if check.Cause != "" {
		title += " (" + check.Cause + ")"
		style = plain
	}
	next := ""
	if check.Next != "" {
		next = "Next: " + check.Next
	}
	body := text(strong(title), style(p.shortPath(check.Detail)), style(next))
	if check.Repair == nil {
		return finding(check.Status, body)
	}
	fix := primaryButton("Fix", nil, func() { p.repairs.fix(p.runAgain, *check.Repair) })
	return finding(check.Status, body, padded(0, gap/2, fix))
}
