//go:build cgo

package ui

import (
	"context"
	"reflect"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app"
	"mcpdesk/app/bridge"
	"mcpdesk/app/edits"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
)

// bridgeView lists what the bridge could offer, each with the switch that allows it.
type bridgeView struct {
	*shell
	providers bridge.Directory
	companion bridge.Companion
	registrar bridge.Registrar
	edits     *editRunner
	workbench *workbenchPage
	onLeave   func()

	root  fyne.CanvasObject
	stage *fyne.Container
	drawn *bridge.Providers // nil until it has first been drawn
}

func newBridgeView(sh *shell, services app.Services, runner *editRunner, bench *workbenchPage) *bridgeView {
	v := &bridgeView{
		shell:     sh,
		providers: services.Providers,
		companion: services.Companion,
		registrar: services.BridgeRegistrar,
		edits:     runner,
		workbench: bench,
		stage:     container.NewVBox(),
	}
	v.root = pageFrame("Tool bridge", "One server that offers the tools of others.", container.NewVScroll(v.stage),
		backButton(func() { v.onLeave() }))
	return v
}

func (v *bridgeView) content() fyne.CanvasObject { return v.root }

func (v *bridgeView) draw(snapshot app.Snapshot) {
	if !reflect.DeepEqual(v.drawn, &snapshot.Providers) {
		v.drawn = &snapshot.Providers
		show(v.stage, v.list(snapshot.Providers))
		refreshWrapped(v.root)
	}
}

func (v *bridgeView) list(providers bridge.Providers) fyne.CanvasObject {
	items := []fyne.CanvasObject{v.introduction(providers.Companion)}
	for _, note := range providers.Notes {
		items = append(items, finding(diagnose.Warn, text(caption(v.shortPath(note)))))
	}
	items = append(items, capped(providers.All, v.providerRow)...)
	if len(providers.All) == 0 {
		const hint = "Add a server, or install an extension that has tools for chat."
		items = append(items, emptyState("There is nothing to offer yet", hint))
	}
	return card(rows(items))
}

func (v *bridgeView) introduction(editorsWithCompanion []string) fyne.CanvasObject {
	companion := "Extensions also need the companion, and an open window."
	if len(editorsWithCompanion) > 0 {
		companion = "The companion is in " + strings.Join(editorsWithCompanion, ", ") + "."
	}
	about := text(plain("The bridge offers any MCP client the tools that you allow."), caption(companion))
	return withTrailing(about, middle(
		widget.NewButton("Install companion", v.installCompanion),
		widget.NewButton("Register bridge", v.register)))
}

func (v *bridgeView) providerRow(provider bridge.Provider) fyne.CanvasObject {
	kind := "Server"
	offers := provider.Target
	if provider.IsExtension() {
		kind = strings.TrimSpace("Extension " + provider.Name)
		offers = strings.Join(provider.Tools, ", ")
	}
	about := oneLine(
		plain(flat(provider.ID)),
		caption(flat(v.shortPath(offers))),
		caption(flat(kind+" · "+strings.Join(provider.Editors, ", "))))

	allow := &widget.Check{Text: "Allow", Checked: provider.Allowed}
	allow.OnChanged = func(allowed bool) { v.saveAllowed(provider, allowed, allow) }
	showTools := widget.NewButton("Tools", func() { v.workbench.connect(workbench.Selector{Name: provider.ID}) })
	return withTrailing(about, middle(allow, showTools))
}

// saveAllowed puts the tick box back if the choice cannot be saved.
func (v *bridgeView) saveAllowed(provider bridge.Provider, allowed bool, box *widget.Check) {
	message := "The bridge no longer offers " + flat(provider.ID) + "."
	if allowed {
		message = "The bridge now offers " + flat(provider.ID) + "."
	}
	v.work.background(func() func() {
		if err := v.providers.Allow(provider, allowed); err != nil {
			return func() {
				box.Checked = !allowed
				box.Refresh()
				v.dialogs.fail("That could not be saved", err)
			}
		}
		return func() { v.status.say(message, true) }
	})
}

func (v *bridgeView) register() {
	v.edits.preview(proposal{
		title: "Register the bridge",
		verb:  "Register",
		doing: "Registering the bridge",
		plan:  func(ctx context.Context) (*edits.Edit, error) { return v.registrar.Plan(ctx, edits.Scope{}, 0) },
	})
}

func (v *bridgeView) installCompanion() {
	v.jobs.run("Installing the companion", func(ctx context.Context) (func(), error) {
		report, err := v.companion.Install(ctx, "")
		if err != nil {
			return nil, err
		}
		return func() {
			v.status.say(report.Summary, report.OK)
			v.dialogs.showReport("Install companion", questionWidth, checklistView(report))
		}, nil
	})
}
