package diagnose

import (
	"context"
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
)

// route is an entry as its editor would start or call it.
type route struct {
	client.Server
	// upstream is what a `connect` entry calls. Asked directly, it tells a cause sooner and more surely.
	upstream wire.Target
	limit    time.Duration // for the handshake and the list of tools
}

func (p *prober) routeTo(entry ideconfig.Entry, filled ideconfig.Filled) route {
	ownership := p.builtIn.ownershipOf(entry)
	r := route{Server: client.ServerOf(p.host, filled), limit: waitFor(filled, p.timeout)}
	r.Foreign = !ownership.Owned && !ownership.HoldsKey
	if upstream, isConnect := filled.Upstream(); isConnect {
		r.upstream = client.TargetOf(upstream)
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
	answer    any           // to the follow-up, if there was one
	noise     *wire.Failure // the first stray output that was skipped
	// refusesHandshake says that the server speaks only the 2026 revision.
	refusesHandshake bool
}

func (r route) reach(ctx context.Context, further *followUp) outcome {
	ctx, cancel := context.WithTimeout(ctx, r.limit)
	defer cancel()
	if r.upstream.URL != "" {
		session, elsewhere, err := connect(ctx, r.upstream, false)
		if err == nil {
			session.Close()
		} else if r.Foreign || !wire.IsDenial(err) { // `connect` may have a credential to add
			return outcome{fault: new(FailedWith(err)), elsewhere: elsewhere}
		}
	}
	session, elsewhere, err := connect(ctx, r.Target, r.TriesSSE)
	if err != nil {
		return outcome{fault: new(FailedWith(err)), elsewhere: elsewhere}
	}
	defer session.Close()
	return examine(ctx, session, further)
}

func examine(ctx context.Context, session *client.Session, further *followUp) outcome {
	tools, err := session.Tools(ctx)
	if err != nil {
		return outcome{fault: new(FailedWith(err))}
	}
	found := outcome{tools: tools, refusesHandshake: session.IsModern()}
	switch {
	case len(tools) == 0 && (further != nil || !session.OffersResourcesOrPrompts(ctx)):
		found.fault = new(NoTools())
	case further != nil:
		found.answer = further.ask(ctx, session)
	}
	found.noise = session.Conn().Noise()
	return found
}
