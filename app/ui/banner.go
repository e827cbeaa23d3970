//go:build cgo

package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/diagnose"
)

// banner shows, over every page, the faults that spoil whatever the user does next.
type banner struct {
	*shell
	warnings *warnings
	content  *fyne.Container
}

func newBanner(sh *shell, warnings *warnings) *banner {
	return &banner{shell: sh, warnings: warnings, content: container.NewVBox()}
}

func (b *banner) draw() {
	wasEmpty := len(b.content.Objects) == 0
	b.content.Objects = nil
	if problem := b.snapshot.Problem; problem != "" {
		b.add(diagnose.Fail, "One of this app's files cannot be read, and was left alone", problem, nil)
	}
	if split := b.warnings.splitStore; split != nil {
		b.add(diagnose.Warn, splitStoreWarning, split.Detail, b.warnings.splitStoreChoices())
	}
	if drift := b.snapshot.Drift; len(drift) > 0 {
		b.add(diagnose.Warn, driftTitle(drift), leadingDrift(drift).Detail, b.warnings.driftChoices())
	}
	if !wasEmpty || len(b.content.Objects) > 0 {
		refreshWrapped(b.window.Content())
	}
}

func (b *banner) add(status diagnose.Status, title, detail string, choices []choice) {
	var buttons []fyne.CanvasObject
	for _, c := range choices {
		buttons = append(buttons, widget.NewButton(c.label, c.act))
	}
	row := finding(status, text(strong(title), caption(b.shortPath(detail))), buttons...)
	b.content.Objects = append(b.content.Objects, padded(gap/3, gap, card(row)))
}
