package tools

import (
	"context"
	"time"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
)

const (
	maxRounds  = 200
	roundPause = 50 * time.Millisecond // slow enough to watch, and to cancel
)

// trafficHandler answers generate_traffic.
type trafficHandler struct {
	middleware *Middleware
	registry   *registry
}

type trafficArgs struct {
	Rounds *int `json:"rounds,omitempty" jsonschema:"each makes a good, a bad and a denied call; 5 by default, at most 200"`
}

type trafficCounts struct {
	OK     int `json:"ok"`
	Failed int `json:"failed"`
	Denied int `json:"denied"`

	rateLimited bool
}

func (c *trafficCounts) add(err error) {
	if err == nil {
		c.OK++
		return
	}
	failure := failureOf(err)
	if !failure.Denied {
		c.Failed++
		return
	}
	c.Denied++
	if failure.Status == auth.TooMany {
		c.rateLimited = true
	}
}

type trafficResult struct {
	outcome
	Rounds int           `json:"rounds" jsonschema:"how many were completed"`
	Calls  trafficCounts `json:"calls"`
}

// trafficRound is the arguments of three calls of run_query.
type trafficRound struct{ good, bad, denied string }

// trafficRounds are taken in turn. They only read, and each goes through the gate like any other call.
var trafficRounds = []trafficRound{
	{`{"schema":"tickets","filter":{"status":"open"}}`, `{"schema":"orders"}`, `{"schema":"users"}`},
	{`{"schema":"customers"}`, `{"schema":"tickets","filter":{"colour":"red"}}`, `{"schema":"api_keys"}`},
	{`{"schema":"assets"}`, `{"schema":"tickets","limit":500}`, `{"schema":"trace"}`},
}

func (h trafficHandler) generateTraffic(ctx context.Context, args trafficArgs) (trafficResult, error) {
	rounds := valueOr(args.Rounds, 5)
	if err := desk.Within("rounds", rounds, 1, maxRounds); err != nil {
		return trafficResult{}, err
	}
	result := trafficResult{outcome: succeeded("An admin can read the effect with run_query: schemas counters, errors and trace.")}
	for result.Rounds < rounds {
		h.playRound(ctx, trafficRounds[result.Rounds%len(trafficRounds)], &result.Calls)
		if result.Calls.rateLimited {
			result.Next = "It stopped early, because your rate limit is used up. Wait before calling again."
			break
		}
		result.Rounds++
		reportProgress(ctx, result.Rounds, rounds)
		if !pauseAfterRound(ctx) {
			return result, desk.Refuse("Call again if more is wanted.", "Cancelled after %d of %d rounds.", result.Rounds, rounds)
		}
	}
	return result, nil
}

func (h trafficHandler) playRound(ctx context.Context, round trafficRound, counts *trafficCounts) {
	runQuery := h.registry.tool("run_query")
	for _, arguments := range []string{round.good, round.bad} {
		_, err := h.middleware.callTool(ctx, runQuery, runQuery.operation(object(arguments)))
		counts.add(err)
	}

	caller := accessOf(ctx).caller
	anonymous := WithRequestInfo(ctx, func() auth.RequestInfo {
		return auth.RequestInfo{Transport: caller.Transport, Address: caller.Address}
	})
	op := runQuery.operation(object(round.denied))
	op.unmetered = true // or it would spend the budget of everyone at this address
	_, err := h.middleware.callTool(anonymous, runQuery, op)
	counts.add(err)
}

// pauseAfterRound returns false if the call is cancelled, or its session ends, during the pause.
func pauseAfterRound(ctx context.Context) bool {
	select {
	case <-time.After(roundPause):
		return true
	case <-ctx.Done():
		return false
	case <-listenerOf(ctx).done():
		return false
	}
}
