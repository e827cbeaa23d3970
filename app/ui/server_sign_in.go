//go:build cgo

package ui

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers/grid"
	"mcpdesk/app/signin"
	"mcpdesk/runtime/oauth"
)

// signInSection is the part of a remote server's page that signs in and out, and has the editors share the sign-in.
type signInSection struct {
	*shell
	service signin.Service
	edits   *editRunner

	root    fyne.CanvasObject
	about   *widget.RichText
	share   *tickBox
	signOut *widget.Button

	name     string
	remote   signin.Remote
	isShared bool
	request  int // numbers the reads, so that a slow one cannot overwrite a later one
}

func newSignInSection(sh *shell, signIns *signInRunner, runner *editRunner) *signInSection {
	s := &signInSection{shell: sh, service: signIns.service, edits: runner, about: text(), share: newTickBox("Share with editors", false)}
	s.share.OnChanged = s.turnSharing
	s.signOut = widget.NewButton("Sign out", s.logout)
	request := func() signInRequest { return signIns.requestFor(s.name, edits.Scope{}, nil) }
	signIn := widget.NewButton("Sign in", func() { signIns.start(request()) })
	options := quietButton("Options…", func() { signIns.askForOptions(request(), "") })
	s.root = withTrailing(s.about, middle(s.share, options, signIn, s.signOut))
	return s
}

func (s *signInSection) content() fyne.CanvasObject { return s.root }

// draw reads in the background, as a URL with a variable needs the user's shell.
func (s *signInSection) draw(name string, entries []grid.Detail) {
	s.request++
	request := s.request
	if name != s.name {
		s.name = name
		s.drawState(signin.Remote{}, oauth.Status{}, caption("Reading…"))
	}
	s.isShared = slices.ContainsFunc(entries, func(entry grid.Detail) bool { return entry.SharesSignIn })
	s.drawBox()
	hasURL := slices.ContainsFunc(entries, func(entry grid.Detail) bool { return entry.IsURL })
	reveal(s.root, hasURL)
	if !hasURL {
		return
	}
	s.work.background(func() func() {
		remote, err := s.service.Find(s.work.ctx, edits.Scope{}, name)
		status := s.service.Status(remote)
		return func() {
			switch {
			case request != s.request:
			case err != nil:
				s.drawState(signin.Remote{}, oauth.Status{}, warningCaption(sentence(flat(err.Error()))))
			default:
				s.drawState(remote, status, signInLine(status), caption(describeSharing(entries)))
			}
		}
	})
}

func (s *signInSection) drawState(remote signin.Remote, status oauth.Status, lines ...*widget.TextSegment) {
	s.remote = remote
	enable(s.signOut, status.SignedIn || status.Need != nil && status.Issuer != "")
	setText(s.about, append([]*widget.TextSegment{strong("Sign-in")}, lines...)...)
	refreshWrapped(s.window.Content())
}

func signInLine(status oauth.Status) *widget.TextSegment {
	state := signin.Describe(status)
	switch {
	case status.Need != nil:
		return warningCaption(state + ".")
	case status.SignedIn && len(status.Scopes) > 0:
		return caption(state + ". Scopes: " + flat(strings.Join(status.Scopes, " ")) + ".")
	}
	return caption(state + ".")
}

// describeSharing goes by the same entries as the tick box, so that the two never disagree.
func describeSharing(entries []grid.Detail) string {
	var shared, unshared []string
	for _, entry := range entries {
		if entry.UsesSignIn {
			shared = append(shared, entry.EditorName)
		} else if entry.IsURL {
			unshared = append(unshared, entry.EditorName)
		}
	}
	var sentences []string
	if len(shared) > 0 {
		sentences = append(sentences, "Shared with "+strings.Join(slices.Compact(shared), ", ")+".")
	}
	if len(unshared) > 0 {
		sentences = append(sentences, "Not shared with "+strings.Join(slices.Compact(unshared), ", ")+".")
	}
	return strings.Join(sentences, " ")
}

func (s *signInSection) drawBox() {
	s.share.Checked = s.isShared // the setter would act as if the user had chosen
	s.share.Refresh()
}

func (s *signInSection) turnSharing(on bool) {
	s.drawBox() // it follows the files, as the edit may be refused or cancelled
	name := s.name
	wanted := proposal{title: "Stop sharing the sign-in to " + shortTitle(name), doing: "Ending the sharing of the sign-in"}
	if on {
		wanted = proposal{title: "Share the sign-in to " + shortTitle(name), doing: "Sharing the sign-in"}
	}
	wanted.plan = func(ctx context.Context) (*edits.Edit, error) {
		return s.service.Servers.PlanSharing(ctx, edits.Scope{}, name, on)
	}
	s.edits.apply(wanted)
}

func (s *signInSection) logout() {
	remote := s.remote
	s.jobs.run("Signing out of "+shortTitle(s.name), func(ctx context.Context) (func(), error) {
		outcome, err := s.service.Logout(ctx, remote)
		if err != nil {
			return nil, err
		}
		return func() { s.status.say(outcome, true) }, nil
	})
}
