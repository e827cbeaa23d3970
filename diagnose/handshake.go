package diagnose

import (
	"context"
	"fmt"
	"sync"
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
)

// prober launches or calls entries as their editors would.
type prober struct {
	inspector
	timeout    time.Duration // the request's, or 0
	outcomes   sync.Map      // a route's key → func() outcome, so that editors with the same entry share one launch
	toolTotals toolTotals
	compare    func(ListedTools) *Check // the request's CompareTools
	review     func(context.Context, *client.Session, []client.Tool) []Check
}

// followUp is a question for a server that has listed its tools, and the verdict on its answer.
type followUp struct {
	ask   func(context.Context, *client.Session) any
	judge func(answer any) *Check
}

// HandshakeAndAsk is the usual handshake, with one more question in the same session. A finding of judge's has the
// last word. Entries that are the same share one launch, and so one answer.
func HandshakeAndAsk[Answer any](
	ctx context.Context, c *Checker, entry ideconfig.Entry,
	ask func(context.Context, *client.Session) Answer, judge func(Answer) *Check,
) Check {
	return c.prober.handshake(ctx, entry, &followUp{
		ask:   func(ctx context.Context, session *client.Session) any { return ask(ctx, session) },
		judge: func(answer any) *Check { return judge(answer.(Answer)) },
	})
}

// handshake connects as the entry's editor would, and judges the tools. further may be nil.
func (p *prober) handshake(ctx context.Context, entry ideconfig.Entry, further *followUp) Check {
	filled := p.fill(entry)
	route := p.routeTo(entry, filled)
	reached := p.reachOnce(ctx, route, further)
	if further != nil && reached.fault == nil {
		reached.fault = further.judge(reached.answer)
	}
	check := p.judge(entry, reached)
	if check.Status != Pass {
		check.Detail, check.Next = route.Hide(check.Detail), route.Hide(check.Next)
	}
	if reached.noise != nil {
		noise := noiseWarning(entry, reached.noise)
		noise.Detail = route.Hide(noise.Detail)
		check.warnings = []Check{noise}
	}
	for _, remark := range reached.review {
		remark.Detail = route.Hide(remark.Detail)
		check.warnings = append(check.warnings, remark)
	}
	if reached.fault == nil {
		check.warnings = append(check.warnings, p.compareTools(filled, route, reached.tools)...)
	}
	return check
}

func (p *prober) judge(entry ideconfig.Entry, reached outcome) Check {
	switch {
	case reached.elsewhere != nil:
		return moveTo(*reached.elsewhere, entry, p.program)
	case reached.signIn != nil:
		return reached.signIn.judge(entry)
	case reached.fault != nil:
		return *reached.fault
	case reached.refusesHandshake && usesRevision2026(entry.File.Editor, entry) == editors.No:
		return protocolTooNew(entry)
	case len(reached.tools) == 0:
		return withoutTools(entry)
	case reached.refusesHandshake && usesRevision2026(entry.File.Editor, entry) != editors.Yes:
		return protocolTooNew(entry)
	}
	check := judgeTools(entry, reached.tools)
	if check.Status == Warn && reached.review != nil { // which says the same, and more
		return answered(entry, reached.tools)
	}
	if check.Status == Pass && entry.File.Editor != nil {
		p.toolTotals.add(entry, len(offeredBy(entry, reached.tools)))
	}
	return check
}

// reachOnce shares one launch among all that are the same.
func (p *prober) reachOnce(ctx context.Context, route route, further *followUp) outcome {
	target := route.Target
	target.SignIn = nil // each has its own, and all use the same tokens
	key := fmt.Sprintf("%#v %t %s %t", target, route.TriesSSE, route.limit, further != nil)
	shared, _ := p.outcomes.LoadOrStore(key, sync.OnceValue(func() outcome { return route.reach(ctx, further) }))
	return shared.(func() outcome)()
}

func (p *prober) works(ctx context.Context, entry ideconfig.Entry, filled ideconfig.Filled) bool {
	return p.reachOnce(ctx, p.routeTo(entry, filled), nil).fault == nil
}

// awaitStart gives a URL time to start listening. The check that follows reports any fault.
func (p *prober) awaitStart(ctx context.Context, entry ideconfig.Entry, limit time.Duration) {
	if entry.Command != "" || limit == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	target := p.routeTo(entry, p.fill(entry)).Target
	target.Wait = limit
	if session, err := client.Connect(ctx, target); err == nil {
		session.Close()
	}
}

// NoTools is the finding for a server that has nothing to offer.
func NoTools() Check {
	return Failed(causeZeroTools, "The server connects, and lists no tools.", "Make it register its tools before it starts to listen.")
}

// withoutTools judges a server that has only resources or prompts.
func withoutTools(entry ideconfig.Entry) Check {
	editor := entry.File.Editor
	if editor == nil || editor.Limits.NeedsNoTools {
		return Passed("It answered over %s, with resources or prompts and no tools.", entry.Transport())
	}
	detail := "The server has resources or prompts, and no tools. It is not known whether " + editor.Name + " has a use for those."
	return Warned(causeZeroTools, detail, "If it should have tools, make it register them before it starts to listen.")
}

// noiseWarning is for stray output that did not stop the handshake.
func noiseWarning(entry ideconfig.Entry, noise *wire.Failure) Check {
	effect := " Some editors skip that, and others disconnect."
	if editor := entry.File.Editor; editor != nil && entry.File.Launcher().SkipsNoise == editors.Yes {
		effect = " " + editor.Name + " skips that, but some other editors disconnect."
	} else if editor != nil {
		effect = " It is not known whether " + editor.Name + " skips that, as most editors do."
	}
	check := Warned(noise.Cause, noise.Detail+"."+effect, noise.Next)
	check.ID, check.Title = "stdout", "Only the protocol is on stdout"
	return check
}
