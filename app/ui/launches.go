//go:build cgo

package ui

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"

	"mcpdesk/app/doctor"
)

// chooseLaunches asks, from a job's goroutine, which of the servers may be launched. It is false for Cancel.
func chooseLaunches(ctx context.Context, d *dialogs, pending []doctor.Launch) (chosen []doctor.Launch, goesAhead bool) {
	var ticked []doctor.Launch
	goesAhead = d.awaitAnswer(ctx, func(agree, decline func()) dialog.Dialog {
		body, tickedNow := launchList(pending, d.shortPath)
		check := choice{"Check the ticked", func() {
			ticked = tickedNow()
			agree()
		}}
		return d.open("Which servers may be launched?", reportWidth, body, choice{"Cancel", decline}, check)
	})
	if !goesAhead {
		return nil, false
	}
	return ticked, true
}

// launchList leaves a project's servers unticked, as they may have come with a cloned repository.
func launchList(pending []doctor.Launch, shortPath func(string) string) (body fyne.CanvasObject, ticked func() []doctor.Launch) {
	const introduction = "A check runs the server's command, or calls its URL. Your yes holds until the entry changes."
	items := []fyne.CanvasObject{text(plain(introduction))}
	boxes := make([]*tickBox, len(pending))
	for i, launch := range pending {
		boxes[i] = newTickBox(firstRunes(flat(launch.Server), 18), launch.Project == "")
		_, what, _ := strings.Cut(launch.Text(), "\n") // its first line names the server
		where := caption("In " + strings.Join(launch.Editors, ", "))
		if launch.Project != "" {
			where = warningCaption(where.Text + ". It comes with the project " + shortPath(launch.Project) + ".")
		}
		about := text(code(strings.TrimSpace(shortPath(what))), where)
		items = append(items, columns{180, 0}.row(container.NewVBox(container.NewHBox(boxes[i])), about))
	}
	return rows(items), func() (chosen []doctor.Launch) {
		for i, box := range boxes {
			if box.Checked {
				chosen = append(chosen, pending[i])
			}
		}
		return chosen
	}
}

// launchConsent asks the user about one entry.
func launchConsent(ctx context.Context, d *dialogs) func(question string) bool {
	return d.consent(ctx, "Do you trust this entry?", "Yes")
}
