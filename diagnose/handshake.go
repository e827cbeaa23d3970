package diagnose

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
)

// outcome is what came of one launch: the tools, or a finding, or else the address at which the server really is.
type outcome struct {
	tools     []probe.Listing
	fault     *Check
	elsewhere *neighbour
	self      selfReport     // if it was asked for
	noise     *probe.Failure // the first stray output that was skipped
	// offersMore says that a server with no tools has resources or prompts.
	offersMore bool
}

// selfReport is what a ticket server says of itself.
type selfReport struct {
	version  string
	identity probe.Identity
	err      error
}

// handshake connects as the entry's editor would, and lists the tools. If that works, further has the last word.
func (r *run) handshake(ctx context.Context, entry ideconfig.Entry, further func(selfReport) *Check) Check {
	l, describe := r.launchOf(entry), further != nil
	reached := r.reachOnce(ctx, l, describe)
	if describe && reached.fault == nil {
		reached.fault = further(reached.self)
	}
	var check Check
	switch {
	case reached.elsewhere != nil:
		check = r.moveTo(*reached.elsewhere, entry)
	case reached.fault != nil:
		check = *reached.fault
	case reached.offersMore:
		check = withoutTools(entry)
	default:
		check = r.judgeTools(entry, reached.tools)
	}
	if check.Status != Pass {
		check.Detail, check.Next = l.hide(check.Detail), l.hide(check.Next)
	}
	if reached.noise != nil {
		noise := noiseWarning(entry, reached.noise)
		noise.Detail = l.hide(noise.Detail)
		check.also = []Check{noise}
	}
	return check
}

// reachOnce shares one launch among all that are the same.
func (r *run) reachOnce(ctx context.Context, l launch, describe bool) outcome {
	key := fmt.Sprintf("%#v %t %s %t", l.Target, l.triesSSE, l.wait, describe)
	shared, _ := r.outcomes.LoadOrStore(key, sync.OnceValue(func() outcome { return l.reach(ctx, describe) }))
	return shared.(func() outcome)()
}

func (l launch) reach(ctx context.Context, describe bool) outcome {
	ctx, cancel := context.WithTimeout(ctx, l.wait)
	defer cancel()
	if l.upstream.URL != "" {
		session, elsewhere, err := connect(ctx, l.upstream, false)
		if err == nil {
			session.Close()
		} else if l.Foreign || !isDenial(err) { // connect may have a credential to add
			return outcome{fault: new(failed(err)), elsewhere: elsewhere}
		}
	}
	target, sweep := labelled(l.Target)
	defer sweep()
	session, elsewhere, err := connect(ctx, target, l.triesSSE)
	if err != nil {
		return outcome{fault: new(failed(err)), elsewhere: elsewhere}
	}
	defer session.Close()
	tools, err := session.Listings(ctx)
	switch {
	case err != nil:
		return outcome{fault: new(failed(err))}
	case len(tools) == 0 && !describe && session.OffersResourcesOrPrompts(ctx):
		return outcome{offersMore: true, noise: session.Noise()}
	case len(tools) == 0:
		return outcome{fault: new(noTools()), noise: session.Noise()}
	case describe:
		identity, err := session.Describe(ctx)
		return outcome{tools: tools, self: selfReport{session.Version, identity, err}}
	}
	return outcome{tools: tools, noise: session.Noise()}
}

func causeOf(err error) string {
	if failure, ok := errors.AsType[*probe.Failure](err); ok {
		return failure.Cause
	}
	return ""
}

func isDenial(err error) bool {
	return slices.Contains([]string{probe.Unauthorized, probe.Forbidden, probe.RateLimited}, causeOf(err))
}

func noTools() Check {
	return fail(causeZeroTools, "The server connects, and lists no tools.", "Make it register its tools before it starts to listen.")
}

// withoutTools judges a server that has only resources or prompts.
func withoutTools(entry ideconfig.Entry) Check {
	editor := entry.File.Editor
	if editor == nil || editor.Limits.NeedsNoTools {
		return pass("It answered over %s, with resources or prompts and no tools.", entry.Transport())
	}
	detail := "The server has resources or prompts, and no tools. It is not known whether " + editor.Name + " has a use for those."
	return warn(causeZeroTools, detail, "If it should have tools, make it register them before it starts to listen.")
}
