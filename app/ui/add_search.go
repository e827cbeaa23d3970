//go:build cgo

package ui

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/catalog"
)

const fetchingRegistry = "Fetching the registry"

// registrySearch searches the local copy of the registry at each key. Only Enter and its button call the registry.
type registrySearch struct {
	*shell
	catalog catalog.Service
	install func(name, kind string)

	root    *fyne.Container
	words   *textField
	fetch   *dialogButton
	results *container.Scroll
	footer  *widget.RichText

	isSearching bool
	// isOutdated says that the words or the copy have changed since the running search began.
	isOutdated bool
	isWhole    bool // whether the copy has ever been fetched to its end
	// refreshRemark says why the last refresh has failed.
	refreshRemark string
	// firstButton is that of the best result that can be installed, or is nil.
	firstButton *dialogButton
}

func newRegistrySearch(sh *shell, service catalog.Service, install func(name, kind string)) *registrySearch {
	s := &registrySearch{shell: sh, catalog: service, install: install, words: newField(), footer: text()}
	s.words.PlaceHolder = "Search by name or description"
	s.words.OnChanged = func(string) { s.searchCopy() }
	s.words.OnSubmitted = func(string) { s.submit() }
	s.fetch = newDialogButton("Search", s.refresh)
	s.results = container.NewVScroll(tight())
	top := padded(gap/3, 0, withTrailing(s.words, s.fetch))
	s.root = withTopFirst(top, container.NewBorder(nil, s.footer, nil, nil, card(s.results)))
	return s
}

func (s *registrySearch) submit() {
	if !s.isWhole {
		s.refresh()
	} else if s.firstButton != nil {
		s.window.Canvas().Focus(s.firstButton)
	}
}

func (s *registrySearch) refresh() {
	progress := s.jobs.progressOf(fetchingRegistry)
	s.jobs.run(fetchingRegistry, func(ctx context.Context) (func(), error) {
		state, err := s.catalog.Refresh(ctx, progress)
		return func() {
			s.refreshRemark = state.Remark
			s.searchCopy() // even a cancelled refresh keeps what it has fetched
		}, err
	})
	s.searchCopy()
}

// searchCopy runs one search at a time, so that fast typing neither piles searches up nor shows an older one last.
func (s *registrySearch) searchCopy() {
	s.isOutdated = s.isSearching
	if s.isSearching {
		return
	}
	s.isSearching = true
	words := strings.TrimSpace(s.words.Text)
	s.work.background(func() func() {
		found, err := s.catalog.Search(s.work.ctx, words, catalog.DefaultLimit, catalog.Refreshing{Forbidden: true})
		return func() {
			s.isSearching = false
			switch {
			case s.isOutdated:
				s.searchCopy()
			case err != nil:
				s.firstButton = nil
				s.showResults(emptyState("The search failed", sentence(s.shortPath(err.Error()))))
			default:
				s.draw(words, found)
			}
		}
	})
}

func (s *registrySearch) draw(words string, found catalog.Results) {
	s.isWhole = !found.Refreshed.IsZero()
	s.firstButton = nil
	if s.isWhole {
		s.fetch.SetText("Refresh")
	} else {
		s.fetch.SetText("Search")
	}
	s.drawFooter(words, found)
	switch {
	case found.Rows == 0 && s.jobs.isRunning(fetchingRegistry):
		s.showResults(emptyState("Fetching a copy of the registry…", "This is needed once. Later searches use the copy, and work offline."))
	case found.Rows == 0 && !s.isWhole:
		s.showResults(emptyState("Type what you look for, and press Enter",
			"Nothing contacts the registry until you search.\nThe first search fetches a copy, and later ones use it as you type, offline."))
	case words == "":
		s.showResults(emptyState("Type what you look for", "The search uses the copy on this machine. The registry does not vet its servers."))
	case found.Total == 0:
		s.showResults(emptyState("No server has all of those words", "Try fewer words, or paste the server from its README."))
	default:
		s.showResults(rows(capped(found.Servers, s.listingRow)))
	}
}

func (s *registrySearch) showResults(results fyne.CanvasObject) {
	s.results.Content = results
	s.results.Offset = fyne.Position{}
	refreshWrapped(s.root)
}

func (s *registrySearch) drawFooter(words string, found catalog.Results) {
	line := describeCopy(found.CopyState, s.refreshRemark)
	if words != "" && found.Total > len(found.Servers) {
		line.Text = fmt.Sprintf("These are the best %d of %s. %s", len(found.Servers), withCommas(found.Total), line.Text)
	}
	setText(s.footer, line)
}

// describeCopy gives the copy's age. The remark of a refresh that has failed has the age too, and takes its place.
func describeCopy(state catalog.CopyState, refreshRemark string) *widget.TextSegment {
	switch {
	case refreshRemark != "":
		return warningCaption(refreshRemark)
	case !state.Refreshed.IsZero():
		return caption("The copy of the registry was refreshed " + state.Age() + ".")
	case state.Rows > 0:
		return warningCaption("The copy has only " + withCommas(state.Rows) + " of the registry's servers so far, as its fetch was interrupted.")
	}
	return caption("There is no copy of the registry on this machine yet.")
}
