//go:build cgo

package ui

import (
	"context"
	"errors"
	"strings"

	"fyne.io/fyne/v2/container"

	"mcpdesk/app/desktop"
	"mcpdesk/app/edits"
	"mcpdesk/app/servers/grid"
	"mcpdesk/app/signin"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/oauth"
	"mcpdesk/runtime/wire"
)

// signInRunner signs in to remote servers, for every page that offers it.
type signInRunner struct {
	*shell
	service signin.Service
}

// signInRequest is a sign-in that the user has asked for.
type signInRequest struct {
	label string
	find  func(context.Context) (signin.Remote, error)
	// onSuccess, if it is not nil, follows the sign-in.
	onSuccess func()
	// options is nil until their form has been opened. It keeps what was typed.
	options *signInOptions
}

func (r *signInRunner) requestFor(server string, scope edits.Scope, onSuccess func()) signInRequest {
	find := func(ctx context.Context) (signin.Remote, error) { return r.service.Find(ctx, scope, server) }
	return signInRequest{label: server, find: find, onSuccess: onSuccess}
}

// mend keeps to the editors that have the problem, as the others may have another URL under the same name.
func (r *signInRunner) mend(problem grid.Problem, onSuccess func()) {
	var scope edits.Scope
	for _, editor := range r.snapshot.Grid.Editors {
		if len(problem.Editors) > 0 && editor.Name == problem.Editors[0] {
			scope.Editors = []string{editor.ID}
		}
	}
	r.start(r.requestFor(problem.Server, scope, onSuccess))
}

// offer asks whether to sign in to a server that has turned the Workbench down for want of that.
func (r *signInRunner) offer(target workbench.Target, onSuccess func()) {
	find := func(context.Context) (signin.Remote, error) { return signin.RemoteAt(target.Reached()), nil }
	request := signInRequest{label: target.Label, find: find, onSuccess: onSuccess}
	r.dialogs.ask("Sign in?", flat(target.Label)+" needs you to sign in. That opens your browser.",
		choice{label: "Cancel"}, choice{"Sign in", func() { r.start(request) }})
}

func (r *signInRunner) start(request signInRequest) {
	login := request.options.login()
	r.jobs.run("Signing in to "+shortTitle(request.label), func(ctx context.Context) (func(), error) {
		remote, err := request.find(ctx)
		if err != nil {
			return nil, err
		}
		if err := r.awaitBrowser(ctx, request, remote, login); err != nil {
			return r.refuse(request, err)
		}
		return func() {
			r.status.say("Signed in to "+remote.URL+".", true)
			if request.onSuccess != nil {
				request.onSuccess()
			}
		}, nil
	})
}

// awaitBrowser runs on a job's goroutine, and shows a dialog for as long as the user is away.
func (r *signInRunner) awaitBrowser(ctx context.Context, request signInRequest, remote signin.Remote, login oauth.Login) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	giveUp := func() { cancel(usage.ErrDeclined) }
	changeOptions := func() {
		giveUp()
		r.askForOptions(request, "")
	}
	waiting := &signInWait{shell: r.shell, pasted: make(chan string, 1)}
	defer r.work.onUI(waiting.close)

	login.Pasted = waiting.pasted
	login.Misfit = func() { r.work.onUI(waiting.refusePasted) }
	login.Show = func(address string) {
		browserErr := desktop.Browse(address)
		r.work.onUI(func() {
			waiting.open(request.label, address, browserErr, choice{"Options…", changeOptions}, choice{"Cancel", giveUp})
		})
	}
	_, err := r.service.Login(ctx, remote, login)
	return err
}

// refuse opens the options if other options could mend the failure.
func (r *signInRunner) refuse(request signInRequest, err error) (func(), error) {
	problem := sentence(err.Error())
	failure, isFailure := errors.AsType[*wire.Failure](err)
	switch {
	case errors.Is(err, usage.ErrDeclined), errors.Is(err, context.Canceled):
		return nil, err
	case isFailure && failure.Cause == oauth.NoRegistration:
		problem = failure.Detail + " Register an app with that service, with the redirect " + oauth.DefaultRedirect + ", and give its ID here."
	case request.options == nil:
		return nil, err
	}
	return func() { r.askForOptions(request, problem) }, nil
}

// signInOptions are the fields for a service that needs more than a click.
type signInOptions struct{ clientID, secret, redirect, scopes *textField }

func newSignInOptions() *signInOptions {
	o := &signInOptions{clientID: newField(), secret: newSecretField(), redirect: newField(), scopes: newField()}
	o.clientID.PlaceHolder = "Of an app that you have registered with the service"
	o.secret.PlaceHolder = "If that app has one"
	o.redirect.PlaceHolder = oauth.DefaultRedirect
	o.scopes.PlaceHolder = "Those that the server names, unless you list others"
	return o
}

func (o *signInOptions) login() oauth.Login {
	if o == nil {
		return oauth.Login{}
	}
	return oauth.Login{
		Client: oauth.Client{ID: o.clientID.Text, Secret: o.secret.Text, Redirect: o.redirect.Text},
		Scopes: strings.Fields(o.scopes.Text),
	}
}

// askForOptions shows problem, unless it is empty, over the fields.
func (r *signInRunner) askForOptions(request signInRequest, problem string) {
	if request.options == nil {
		request.options = newSignInOptions()
	}
	options := request.options
	body := container.NewVBox(
		labelled("Client ID", options.clientID),
		labelled("Client secret", options.secret),
		labelled("Redirect", options.redirect),
		labelled("Scopes", options.scopes),
		text(caption("Most services need none of these. MCP Desk remembers an app with which you have signed in.")))
	form := &formDialog{dialogs: r.dialogs, title: "Sign in to " + shortTitle(request.label), body: body, first: options.clientID}
	form.choices = []choice{{"Sign in", func() { r.start(request) }}}
	form.open(problem)
}
