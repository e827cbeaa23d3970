//go:build cgo

package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/catalog"
	"mcpdesk/app/catalog/registry"
)

// kindTitles say what each of a registry's kinds means to whoever runs it.
var kindTitles = map[string]string{
	"npm":               "An npm package, run by npx",
	"pypi":              "A Python package, run by uvx",
	"oci":               "A container, run by Docker or Podman",
	"nuget":             "A NuGet package, run by dnx",
	registry.KindBundle: "A bundle, downloaded now",
	registry.KindRemote: "A remote server, reached by its URL",
}

// listingRow is one result of a search.
func (s *registrySearch) listingRow(listing catalog.Listing) fyne.CanvasObject {
	facts := slices.Concat([]string{listing.Version}, listing.Kinds, []string{listing.Title})
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	lines := []*widget.TextSegment{strong(flat(listing.Name)), plain(listing.Description), caption(strings.Join(facts, " · "))}
	if listing.Status == registry.Deprecated {
		lines = append(lines, warningCaption("Its publisher has deprecated it."))
	}
	if listing.Reason != "" {
		return text(append(lines, warningCaption("It cannot be installed, as "+flat(listing.Reason)+"."))...)
	}
	button := s.installButton(listing)
	s.firstButton = cmp.Or(s.firstButton, button)
	return withTrailing(text(lines...), padded(0, gap/2, middle(button)))
}

// installButton opens a menu if the server can be run in several ways.
func (s *registrySearch) installButton(listing catalog.Listing) *dialogButton {
	var ways []choice
	for _, kind := range listing.Kinds {
		ways = append(ways, choice{cmp.Or(kindTitles[kind], kind), func() { s.install(listing.Name, kind) }})
	}
	if len(ways) == 1 {
		return newDialogButton("Install…", ways[0].act)
	}
	button := newDialogButton("Install as", nil)
	button.Icon = theme.MenuDropDownIcon()
	button.IconPlacement = widget.ButtonIconTrailingText
	button.OnTapped = func() { showMenuUnder(button, s.window, menuItems(ways)) }
	return button
}
