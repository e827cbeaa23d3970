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
	"mcpdesk/app/usage"
	"mcpdesk/diagnose"
)

const diagnosing = "Diagnosing"

// diagnosePage shows the checks as they finish, with a Fix button for each that has a repair.
type diagnosePage struct {
	ui   *ui
	root fyne.CanvasObject

	stage  *fyne.Container
	copy   *widget.Button
	start  *widget.Button
	report diagnose.Report
	wanted doctor.Diagnosis // the last one, which the page's button and each repair run again
}

func newDiagnosePage(u *ui) *diagnosePage {
	p := &diagnosePage{ui: u, stage: container.NewStack()}
	p.copy = widget.NewButtonWithIcon("Copy report", theme.ContentCopyIcon(), func() { u.copy(u.services.Doctor.BugReport(p.report), "the report") })
	p.start = primaryButton("Diagnose", theme.SearchIcon(), p.runAgain)
	p.root = pageFrame("Diagnose", "Launches each editor's entry, as the editor would.", card(p.stage),
		widget.NewButtonWithIcon("Lessons", theme.HelpIcon(), func() { show(p.stage, u.lessonList()); p.stage.Refresh() }), p.copy, p.start)
	p.drawReport()
	return p
}

func (p *diagnosePage) content() fyne.CanvasObject { return p.root }

func (*diagnosePage) draw(app.Snapshot) {}

// run diagnoses the ticket server.
func (p *diagnosePage) run() { p.runOn(doctor.Diagnosis{}) }

// runAgain repeats the last diagnosis, so that a narrower one never passes for the cure of what that found.
func (p *diagnosePage) runAgain() { p.runOn(p.wanted) }

// runAll shows every other server's command in one question, and launches only what it has shown.
func (p *diagnosePage) runAll() {
	u := p.ui
	u.job("Reading the servers", func(ctx context.Context) (func(), error) {
		questions := u.services.Doctor.LaunchQuestions(ctx)
		var shown strings.Builder
		for _, question := range questions {
			shown.WriteString(question[:strings.LastIndexByte(question, '\n')+1] + "\n")
		}
		if len(questions) > 0 && !u.agrees(ctx, "Launch these servers?", shown.String()+"A config file can run anything. Do you trust them all?", "Yes") {
			return nil, usage.ErrDeclined
		}
		return func() {
			p.runOn(doctor.Diagnosis{All: true, Consent: func(question string) bool { return slices.Contains(questions, question) }})
		}, nil
	})
}

func (p *diagnosePage) runOn(wanted doctor.Diagnosis) {
	u := p.ui
	if u.open(p); u.jobs[diagnosing] != nil {
		return
	}
	p.wanted = wanted
	p.start.SetText("Diagnose again")
	arriving := container.NewVBox()
	show(p.stage, container.NewVScroll(arriving))
	u.job(diagnosing, func(ctx context.Context) (func(), error) {
		agreed := wanted.Consent
		wanted.Consent = func(question string) bool { return agreed != nil && agreed(question) || u.trusts(ctx)(question) }
		wanted.OnWait = u.progressOf(diagnosing)
		wanted.OnCheck = func(check diagnose.Check) { u.onUI(func() { arriving.Add(p.checkRow(check)) }) }
		report, err := u.services.Doctor.Diagnose(ctx, wanted)
		return func() {
			if p.report = (diagnose.Report{}); err == nil {
				p.report = report
				u.say(report.Summary(), report.OK)
			}
			p.drawReport()
		}, err
	})
}

func (u *ui) trusts(ctx context.Context) func(question string) bool {
	return func(question string) bool { return u.agrees(ctx, "Do you trust this entry?", question, "Yes") }
}

func (p *diagnosePage) drawReport() {
	enable(p.copy, len(p.report.Checks) > 0)
	if len(p.report.Checks) == 0 {
		show(p.stage, emptyState("Nothing has been checked yet", "Press Diagnose to prove that each editor can reach the ticket server, or to learn why it cannot. For any other, go to Servers."))
		return
	}
	color := theme.ColorNameSuccess
	if !p.report.OK {
		color = theme.ColorNameError
	}
	// What needs the reader comes first: faults, then the editors' own next steps.
	rank := func(check diagnose.Check) int {
		if check.Status == diagnose.Pass && check.Next == "" {
			return 3
		}
		if check.Status == diagnose.Skip && check.Next == "" {
			return 4
		}
		return slices.Index([]diagnose.Status{diagnose.Fail, diagnose.Warn, diagnose.Skip, diagnose.Pass}, check.Status) - 1
	}
	items := []fyne.CanvasObject{text(tinted(color, strong(p.report.Summary())))}
	for _, check := range slices.SortedStableFunc(slices.Values(p.report.Checks), func(a, b diagnose.Check) int { return cmp.Compare(rank(a), rank(b)) }) {
		items = append(items, p.checkRow(check))
	}
	show(p.stage, container.NewVScroll(rows(items)))
	p.stage.Refresh()
}

func (p *diagnosePage) checkRow(check diagnose.Check) fyne.CanvasObject {
	title, detail, next := check.Heading(), caption(p.ui.services.Home.ShortPath(check.Detail)), caption("")
	if check.Next != "" {
		next.Text = "Next: " + check.Next
	}
	if check.Cause != "" {
		title, detail, next = title+" ("+check.Cause+")", plain(detail.Text), plain(next.Text)
	}
	body := text(strong(title), detail, next)
	if check.Repair == nil {
		return finding(check.Status, body)
	}
	return finding(check.Status, body, padded(0, gap/2, primaryButton("Fix", nil, func() { p.ui.fix(p.runAgain, *check.Repair) })))
}
