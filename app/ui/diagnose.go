//go:build cgo

package ui

import (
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

// diagnosePage runs diagnoses, and shows the last: one finding for each cause, with what passed folded away.
type diagnosePage struct {
	*shell
	doctor   doctor.Service
	findings findingView
	lessons  *lessonsView
	root     fyne.CanvasObject

	stage  *fyne.Container
	copy   *widget.Button
	start  *widget.Button
	report diagnose.Report
	wanted doctor.Diagnosis // the last one, which the page's button and each repair run again
}

func newDiagnosePage(sh *shell, doctor doctor.Service, lessons lessons.Service, actions actions) *diagnosePage {
	p := &diagnosePage{shell: sh, doctor: doctor, stage: container.NewStack()}
	p.findings = findingView{
		shell:      sh,
		editor:     actions.serverEditor,
		repairs:    actions.repairs,
		signIns:    actions.signIns,
		check:      func(string) { p.runAgain() },
		onRepaired: p.runAgain,
	}
	p.lessons = &lessonsView{shell: sh, lessons: lessons, checkRow: p.checkRow}
	p.copy = widget.NewButtonWithIcon("Copy report", theme.ContentCopyIcon(), p.copyReport)
	p.start = primaryButton("Diagnose", theme.SearchIcon(), p.runAgain)
	p.root = pageFrame("Diagnose", "Launches each entry as its editor does.", card(p.stage),
		widget.NewButtonWithIcon("Lessons", theme.HelpIcon(), p.showLessons), p.copy, widget.NewButton("Check all", p.checkAll), p.start)
	p.showReport(diagnose.Report{})
	return p
}

func (p *diagnosePage) content() fyne.CanvasObject { return p.root }

func (*diagnosePage) draw(app.Snapshot) {}

func (p *diagnosePage) copyReport() { p.clipboard.copy(p.doctor.BugReport(p.report), "the report") }

func (p *diagnosePage) showLessons() { showWrapped(p.stage, p.lessons.list()) }

// run diagnoses the ticket server, with the page in front.
func (p *diagnosePage) run() {
	p.sidebar.open(p)
	p.check(doctor.Diagnosis{})
}

// runAgain repeats the last diagnosis, so that a narrower one never passes for the cure of what that found.
func (p *diagnosePage) runAgain() { p.check(p.wanted) }

func (p *diagnosePage) checkAll() { p.check(doctor.Diagnosis{All: true}) }

func (p *diagnosePage) checkServers(names ...string) { p.check(doctor.Diagnosis{Names: names}) }

// check stays on the page that is in front, as the grid shows the outcome too.
func (p *diagnosePage) check(wanted doctor.Diagnosis) {
	if p.jobs.isRunning(diagnosing) {
		return
	}
	progress := text(caption("Starting…"))
	show(p.stage, container.NewVBox(text(strong("Checking…")), progress))
	p.jobs.run(diagnosing, func(ctx context.Context) (func(), error) {
		report, err := p.diagnose(ctx, wanted, progress)
		if err != nil {
			return func() { p.showReport(p.report) }, err
		}
		return func() {
			p.wanted = wanted
			p.start.SetText("Diagnose again")
			p.showReport(report)
			p.status.say(report.Summary(), report.OK)
			if !p.sidebar.isOpen(p) {
				p.status.offer(choice{"Details", func() { p.sidebar.open(p) }})
			}
		}, nil
	})
}

// diagnose runs on a job's goroutine. For all servers it asks once, and launches only what it has shown.
func (p *diagnosePage) diagnose(ctx context.Context, wanted doctor.Diagnosis, progress *widget.RichText) (diagnose.Report, error) {
	if wanted.All {
		if err := p.agreeToLaunches(ctx); err != nil {
			return diagnose.Report{}, err
		}
	} else {
		wanted.Consent = launchConsent(ctx, p.dialogs)
		wanted.RemembersConsent = true
	}
	wanted.OnWait = p.jobs.progressOf(diagnosing)
	done := 0
	wanted.OnCheck = func(check diagnose.Check) {
		p.work.onUI(func() {
			done++
			setText(progress, caption(diagnose.Counted(done, "check")+" done. The last: "+flat(check.Heading())))
		})
	}
	return p.doctor.Diagnose(ctx, wanted)
}

func (p *diagnosePage) agreeToLaunches(ctx context.Context) error {
	pending := p.doctor.PendingLaunches(ctx)
	if len(pending) == 0 {
		return nil
	}
	chosen, goesAhead := chooseLaunches(ctx, p.dialogs, pending)
	if !goesAhead {
		return usage.ErrDeclined
	}
	return p.doctor.Agree(chosen...)
}

func (p *diagnosePage) showReport(report diagnose.Report) {
	p.report = report
	enable(p.copy, len(report.Checks) > 0)
	if len(report.Checks) == 0 {
		const hint = "Diagnose proves that each editor can reach the ticket server, or says why it cannot.\n" +
			"Check all does the same for every server."
		show(p.stage, emptyState("Nothing has been checked yet", hint))
		return
	}
	items := []fyne.CanvasObject{verdict(report.Summary(), report.OK)}
	items = append(items, capped(slices.Concat(report.Findings(), report.AwaitingSignIn()), func(found diagnose.Finding) fyne.CanvasObject {
		return p.findings.full(problemOf(found))
	})...)
	if waiting := report.Waiting(); len(waiting) > 0 {
		items = append(items, p.waitingRow(report, waiting))
	}
	items = append(items, p.folded(report, diagnose.Skip, "skipped")...)
	items = append(items, p.folded(report, diagnose.Pass, "passed")...)
	showWrapped(p.stage, container.NewVScroll(rows(items)))
}

// waitingRow is calm: these entries work, and their editors have only not used them yet.
func (p *diagnosePage) waitingRow(report diagnose.Report, editors []string) fyne.CanvasObject {
	about := text(
		strong("Waiting for the editor"),
		plain("The entry works, and has not been used yet by "+strings.Join(editors, ", ")+"."))
	steps := fold("What to do in each editor", p.stage, func() fyne.CanvasObject {
		var lines []*widget.TextSegment
		for _, check := range report.Checks {
			if check.Cause == diagnose.NotConnected {
				lines = append(lines, plain(check.Heading()), caption(p.shortPath(check.Next)))
			}
		}
		return text(lines...)
	})
	return besideIcon(theme.NewColoredResource(theme.HistoryIcon(), colorMuted), tight(about, steps))
}

// folded is one row for all the checks with a status, or none if there are none.
func (p *diagnosePage) folded(report diagnose.Report, status diagnose.Status, outcome string) []fyne.CanvasObject {
	checks := slices.DeleteFunc(slices.Clone(report.Checks), func(check diagnose.Check) bool {
		return check.Status != status || check.Cause == diagnose.NotConnected || check.AwaitsSignIn()
	})
	if len(checks) == 0 {
		return nil
	}
	title := diagnose.Counted(len(checks), "check") + " " + outcome
	return []fyne.CanvasObject{fold(title, p.stage, func() fyne.CanvasObject { return rows(capped(checks, p.checkRow)) })}
}

func (p *diagnosePage) checkRow(check diagnose.Check) fyne.CanvasObject {
	title := check.Heading()
	style := caption
	if check.Status == diagnose.Fail || check.Status == diagnose.Warn {
		title = diagnose.TitleOf(check.Cause)
		style = plain
	}
	return finding(check.Status, text(strong(title), style(p.shortPath(check.Detail)), style(p.shortPath(nextStep(check.Next)))))
}
