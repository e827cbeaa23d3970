package app

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"mcpdesk/app/operate"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/probe"
)

// drift compares our entries with how things stand. It launches nothing, and calls only our own running server.
func (a *App) drift(ctx context.Context, snapshot Snapshot, s setup, known served) []diagnose.Check {
	if snapshot.Problem != "" {
		return nil // the default settings are no measure of the entries
	}
	return diagnose.Drift(diagnose.Standing{
		Host: a.host, Places: s.places(), Configs: s.configs, SpareKey: a.spareKey(),
		AuthOn: known.authMode != "" && known.authMode != authOff, RefusedKeys: a.refusedKeys(ctx, s, known.endedKeys),
	})
}

type keyQuestion struct{ key, endedKeys string }

// refusedKeys asks the server about the keys that our entries present: once each, and again when another key has ended.
func (a *App) refusedKeys(ctx context.Context, s setup, endedKeys string) (digests []string) {
	if endedKeys == "" {
		return nil
	}
	keys := []string{s.ours.Key}
	for _, config := range s.configs {
		if entry, _ := config.Entry(s.ours.HTTP.Name); entry.URL == s.ours.HTTP.URL && !strings.Contains(diagnose.BearerKey(entry), "{") {
			keys = append(keys, diagnose.BearerKey(entry))
		}
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		question := keyQuestion{key, endedKeys}
		if _, asked := a.verdicts.Load(question); !asked && key != "" && s.server.Running {
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			var identity probe.Identity
			err := talkTo(ctx, operate.Credential{Key: key}.On(probe.Target{URL: s.ours.HTTP.URL}), func(ctx context.Context, session *probe.Session) (err error) {
				identity, err = session.Describe(ctx)
				return err
			})
			cancel()
			failure, _ := errors.AsType[*probe.Failure](err)
			a.verdicts.Store(question, identity.Problem != "" || failure != nil && failure.Cause == probe.Unauthorized)
		}
		if refused, _ := a.verdicts.Load(question); refused == true {
			digests = append(digests, diagnose.KeyDigest(key))
		}
	}
	return digests
}
