package signin

import (
	"context"
	"os/exec"

	"mcpdesk/app/desktop"
	"mcpdesk/runtime/launch"
	"mcpdesk/runtime/oauth"
)

// ForEditor gives the tokens to an editor's child. When a sign-in is lost, one of all such processes opens the browser.
func (s Service) ForEditor() *oauth.Authorizer {
	return &oauth.Authorizer{Store: s.store(), OnNeed: func(ctx context.Context, server string) {
		if desktop.HasBrowser() && s.store().ClaimPrompt(ctx, server) {
			s.startLogin(server)
		}
	}}
}

// startLogin leaves the sign-in to a process of its own, as an editor may end this one at any moment.
// If that cannot be started, the editor's error and the tray still say what to do.
func (s Service) startLogin(server string) {
	program, err := s.Program.Running()
	if err != nil {
		return
	}
	login := exec.Command(program, "login", oauth.Canonical(server), "--home", s.Home.Dir) //nolint:noctx // it outlives us
	login.SysProcAttr = launch.Detached()
	if login.Start() == nil {
		go func() { _ = login.Wait() }() // nobody waits for its outcome
	}
}
