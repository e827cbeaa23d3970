//go:build cgo

package ui

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"mcpdesk/app/doctor"
	"mcpdesk/app/tickets/ready"
	"mcpdesk/diagnose"
)

// talkPreparation puts the ticket server back as a talk needs it, and reports on that.
type talkPreparation struct {
	*shell
	ready     ready.Service
	diagnosis *diagnosePage
}

func (t *talkPreparation) getReady() {
	const doing = "Getting ready"
	t.jobs.run(doing, func(ctx context.Context) (func(), error) {
		consent := t.dialogs.consent(ctx, "Get ready for a talk?", "Go ahead")
		diagnosis := doctor.Diagnosis{Consent: launchConsent(ctx, t.dialogs), OnWait: t.jobs.progressOf(doing)}
		readiness, err := t.ready.GetReady(ctx, consent, diagnosis)
		if err != nil {
			return nil, err
		}
		return func() { t.showReadiness(readiness) }, nil
	})
}

func (t *talkPreparation) showReadiness(readiness ready.Readiness) {
	summary := readiness.Diagnosis.Summary()
	t.diagnosis.wanted = doctor.Diagnosis{}
	t.diagnosis.showReport(readiness.Diagnosis)
	t.sidebar.open(t.diagnosis)
	t.status.say("The seed tickets are back. "+summary, readiness.OK)

	title := "Not ready yet"
	if readiness.OK {
		title = "Ready"
	}
	backup := "The store as it was: " + t.shortPath(readiness.Backup)
	t.dialogs.showReport(title, questionWidth, rows([]fyne.CanvasObject{
		finding(diagnose.Pass, text(strong("The seed tickets are back"), caption(backup))),
		finding(diagnose.Pass, text(strong("The server is running"), caption(readiness.URL))),
		leftoversRow(readiness.Leftovers),
		finding(passOrFail(readiness.OK), text(strong("Diagnosis"), caption(summary))),
	}))
}

func leftoversRow(leftovers []string) fyne.CanvasObject {
	if len(leftovers) == 0 {
		return finding(diagnose.Pass, text(strong("No tool is locked or rate-limited")))
	}
	return finding(diagnose.Warn, text(
		strong("Left over"),
		plain(strings.Join(leftovers, "\n")),
		caption("Lift them in Remote config, or on the admin page.")))
}
