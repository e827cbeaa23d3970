//go:build cgo

package ui

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/bridge"
	"mcpdesk/app/edits"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
)

// bridgeView lists what the bridge could offer, each with the switch that allows it.
func (p *serversPage) bridgeView(providers bridge.Providers) fyne.CanvasObject {
	u, companion := p.ui, "Extensions also need the companion, and an open window."
	if len(providers.Companion) > 0 {
		companion = "The companion is in " + strings.Join(providers.Companion, ", ") + "."
	}
	items := []fyne.CanvasObject{container.NewBorder(nil, nil, nil, middle(
		widget.NewButton("Install companion", u.installCompanion),
		widget.NewButton("Register bridge", func() {
			u.previewEdit("Register the bridge", "Register", func(ctx context.Context) (*edits.Edit, error) {
				return u.services.BridgeRegistrar.Plan(ctx, edits.Scope{}, 0)
			})
		})), text(plain("The bridge offers any MCP client the tools that you allow."), caption(companion)))}
	for _, note := range providers.Notes {
		items = append(items, finding(diagnose.Warn, text(caption(u.services.Home.ShortPath(note)))))
	}
	for _, provider := range providers.All[:min(len(providers.All), mostServerRows)] {
		items = append(items, p.providerRow(provider))
	}
	if len(providers.All) == 0 {
		items = append(items, emptyState("There is nothing to offer yet", "Add a server, or install an extension that has tools for chat."))
	}
	return card(rows(items))
}

func (p *serversPage) providerRow(provider bridge.Provider) fyne.CanvasObject {
	u, kind, what := p.ui, "Server", provider.Target
	if provider.IsExtension() {
		kind, what = strings.TrimSpace("Extension "+provider.Name), strings.Join(provider.Tools, ", ")
	}
	allow := &widget.Check{Text: "Allow", Checked: provider.Allowed}
	allow.OnChanged = func(on bool) {
		u.background(func() func() {
			if err := u.services.Providers.Allow(provider, on); err != nil {
				return func() {
					allow.Checked = !on
					allow.Refresh()
					u.fail("That could not be saved", err)
				}
			}
			return func() {
				u.say(fmt.Sprintf("The bridge %s offers %s.", map[bool]string{true: "now", false: "no longer"}[on], flat(provider.ID)), true)
			}
		})
	}
	return container.NewBorder(nil, nil, nil, middle(allow, widget.NewButton("Tools", func() { p.showTools(workbench.Selector{Name: provider.ID}) })),
		oneLine(plain(flat(provider.ID)), caption(flat(u.services.Home.ShortPath(what))), caption(flat(kind+" · "+strings.Join(provider.Editors, ", ")))))
}

func (u *ui) installCompanion() {
	u.job("Installing the companion", func(ctx context.Context) (func(), error) {
		trial, err := u.services.Companion.Install(ctx, "")
		if err != nil {
			return nil, err
		}
		return func() {
			u.say(trial.Summary, trial.OK)
			u.showReport("Install companion", questionWidth, trialView(trial))
		}, nil
	})
}
