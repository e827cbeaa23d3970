package bridge

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/runtime/client"
)

const (
	// answerTimeout is how long a call waits for a person. That time does not count against the call's own limit.
	answerTimeout = 10 * time.Minute
	// questionName is the key of our one question in a result that asks for input.
	questionName = "question"
	// progressBacklog is how many reports may wait for a slow client. Further ones are dropped.
	progressBacklog = 64
)

// relay passes a server's progress and questions to the client whose call caused them.
// A question ends one round of the call, and the client comes back with the answer. mcp-go does that for an older client.
type relay struct {
	timeout time.Duration
	// asking has each call that waits for an answer, by the state that its client was given.
	asking sync.Map
}

// relayedCall is one call of a client's, through all its rounds.
type relayedCall struct {
	canAsk    bool
	progress  chan client.Progress
	questions chan question
	cancel    context.CancelCauseFunc

	// done is closed once the result is set.
	done   chan struct{}
	result *mcp.CallToolResult
	err    error
}

type question struct {
	client.Question
	answer chan client.Answer
}

// openQuestion has been put to the client.
type openQuestion struct {
	question
	call   *relayedCall
	expiry *time.Timer
}

type relayedCallKey struct{}

// relayedCallOf is nil for a call that is not relayed.
func relayedCallOf(ctx context.Context) *relayedCall {
	call, _ := ctx.Value(relayedCallKey{}).(*relayedCall)
	return call
}

// wrap runs a handler apart from the request, so that it can outlast a round.
func (r *relay) wrap(handler server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if request.Params.RequestState != "" {
			return r.resume(ctx, request)
		}
		call := &relayedCall{
			canAsk:    canElicit(ctx),
			progress:  make(chan client.Progress, progressBacklog),
			questions: make(chan question),
			done:      make(chan struct{}),
		}
		life, cancel := context.WithCancelCause(context.WithValue(context.WithoutCancel(ctx), relayedCallKey{}, call))
		call.cancel = cancel
		if !server.IsModernRequest(ctx) { // whose one request lasts through every round
			context.AfterFunc(ctx, func() { cancel(context.Canceled) })
		}
		go func() {
			defer close(call.done)
			defer cancel(nil)
			call.result, call.err = recovering(handler)(life, request)
		}()
		return r.await(ctx, request, call)
	}
}

// recovering makes an error of a panic, as mcp-go would on the request's own goroutine.
func recovering(handler server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (_ *mcp.CallToolResult, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("the bridge failed in %s: %v", request.Params.Name, cause)
			}
		}()
		return handler(ctx, request)
	}
}

func (r *relay) resume(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	waiting, isWaiting := r.asking.LoadAndDelete(request.Params.RequestState)
	if !isWaiting {
		late := faultf(timedOut, "The answer came too late, and the call was cancelled.").withNext("Call the tool again.")
		return answer{Status: "error", Error: late}.asResult()
	}
	open := waiting.(*openQuestion)
	open.expiry.Stop()
	open.answer <- answerOf(server.ElicitationResponse(request.Params.InputResponses, questionName))
	return r.await(ctx, request, open.call)
}

func answerOf(given *mcp.ElicitationResult) client.Answer {
	if given == nil {
		return client.Answer{Action: "cancel"}
	}
	answer := client.Answer{Action: string(given.Action)}
	if given.Content != nil {
		answer.Content, _ = json.Marshal(given.Content) // it has just been read
	}
	return answer
}

// await lasts for one round: until the call has a result or a question.
func (r *relay) await(ctx context.Context, request mcp.CallToolRequest, call *relayedCall) (*mcp.CallToolResult, error) {
	limit := time.AfterFunc(r.timeout, func() { call.cancel(context.DeadlineExceeded) })
	defer limit.Stop()
	stopWatching := context.AfterFunc(ctx, func() { call.cancel(context.Canceled) })
	defer stopWatching()
	for {
		select {
		case progress := <-call.progress:
			reportProgress(ctx, request, progress)
		case asked := <-call.questions:
			return r.put(call, asked), nil
		case <-call.done:
			for len(call.progress) > 0 {
				reportProgress(ctx, request, <-call.progress)
			}
			return call.result, call.err
		}
	}
}

func (r *relay) put(call *relayedCall, asked question) *mcp.CallToolResult {
	state := rand.Text()
	expiry := time.AfterFunc(answerTimeout, func() {
		r.asking.Delete(state)
		call.cancel(context.DeadlineExceeded)
	})
	r.asking.Store(state, &openQuestion{question: asked, call: call, expiry: expiry})
	params := mcp.ElicitationParams{Message: asked.Message, RequestedSchema: asked.Schema}
	return server.NewInputRequestBuilder(state).Elicit(questionName, params).ToolResult()
}

func reportProgress(ctx context.Context, request mcp.CallToolRequest, progress client.Progress) {
	meta := request.Params.Meta
	if meta == nil || meta.ProgressToken == nil {
		return
	}
	params := client.Params{"progressToken": meta.ProgressToken, "progress": progress.Progress}
	if progress.Total > 0 {
		params["total"] = progress.Total
	}
	if progress.Message != "" {
		params["message"] = progress.Message
	}
	// A slow client misses a report.
	_ = server.ServerFromContext(ctx).SendNotificationToClient(ctx, string(mcp.MethodNotificationProgress), params)
}

func canElicit(ctx context.Context) bool {
	if server.IsModernRequest(ctx) {
		offered := server.RequestProtocolInfoFromContext(ctx).ClientCapabilities
		return offered != nil && offered.Elicitation != nil
	}
	session, knows := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo)
	return knows && session.GetClientCapabilities().Elicitation != nil
}

// report never waits for the client.
func (c *relayedCall) report(progress client.Progress) {
	select {
	case c.progress <- progress:
	default:
	}
}

// ask waits for the client's answer. A call that is nil, or whose client takes no questions, declines.
func (c *relayedCall) ask(ctx context.Context, asked client.Question) client.Answer {
	if c == nil || !c.canAsk {
		return client.Answer{Action: "decline"}
	}
	toAsk, answered := c.questions, make(chan client.Answer, 1)
	for {
		select {
		case toAsk <- question{Question: asked, answer: answered}:
			toAsk = nil
		case answer := <-answered:
			return answer
		case <-c.done:
			return client.Answer{Action: "cancel"}
		case <-ctx.Done():
			return client.Answer{Action: "cancel"}
		}
	}
}
