package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"time"

	"mcpdesk/runtime/wire"
)

const (
	// LoginTimeout leaves time for a password manager and a second factor.
	LoginTimeout = 10 * time.Minute

	offlineAccess = "offline_access"
	turnSuffix    = ".turn"
	turnInterval  = 200 * time.Millisecond
)

// ErrSuperseded ends a sign-in when a newer one to the same server begins, or the user signs out.
var ErrSuperseded = errors.New("a newer sign-in to this server, or a sign-out, has taken the place of this one")

var errTimedOut = errors.New("the browser did not come back in 10 minutes: sign in again")

// Login is one sign-in by a person.
type Login struct {
	Server string
	// Client has the ID, secret and redirect that the user gives, if any. Scopes take the place of those that the server names.
	Client Client
	Scopes []string

	// Show sends the user to the address at which they sign in.
	Show func(address string)
	// Pasted gives the addresses that the user has copied from their browser. It may be nil. Misfit hears of a wrong one.
	Pasted <-chan string
	Misfit func()
}

// Login waits until the user has signed in. The tokens of an earlier sign-in stay in use until then, and if it fails.
func (s Store) Login(ctx context.Context, login Login) (Status, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, LoginTimeout, errTimedOut)
	defer cancel()
	ctx, release, err := s.takeTurn(ctx, login.Server)
	if err != nil {
		return Status{}, err
	}
	defer release()
	signedIn, err := s.signIn(ctx, login)
	if err != nil {
		s.noteFailure(ctx, login.Server, err)
		return Status{}, cmp.Or(context.Cause(ctx), err)
	}
	saved, err := s.update(ctx, login.Server, func(known *record) error {
		*known = signedIn
		return nil
	})
	return saved.status(), err
}

// takeTurn ends any earlier sign-in to the server, in whatever process, and waits until that has let go of its port.
func (s Store) takeTurn(ctx context.Context, server string) (_ context.Context, release func(), _ error) {
	path, turn := s.path(server, turnSuffix), rand.Text()
	if err := cmp.Or(os.MkdirAll(s.Dir, 0o700), os.WriteFile(path, []byte(turn), 0o600)); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for ctx.Err() == nil {
			time.Sleep(turnInterval)
			if latest, _ := os.ReadFile(path); string(latest) != turn { // a sign-out removes it
				cancel(ErrSuperseded)
			}
		}
	}()
	unlock, err := s.lock(ctx, server, ".login")
	if err != nil {
		cancel(err)
		return nil, nil, context.Cause(ctx)
	}
	return ctx, func() {
		cancel(nil)
		unlock()
	}, nil
}

// noteFailure keeps a refused scope for the diagnosis, as only a sign-in shows it.
func (s Store) noteFailure(ctx context.Context, server string, err error) {
	failure, isFailure := errors.AsType[*wire.Failure](err)
	if !isFailure || failure.Cause != ScopeRefused {
		return
	}
	_, _ = s.update(ctx, server, func(known *record) error { // the user has been told
		if known.Need != nil {
			known.Need.Cause, known.Need.Detail = failure.Cause, failure.Detail
		}
		return nil
	})
}

func (s Store) signIn(ctx context.Context, login Login) (record, error) {
	known, err := s.update(ctx, login.Server, func(known *record) error {
		if known.Need != nil {
			known.Need.Prompted = true // the user is on it
		}
		return nil
	})
	if err != nil {
		return record{}, err
	}
	challenge := known.challenge()
	provider, err := Discover(ctx, login.Server, challenge)
	if err != nil {
		return record{}, err
	}
	client, back, err := s.prepare(ctx, provider, login, known)
	if err != nil {
		return record{}, err
	}
	defer back.close()
	service := provider.Service
	fresh := record{
		Version: recordFormat, Server: known.Server, Resource: provider.Resource, MetadataURL: challenge.MetadataURL, Client: client,
		Issuer: service.Issuer, TokenEndpoint: service.TokenEndpoint, RevocationEndpoint: service.RevocationEndpoint,
		Asked: provider.chooseScopes(login.Scopes, challenge, known),
	}
	fresh.Grant, err = provider.authorize(ctx, fresh, back, login)
	return fresh, err
}

// prepare gives the client to sign in as, and listens for its redirect.
func (s Store) prepare(ctx context.Context, provider Provider, login Login, known record) (Client, *callback, error) {
	client, err := provider.chooseClient(login.Client, known)
	if err != nil {
		return Client{}, nil, err
	}
	isUsers := client.ID != "" && !client.Registered
	redirect := cmp.Or(client.Redirect, anyPortRedirect)
	if isUsers {
		redirect = cmp.Or(client.Redirect, DefaultRedirect)
	}
	back, err := listenAt(ctx, redirect, rand.Text())
	if isOurChoice := login.Client.Redirect == "" && (!isUsers || client.Redirect == ""); err != nil && isOurChoice {
		back, err = listenAt(ctx, anyPortRedirect, rand.Text()) // most services take any port of this machine
	}
	switch {
	case err != nil:
		return Client{}, nil, err
	case isUsers:
	case client.ID != "" && back.redirect == client.Redirect:
		_, err = s.update(ctx, login.Server, func(known *record) error {
			known.Client.Doubted = true // until this sign-in succeeds
			return nil
		})
	default:
		client, err = provider.register(ctx, back.redirect)
	}
	if err != nil {
		back.close()
		return Client{}, nil, err
	}
	return client, back, nil
}
