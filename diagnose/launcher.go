package diagnose

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// Launcher opens sessions with a server as a diagnosis would: as its editor does, or else as a shell does.
type Launcher struct {
	launch launch
	gap    *ideconfig.Gap // that may be why the server fails
}

// LauncherOf fills an entry in. project is the one that is open, if any.
func LauncherOf(host ideconfig.Host, entry ideconfig.Entry, project string) (Launcher, error) {
	r := &run{Request: Request{Host: host, Project: project}, sites: []*site{{}}}
	if entry.File.Editor == nil {
		r.Given = &entry
	}
	filled := r.fill(entry)
	if gap := filled.Gap; gap != nil && gap.Kind != ideconfig.Tolerated {
		return Launcher{}, fmt.Errorf("the entry in %s cannot be used: %s. %s", entry.File.Path, redact.Text(gap.Reason), gap.Next)
	}
	if leak := checkLeak(entry); leak != nil {
		return Launcher{}, errors.New(leak.Detail + " " + leak.Next)
	}
	l := r.launchFilled(entry, filled)
	if l.triesSSE = l.triesSSE || r.Given != nil; r.Given != nil {
		l.Dir = entry.Cwd
	}
	return Launcher{launch: l, gap: filled.Gap}, nil
}

// LauncherAt is for a server of our own.
func LauncherAt(target probe.Target) Launcher {
	return Launcher{launch: launch{Target: target, secrets: []string{BearerKey(ideconfig.Entry{Server: ideconfig.Server{Headers: target.Headers}})}}}
}

// Hide masks the server's secrets, and whatever looks like one.
func (l Launcher) Hide(text string) string { return l.launch.hide(text) }

// Open shakes hands. Where that is turned down it tries the legacy SSE transport, and the revision that has no handshake.
func (l Launcher) Open(ctx context.Context, options probe.Options) (*probe.Session, error) {
	target, sweep := labelled(l.launch.Target)
	options.Closed = sweep
	session, err := probe.Open(ctx, target, options)
	if cause := causeOf(err); cause == probe.NotMCP || cause == probe.Refused {
		legacy, modern := target, options
		legacy.SSE, modern.Modern = true, true
		if session, err := probe.Open(ctx, target, modern); err == nil {
			return session, nil
		}
		if l.launch.triesSSE && target.Command == "" && !target.SSE {
			if session, err := probe.Open(ctx, legacy, options); err == nil {
				return session, nil
			}
		}
	}
	if failure, ok := errors.AsType[*probe.Failure](err); ok && l.gap != nil && slices.Contains(failedAtAll, failure.Cause) {
		err = &probe.Failure{Cause: failure.Cause, Detail: failure.Detail + " The entry may be why: " + l.gap.Reason + ".", Next: l.gap.Next}
	}
	return session, l.Hidden(err)
}

// Hidden is an error from the server with Hide applied to its words.
func (l Launcher) Hidden(err error) error {
	if failure, ok := errors.AsType[*probe.Failure](err); ok {
		return &probe.Failure{Cause: failure.Cause, Detail: l.Hide(failure.Detail), Next: failure.Next}
	}
	if refusal, ok := errors.AsType[*probe.RPCError](err); ok {
		return &probe.RPCError{Code: refusal.Code, Message: l.Hide(refusal.Message)}
	}
	return err
}
