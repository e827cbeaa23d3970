package tools

import (
	"cmp"
	"context"
	"time"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
)

const (
	maxRounds  = 200
	roundPause = 50 * time.Millisecond // slow enough to watch, and to cancel
)

type trafficArgs struct {
	Rounds *int `json:"rounds,omitempty" jsonschema:"each makes a good, a bad and a denied call; 5 by default, at most 200"`
}

type trafficCounts struct {
	OK     int `json:"ok"`
	Failed int `json:"failed"`
	Denied int `json:"denied"`
}

type trafficResult struct {
	outcome
	Rounds int           `json:"rounds" jsonschema:"how many were completed"`
	Calls  trafficCounts `json:"calls"`
}

// trafficRounds are taken in turn. They only read, and each goes through the gate like any other call.
var trafficRounds = []struct{ good, bad, denied string }{
	{`{"schema":"tickets","filter":{"status":"open"}}`, `{"schema":"orders"}`, `{"schema":"users"}`},
	{`{"schema":"customers"}`, `{"schema":"tickets","filter":{"colour":"red"}}`, `{"schema":"api_keys"}`},
	{`{"schema":"assets"}`, `{"schema":"tickets","limit":500}`, `{"schema":"trace"}`},
}

func (s *Service) generateTraffic(ctx context.Context, args trafficArgs) (trafficResult, error) {
	rounds := *cmp.Or(args.Rounds, new(5))
	if err := desk.Within("rounds", rounds, 1, maxRounds); err != nil {
		return trafficResult{}, err
	}
	result := trafficResult{outcome: succeeded("An admin can read the effect with run_query: schemas counters, errors and trace.")}
	runQuery, caller := s.toolNamed("run_query"), accessOf(ctx).caller
	limited := false
	try := func(ctx context.Context, arguments string, free bool) {
		op := runQuery.operation(object(arguments))
		op.free = free
		if _, err := s.call(ctx, runQuery, op); err == nil {
			result.Calls.OK++
		} else if failure := failureOf(err); failure.Denied {
			result.Calls.Denied++
			limited = limited || failure.Status == auth.TooMany
		} else {
			result.Calls.Failed++
		}
	}
	stranger := WithVisit(ctx, func() auth.Visit { return auth.Visit{Transport: caller.Transport, Address: caller.Address} })
	for result.Rounds < rounds {
		round := trafficRounds[result.Rounds%len(trafficRounds)]
		try(ctx, round.good, false)
		try(ctx, round.bad, false)
		try(stranger, round.denied, true) // free, or it would spend the budget of everyone at this address
		if limited {
			result.Next = "It stopped early, because your rate limit is used up. Wait before calling again."
			break
		}
		result.Rounds++
		reportProgress(ctx, result.Rounds, rounds)
		select {
		case <-time.After(roundPause):
			continue
		case <-ctx.Done():
		case <-listenerOf(ctx).gone():
		}
		return result, desk.Refuse("Call again if more is wanted.", "Cancelled after %d of %d rounds.", result.Rounds, rounds)
	}
	return result, nil
}
