//go:build cgo

package ui

import (
	"context"
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app"
	"mcpdesk/app/catalog"
)

// findingOffer is the job that reads a registry's row or a bundle.
const findingOffer = "Reading what the server needs"

// addPage adds a server from the registry, from pasted text or from a bundle. It opens in the grid's place.
type addPage struct {
	*shell
	catalog   catalog.Service
	adder     *serverAdder
	onLeave   func()
	isInSight func() bool

	stage  *fyne.Container // holds home, or an install form
	home   fyne.CanvasObject
	tabs   *tabStrip
	search *registrySearch
	paste  *pasteForm
}

func newAddPage(sh *shell, service catalog.Service, adder *serverAdder) *addPage {
	p := &addPage{shell: sh, catalog: service, adder: adder, tabs: newTabStrip()}
	p.search = newRegistrySearch(sh, service, p.installListed)
	p.paste = newPasteForm(sh, adder, p.leave)
	p.tabs.add("Search the registry", p.search.root)
	p.tabs.add("Paste anything", p.paste.root)
	p.tabs.onOpen = p.focusTab
	p.home = pageFrame("Add a server", "From the registry, a README or a bundle.", p.tabs.content,
		backButton(p.leave),
		newDialogButton("Open a bundle…", p.askForBundle))
	p.stage = container.NewStack(p.home)
	return p
}

func (p *addPage) content() fyne.CanvasObject { return p.stage }

func (p *addPage) draw(snapshot app.Snapshot) { p.paste.draw(snapshot.Grid) }

// start shows the tabs as they were left.
func (p *addPage) start() {
	show(p.stage, p.home)
	p.search.searchCopy()
	p.focusTab()
}

func (p *addPage) focusTab() {
	refreshWrapped(p.home)
	if p.tabs.isOpen(p.paste.root) {
		p.paste.open("")
	} else {
		p.window.Canvas().Focus(p.search.words)
	}
}

func (p *addPage) leave() {
	show(p.stage, p.home) // an install form may hold secrets
	p.onLeave()
}

func (p *addPage) goBack() {
	if p.stage.Objects[0] == p.home {
		p.leave()
	} else {
		p.start()
	}
}

func (p *addPage) installListed(name, kind string) {
	source := catalog.Source{Text: name, Kind: kind, Progress: p.jobs.progressOf(findingOffer)}
	p.jobs.run(findingOffer, func(ctx context.Context) (func(), error) {
		offer, err := p.catalog.Find(ctx, source)
		if err != nil {
			return nil, err
		}
		return func() { p.openOffer(offer) }, nil
	})
}

func (p *addPage) askForBundle() {
	path := newField()
	path.PlaceHolder = "A .mcpb file"
	choose := newDialogButton("Choose…", func() { p.dialogs.pickFile(path.SetText) })
	hash := newField()
	hash.PlaceHolder = "Optional: the hash that its publisher gives"

	form := &formDialog{dialogs: p.dialogs, title: "Open a bundle", first: path}
	form.body = container.NewVBox(labelled("File", withTrailing(path, choose)), labelled("SHA-256", hash))
	form.choices = []choice{{"Open", func() { p.openBundle(path.Text, strings.TrimSpace(hash.Text), form) }}}
	form.open("")
}

func (p *addPage) openBundle(path, hash string, form *formDialog) {
	if !catalog.IsBundlePath(path) { // anything else would be looked up in the registry
		form.open("Choose a file whose name ends in .mcpb.")
		return
	}
	p.jobs.run(findingOffer, func(ctx context.Context) (func(), error) {
		offer, err := p.catalog.Find(ctx, catalog.Source{Text: path, SHA256: hash})
		if err := errors.Join(err, ctx.Err()); err != nil {
			return proposal{form: form}.refuse(err)
		}
		return func() { p.openOffer(offer) }, nil
	})
}

func (p *addPage) openOffer(offer catalog.Offer) {
	if !p.isInSight() {
		return // the user has gone on to something else
	}
	form := newInstallForm(p.shell, p.catalog, p.adder, offer, p.leave)
	back := backButton(p.start)
	back.Text = "Back"
	title := "Install " + shortTitle(offer.Name)
	showWrapped(p.stage, pageFrame(title, "It comes from "+flat(offer.Origin)+".", form.root, back))
	form.open("")
}
