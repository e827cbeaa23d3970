package tickets

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"mcpdesk/app/state"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wire"
)

// DriftJudge tells a survey of drift what it needs to know of the ticket server. It calls only our own running server.
type DriftJudge struct {
	// SpareKey is the same each time, so that two looks at one drift are equal.
	SpareKey func() string

	// verdicts maps a keyQuestion to whether the server refuses the key.
	verdicts sync.Map
}

type keyQuestion struct{ key, endedKeys string }

// Status is how the server stands, for judging the entries in configs.
func (j *DriftJudge) Status(ctx context.Context, setup Setup, configs []ideconfig.Config, facts ServerFacts) ticket.Status {
	return ticket.Status{
		Registrations: setup.Registrations,
		AuthOn:        facts.AuthMode != "" && facts.AuthMode != state.AuthOff,
		RefusedKeys:   j.refusedKeys(ctx, setup, configs, facts.endedKeys),
		SpareKey:      j.SpareKey(),
	}
}

// refusedKeys asks the server about the keys that our entries present: once each, and again when another key has ended.
func (j *DriftJudge) refusedKeys(ctx context.Context, setup Setup, configs []ideconfig.Config, endedKeys string) (digests []string) {
	if endedKeys == "" {
		return nil
	}
	local := setup.Registrations.Local()
	for _, key := range presentedKeys(local, configs) {
		question := keyQuestion{key, endedKeys}
		refused, wasAsked := j.verdicts.Load(question)
		if !wasAsked && setup.Native.Running {
			refused = refusesKey(ctx, setup.NativeURL(), key)
			j.verdicts.Store(question, refused)
		}
		if refused == true {
			digests = append(digests, ticket.KeyDigest(key))
		}
	}
	return digests
}

// presentedKeys lists the app's key and those in the headers of our entries, each once.
func presentedKeys(local ticket.Registration, configs []ideconfig.Config) []string {
	keys := []string{local.Key}
	for _, config := range configs {
		if entry, _ := config.Entry(local.HTTP.Name); entry.URL == local.HTTP.URL {
			keys = append(keys, ticket.BearerKey(entry))
		}
	}
	keys = slices.DeleteFunc(keys, func(key string) bool {
		isVariable := strings.Contains(key, "{")
		return key == "" || isVariable
	})
	slices.Sort(keys)
	return slices.Compact(keys)
}

func refusesKey(ctx context.Context, baseURL, key string) bool {
	target := ticketapi.Credential{Key: key}.On(ticketapi.At(baseURL))
	var identity ticketapi.Identity
	err := ticketapi.Talk(ctx, target, time.Second, func(ctx context.Context, session ticketapi.Session) (err error) {
		identity, err = session.Describe(ctx)
		return err
	})
	return identity.Problem != "" || wire.CauseOf(err) == wire.Unauthorized
}
