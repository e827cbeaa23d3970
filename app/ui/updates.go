//go:build cgo

package ui

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/catalog"
	"mcpdesk/app/catalog/registry"
	"mcpdesk/app/edits"
)

const lookingForUpdates = "Looking for updates"

// updatesPage lists the servers that have a newer version, or were withdrawn. It opens in the grid's place.
type updatesPage struct {
	*shell
	catalog catalog.Service
	edits   *editRunner
	changer *serverChanger
	onLeave func()

	root   fyne.CanvasObject
	list   *fyne.Container
	footer *widget.RichText

	// refreshRemark says why the last refresh has failed.
	refreshRemark string
	request       int // numbers the comparisons, so that a slow one cannot overwrite a later one
	drawn         *catalog.Updates
}

func newUpdatesPage(sh *shell, service catalog.Service, runner *editRunner, changer *serverChanger) *updatesPage {
	p := &updatesPage{shell: sh, catalog: service, edits: runner, changer: changer, list: container.NewStack(), footer: text()}
	body := container.NewBorder(nil, p.footer, nil, nil, card(container.NewVScroll(p.list)))
	p.root = pageFrame("Updates", "Your servers, compared with the registry.", body,
		backButton(func() { p.onLeave() }),
		newDialogButton("Look again", p.look))
	return p
}

func (p *updatesPage) content() fyne.CanvasObject { return p.root }

func (p *updatesPage) draw(app.Snapshot) { p.compare() }

// look is all that calls the registry.
func (p *updatesPage) look() {
	p.request++
	p.drawn = nil
	setText(p.footer)
	showWrapped(p.list, emptyState("Asking the registry…", ""))
	progress := p.jobs.progressOf(lookingForUpdates)
	p.jobs.run(lookingForUpdates, func(ctx context.Context) (func(), error) {
		state, err := p.catalog.Refresh(ctx, progress)
		return func() {
			p.refreshRemark = state.Remark
			p.compare()
		}, err
	})
}

// compare goes by the copy as it is, so that the list can follow each edit and undo.
func (p *updatesPage) compare() {
	if p.jobs.isRunning(lookingForUpdates) {
		return
	}
	p.request++
	request := p.request
	p.work.background(func() func() {
		found, err := p.catalog.FindUpdates(p.work.ctx, edits.Scope{}, catalog.Refreshing{Forbidden: true})
		return func() {
			switch {
			case request != p.request:
			case errors.Is(err, catalog.ErrNoCopy):
				showWrapped(p.list, emptyState("There is no copy of the registry to compare with", "Press Look again to fetch one."))
			case err != nil:
				p.drawn = nil
				showWrapped(p.list, emptyState("Your servers could not be compared", sentence(p.shortPath(err.Error()))))
			case !reflect.DeepEqual(p.drawn, &found):
				p.drawUpdates(found)
			}
		}
	})
}

func (p *updatesPage) drawUpdates(found catalog.Updates) {
	p.drawn = &found
	if len(found.Updates) == 0 {
		show(p.list, emptyState("No newer version was found", "None of your servers was withdrawn, either."))
	} else {
		show(p.list, rows(capped(found.Updates, p.updateRow)))
	}
	var unknown string
	if len(found.Unknown) > 0 {
		unknown = "Not compared, as the registry lacks them or their entries name no version: " + flat(strings.Join(found.Unknown, ", ")) + "."
	}
	setText(p.footer, caption(unknown), describeCopy(found.CopyState, p.refreshRemark))
	refreshWrapped(p.root)
}

func (p *updatesPage) updateRow(update catalog.Update) fyne.CanvasObject {
	lines := []*widget.TextSegment{strong(flat(update.Server))}
	var buttons []fyne.CanvasObject
	if update.Status == registry.Deleted {
		buttons = append(buttons, newDialogButton("Remove…", func() { p.changer.remove(update.Server) }))
	} else if update.Latest != "" {
		lines = append(lines, plain(flat(fmt.Sprintf("%s can be updated to %s.", update.Installed, update.Latest))))
		buttons = append(buttons, newDialogButton("Update…", func() { p.preview(update.Server) }))
	}
	if update.Status == registry.Deleted || update.Status == registry.Deprecated {
		lines = append(lines, warningCaption(sentence("It was "+update.State())))
	}
	lines = append(lines, caption(flat(update.Listed+" · in "+strings.Join(update.Editors, ", "))))
	return withTrailing(text(lines...), padded(0, gap/2, middle(buttons...)))
}

func (p *updatesPage) preview(server string) {
	asItIs := catalog.Refreshing{Forbidden: true, Progress: p.jobs.progressOf(planning)}
	p.edits.preview(proposal{
		title: "Update " + shortTitle(server),
		verb:  "Update",
		doing: "Updating " + shortTitle(server),
		plan: func(ctx context.Context) (*edits.Edit, error) {
			return p.catalog.PlanUpdate(ctx, edits.Scope{}, server, asItIs)
		},
		onMade: p.compare,
	})
}
