//go:build cgo

package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/doctor"
	"mcpdesk/app/servers/grid"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/oauth"
)

// findingView draws something that is wrong, with the buttons that mend it.
type findingView struct {
	*shell
	editor  *serverEditor
	repairs *repairRunner
	signIns *signInRunner
	// check diagnoses one server again.
	check func(server string)
	// showTools opens the tools of a server.
	showTools func(server string)
	// onRepaired, if it is not nil, follows a repair that has worked.
	onRepaired func()
}

func problemTitle(problem grid.Problem) string {
	if problem.Server == "" {
		return problem.Title
	}
	return flat(problem.Server) + ": " + problem.Title
}

func problemOf(found diagnose.Finding) grid.Problem {
	problem := grid.Problem{
		Server:  found.Server,
		Health:  doctor.Health{Status: found.Status, Cause: found.Cause, Title: found.Title, Detail: found.Detail, Next: found.Next},
		Editors: found.Editors,
		Repairs: found.Repairs(),
	}
	for _, check := range found.Checks {
		if check.File != "" {
			problem.Paths = append(problem.Paths, check.File)
		}
	}
	return problem
}

func whereFound(problem grid.Problem) string {
	if len(problem.Editors) == 0 {
		return ""
	}
	where := "In " + strings.Join(problem.Editors, ", ")
	if !problem.CheckedAt.IsZero() {
		where += ", as checked " + moment(problem.CheckedAt)
	}
	return where
}

// brief fits two lines. The server's own page has the rest.
func (v *findingView) brief(problem grid.Problem) fyne.CanvasObject {
	if problem.Server == "" {
		body := text(strong(problem.Title), caption(v.shortPath(problem.Detail)))
		return finding(problem.Status, body, v.fileButtons(problem)...)
	}
	mends := v.mendButtons(problem)
	buttons := slices.Concat(mends[:min(1, len(mends))], v.fileButtons(problem), v.checkButtons(problem))
	about := oneLine(strong(problemTitle(problem)), caption(whereFound(problem)))
	return padded(-gap/6, 0, finding(problem.Status, about, buttons...))
}

func (v *findingView) full(problem grid.Problem) fyne.CanvasObject {
	if oauth.WaitsForUser(problem.Cause) {
		problem.Next = "" // it tells how to sign in, for which there is a button here
	}
	body := text(
		strong(problemTitle(problem)),
		caption(whereFound(problem)),
		plain(v.shortPath(problem.Detail)),
		plain(v.shortPath(nextStep(problem.Next))))
	buttons := slices.Concat(v.mendButtons(problem), v.fileButtons(problem), v.checkButtons(problem))
	return finding(problem.Status, tight(body, leading(buttons...)))
}

func nextStep(next string) string {
	if next == "" {
		return ""
	}
	return "Next: " + next
}

// mendButtons has the likeliest cure first.
func (v *findingView) mendButtons(problem grid.Problem) (buttons []fyne.CanvasObject) {
	if len(problem.Repairs) > 0 {
		buttons = append(buttons, primaryButton("Fix", nil, func() { v.repairs.fix(v.onRepaired, problem.Repairs...) }))
	}
	if _, isRegistered := rowNamed(v.snapshot.Grid, problem.Server); !isRegistered {
		return buttons
	}
	if problem.Cause == diagnose.ToolsChanged {
		return append(buttons, primaryButton("Show the changes", nil, func() { v.showTools(problem.Server) }))
	}
	if oauth.WaitsForUser(problem.Cause) || problem.Cause == oauth.NoRegistration { // which leads to the field for a client ID
		buttons = append(buttons, primaryButton("Sign in", nil, func() { v.signIn(problem) }))
	}
	if diagnose.IsAboutVariable(problem.Cause) {
		buttons = append(buttons, widget.NewButton("Set the variable", func() { v.editor.open(problem.Server, problem.Detail) }))
	}
	return append(buttons, widget.NewButton("Edit", func() { v.editor.open(problem.Server, "") }))
}

func (v *findingView) signIn(problem grid.Problem) {
	v.signIns.mend(problem, func() { v.check(problem.Server) })
}

// fileButtons offers a choice if the problem is in several files.
func (v *findingView) fileButtons(problem grid.Problem) []fyne.CanvasObject {
	const label = "Open the file"
	var files []choice
	for _, path := range slices.Compact(slices.Sorted(slices.Values(problem.Paths))) {
		files = append(files, choice{v.shortPath(path), func() { openOutside(v.shell, path) }})
	}
	if len(files) == 0 {
		return nil
	}
	button := widget.NewButton(label, files[0].act)
	if len(files) > 1 {
		button.OnTapped = func() { showMenuUnder(button, v.window, menuItems(files)) }
	}
	return []fyne.CanvasObject{button}
}

func (v *findingView) checkButtons(problem grid.Problem) []fyne.CanvasObject {
	if problem.Server == "" {
		return nil
	}
	return []fyne.CanvasObject{widget.NewButton("Check again", func() { v.check(problem.Server) })}
}

func rowNamed(shown grid.Grid, name string) (row grid.Row, found bool) {
	at := slices.IndexFunc(shown.Servers, func(row grid.Row) bool { return row.Name == name })
	if at < 0 {
		return grid.Row{}, false
	}
	return shown.Servers[at], true
}
