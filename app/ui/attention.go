//go:build cgo

package ui

import (
	"fmt"
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app"
	"mcpdesk/app/servers/grid"
	"mcpdesk/diagnose"
)

// attentionCard shows the gravest of what needs attention, over the grid.
type attentionCard struct {
	*shell
	findings *findingView
	showAll  func()
	content  *fyne.Container
	drawn    []grid.Problem
}

func newAttentionCard(sh *shell, findings *findingView, showAll func()) *attentionCard {
	return &attentionCard{shell: sh, findings: findings, showAll: showAll, content: tight()}
}

// draw reports whether anything has changed.
func (c *attentionCard) draw() bool {
	const mostShown = 2
	problems := problemsBesideDrift(c.snapshot)
	if reflect.DeepEqual(problems, c.drawn) {
		return false
	}
	c.drawn = problems
	c.content.Objects = nil
	if len(problems) == 0 {
		return true
	}
	var items []fyne.CanvasObject
	for _, problem := range problems[:min(len(problems), mostShown)] {
		items = append(items, c.findings.brief(problem))
	}
	if len(problems) > mostShown {
		label := fmt.Sprintf("Show all %d that need attention", len(problems))
		items = append(items, quietButton(label, c.showAll))
	}
	c.content.Objects = []fyne.CanvasObject{onSurface(true, padded(0, gap*2/3, rows(items))), atLeast(fyne.NewSize(0, gap/3))}
	return true
}

// problemsBesideDrift leaves out what the banner and the tray tell of already.
func problemsBesideDrift(snapshot app.Snapshot) []grid.Problem {
	return slices.DeleteFunc(snapshot.Grid.Problems(), func(problem grid.Problem) bool {
		return slices.ContainsFunc(snapshot.Drift, func(drift diagnose.Check) bool {
			if problem.Server == "" {
				return drift.Server == "" && slices.Contains(problem.Paths, drift.File)
			}
			return drift.Server == problem.Server && drift.Cause == problem.Cause
		})
	})
}

// attentionPage lists all that needs attention, in full.
type attentionPage struct {
	findings *findingView
	root     fyne.CanvasObject
	list     *fyne.Container
	drawn    *[]grid.Problem // nil until it has first been drawn
}

func newAttentionPage(findings *findingView, leave func()) *attentionPage {
	p := &attentionPage{findings: findings, list: container.NewStack()}
	p.root = pageFrame("Needs attention", "Worst first.", card(container.NewVScroll(p.list)), backButton(leave))
	return p
}

func (p *attentionPage) content() fyne.CanvasObject { return p.root }

func (p *attentionPage) draw(snapshot app.Snapshot) {
	problems := problemsBesideDrift(snapshot)
	if reflect.DeepEqual(p.drawn, &problems) {
		return
	}
	p.drawn = &problems
	if len(problems) == 0 {
		show(p.list, emptyState("Nothing needs attention any more", ""))
	} else {
		show(p.list, rows(capped(problems, p.findings.full)))
	}
	refreshWrapped(p.root)
}
