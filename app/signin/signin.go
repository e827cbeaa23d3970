// Package signin signs the user in to a remote server, once for every command and every editor.
package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/oauth"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// Service signs in and out. It keeps to a server's URL: a name only leads to that.
type Service struct {
	Home     state.Home
	Program  state.Program
	Settings state.Store
	Servers  servers.Service
}

func (s Service) store() oauth.Store { return oauth.Store{Dir: s.Home.Host.SignInFolder} }

// Remote is a server that has a URL. It has not been called.
type Remote struct {
	// Name is empty if a URL was given. URL has its secrets masked.
	Name, URL string
	// Unshared names the editors whose entries call it by themselves, and not through MCP Desk.
	Unshared []string

	server client.Server
}

// ErrNoURL is for a server that has nothing to sign in to.
var ErrNoURL = errors.New("runs a command, and only a server with a URL has a sign-in")

// Find takes a URL, or the name of a server in the scope.
func (s Service) Find(ctx context.Context, scope edits.Scope, nameOrURL string) (Remote, error) {
	nameOrURL = strings.TrimSpace(nameOrURL)
	if strings.Contains(nameOrURL, "://") {
		entry, err := servers.Spec{URL: nameOrURL}.Entry()
		if err != nil {
			return Remote{}, err
		}
		return remoteOf(s.Home.Host, entry, "")
	}
	project, err := s.Settings.ProjectOrChosen(scope.Project)
	if err != nil {
		return Remote{}, err
	}
	server, err := s.Servers.Find(scope, nameOrURL)
	if err != nil {
		return Remote{}, err
	}
	entries := slices.DeleteFunc(slices.Clone(server.Entries), func(e ideconfig.Entry) bool { return e.RemoteURL() == "" || !e.InForce() })
	if len(entries) == 0 {
		return Remote{}, fmt.Errorf("%s %w", server.Name, ErrNoURL)
	}
	remote, err := remoteOf(s.Home.NewShell(ctx).Host, entries[0], project)
	for _, entry := range entries {
		if isAnother(entry, entries[0]) {
			return Remote{}, usage.Errorf("%s has one URL in %s and another in %s: choose with --editor",
				server.Name, entries[0].File.Editor.Name, entry.File.Editor.Name)
		}
		if !entry.UsesOurSignIn() {
			remote.Unshared = append(remote.Unshared, entry.File.Editor.Name)
		}
	}
	remote.Unshared = slices.Compact(remote.Unshared)
	return remote, err
}

// isAnother cannot tell where a URL has a variable, which each editor spells in its own way.
func isAnother(entry, first ideconfig.Entry) bool {
	hasVariable := redact.VariablePattern.MatchString(entry.RemoteURL() + " " + first.RemoteURL())
	return !hasVariable && oauth.Canonical(entry.RemoteURL()) != oauth.Canonical(first.RemoteURL())
}

func remoteOf(host ideconfig.Host, entry ideconfig.Entry, project string) (Remote, error) {
	if upstream, isConnect := host.Fill(entry, project).Upstream(); isConnect {
		entry = ideconfig.Entry{Server: upstream}
	}
	server, err := client.ServerOfEntry(host, entry, project)
	remote := RemoteAt(server)
	remote.Name = entry.Name
	return remote, err
}

// RemoteAt is for a server that has been found already.
func RemoteAt(server client.Server) Remote {
	return Remote{URL: redact.Text(oauth.Canonical(server.URL)), server: server}
}

// Status calls nobody.
func (s Service) Status(remote Remote) oauth.Status {
	return masked(s.store().Status(remote.server.URL))
}

// All lists the servers that the user has signed in to, or that have asked for it.
func (s Service) All() []oauth.Status {
	all := s.store().All()
	for i := range all {
		all[i] = masked(all[i])
	}
	return all
}

func masked(status oauth.Status) oauth.Status {
	status.Server = redact.Text(status.Server)
	return status
}

// Login waits until the user has signed in. The login's Server is the remote's.
func (s Service) Login(ctx context.Context, remote Remote, login oauth.Login) (oauth.Status, error) {
	if err := checkClient(&login.Client); err != nil {
		return oauth.Status{}, err
	}
	login.Server = remote.server.URL
	login.Scopes = strings.Fields(strings.Join(login.Scopes, " "))

	answer := askForChallenge(ctx, remote.server)
	known := s.store().Status(login.Server)
	if answer != nil && !wire.IsDenial(answer) && known.Issuer == "" && known.Need == nil {
		return oauth.Status{}, answer
	}
	status, err := s.store().Login(ctx, login)
	if answer == nil && known.Issuer == "" && wire.CauseOf(err) == oauth.MetadataMissing {
		return status, fmt.Errorf("%s answers without a sign-in, and offers none: there is nothing to do", cmp.Or(remote.Name, remote.URL))
	}
	return masked(status), err
}

func checkClient(given *oauth.Client) error {
	given.ID, given.Secret, given.Redirect = strings.TrimSpace(given.ID), strings.TrimSpace(given.Secret), strings.TrimSpace(given.Redirect)
	if given.Secret != "" && given.ID == "" {
		return usage.Errorf("a client secret needs its client ID: give that too")
	}
	if given.Redirect == "" {
		return nil
	}
	if err := oauth.CheckRedirect(given.Redirect); err != nil {
		return usage.Wrap(err)
	}
	return nil
}

// askForChallenge goes as far as an editor would, so that the server says where to sign in and with which scopes.
// The store keeps what it says.
func askForChallenge(ctx context.Context, server client.Server) error {
	server.Headers = maps.Clone(server.Headers)
	maps.DeleteFunc(server.Headers, func(name, _ string) bool { return strings.EqualFold(name, "Authorization") })
	ctx, cancel := context.WithTimeout(ctx, client.StartTimeout)
	defer cancel()
	session, err := server.Open(ctx, client.Options{})
	if err != nil {
		return err
	}
	defer session.Close()
	_, err = session.Tools(ctx)
	return server.HideIn(err)
}

// Logout forgets the sign-in, and says in a sentence what became of it.
func (s Service) Logout(ctx context.Context, remote Remote) (string, error) {
	wasSignedIn, isRevoked, err := s.store().Logout(ctx, remote.server.URL)
	switch {
	case err != nil:
		return "", err
	case !wasSignedIn:
		return "You were not signed in to " + remote.URL + ".", nil
	case !isRevoked:
		return "Signed out of " + remote.URL + ". Its service did not confirm that the tokens are revoked: you can end MCP Desk's access in your account there.", nil
	}
	return "Signed out of " + remote.URL + ", and the tokens are revoked.", nil
}

// Describe says in a few words how a sign-in stands.
func Describe(status oauth.Status) string {
	switch {
	case status.Need != nil:
		return diagnose.TitleOf(status.Need.Cause)
	case !status.SignedIn:
		return "Not signed in"
	case !status.Ends.IsZero():
		return "Signed in until " + status.Ends.Local().Format("2 January, 15:04")
	}
	return "Signed in"
}
