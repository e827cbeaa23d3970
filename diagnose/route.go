package diagnose

import (
	"context"
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/oauth"
	"mcpdesk/runtime/wire"
)

// route is an entry as its editor would start or call it.
type route struct {
	client.Server
	// upstream is what a `connect` entry calls. Asked directly, it tells a cause sooner and more surely.
	upstream client.Server
	limit    time.Duration // for the handshake and the list of tools
	signIns  oauth.Store
	review   func(context.Context, *client.Session, []client.Tool) []Check
}

func (p *prober) routeTo(entry ideconfig.Entry, filled ideconfig.Filled) route {
	ownership := p.builtIn.ownershipOf(entry)
	r := route{Server: client.ServerOf(p.host, filled), limit: waitFor(filled, p.timeout), signIns: oauth.Store{Dir: p.host.SignInFolder}}
	r.review = p.review
	r.Foreign = !ownership.Owned && !ownership.HoldsKey
	if upstream, isConnect := filled.Upstream(); isConnect {
		r.upstream = client.ServerOf(p.host, ideconfig.Filled{Entry: ideconfig.Entry{Server: upstream}})
		r.upstream.Foreign = r.Foreign
	}
	return r
}

// outcome is what came of one launch. With neither a fault nor tools, the server has only resources or prompts.
type outcome struct {
	tools []client.Tool
	fault *Check
	// elsewhere is the address at which the server really is, if the fault is a wrong one.
	elsewhere *neighbour
	answer    any // to the follow-up, if there was one
	review    []Check
	noise     *wire.Failure  // the first stray output that was skipped
	signIn    *signInOutcome // nil unless the server wants a sign-in
	// refusesHandshake says that the server speaks only the 2026 revision.
	refusesHandshake bool
}

func (r route) reach(ctx context.Context, further *followUp) outcome {
	ctx, cancel := context.WithTimeout(ctx, r.limit)
	defer cancel()
	if r.upstream.URL != "" {
		session, elsewhere, err := connect(ctx, r.upstream.Target, false)
		if err == nil {
			session.Close()
		} else if r.Foreign || !wire.IsDenial(err) { // `connect` may have a credential to add
			return r.failed(ctx, r.upstream, err, elsewhere)
		}
	}
	session, elsewhere, err := connect(ctx, r.Target, r.TriesSSE)
	if err != nil {
		return r.failed(ctx, r.Server, err, elsewhere)
	}
	defer session.Close()
	return r.examine(ctx, session, further)
}

func (r route) failed(ctx context.Context, server client.Server, err error, elsewhere *neighbour) outcome {
	err = server.HideIn(err) // now, as only this launch knows the token that it has sent
	return outcome{fault: new(FailedWith(err)), elsewhere: elsewhere, signIn: r.examineSignIn(ctx, server.Target, err)}
}

func (r route) examine(ctx context.Context, session *client.Session, further *followUp) outcome {
	tools, err := session.Tools(ctx)
	if err != nil {
		return r.failed(ctx, r.Server, err, nil)
	}
	found := outcome{tools: tools, refusesHandshake: session.IsModern()}
	switch {
	case len(tools) == 0 && (further != nil || !session.OffersResourcesOrPrompts(ctx)):
		found.fault = new(NoTools())
	case further != nil:
		found.answer = further.ask(ctx, session)
	case r.review != nil && len(tools) > 0:
		found.review = r.review(ctx, session, tools)
	}
	found.noise = session.Conn().Noise()
	return found
}
