package client

import (
	"context"
	"errors"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const subscribeTimeout = 5 * time.Second

// CanSubscribe reports whether the server tells of changes to single resources.
func (s *Session) CanSubscribe() bool {
	return s.offers.Resources != nil && s.offers.Resources.Subscribe
}

// Subscribe has the server send notifications/resources/updated for a URI. It returns once that is so, and the
// subscription lasts until life ends.
func (s *Session) Subscribe(life context.Context, uri string) error {
	if !s.CanSubscribe() {
		return errors.New("the server does not tell of changes to its resources")
	}
	if s.options.Modern {
		return s.listen(life, mcp.SubscriptionFilter{ResourceSubscriptions: []string{uri}})
	}
	ctx, cancel := context.WithTimeout(life, subscribeTimeout)
	defer cancel()
	if err := s.Fetch(ctx, mcp.MethodResourcesSubscribe, Params{"uri": uri}, &struct{}{}); err != nil {
		return err
	}
	context.AfterFunc(life, func() { s.requestBriefly(life, mcp.MethodResourcesUnsubscribe, Params{"uri": uri}) })
	return nil
}

// FollowLists has the server say when its tools, resources or prompts change, until life ends.
// Before the 2026 revision it does so unasked.
func (s *Session) FollowLists(life context.Context) error {
	if !s.options.Modern {
		return nil
	}
	return s.listen(life, mcp.SubscriptionFilter{ToolsListChanged: true, ResourcesListChanged: true, PromptsListChanged: true})
}

// listen opens a subscription of the 2026 revision, which is a request that is never answered.
func (s *Session) listen(life context.Context, filter mcp.SubscriptionFilter) error {
	s.listening.Lock() // one at a time, so that the next acknowledgement is this one's
	defer s.listening.Unlock()
	ended := make(chan error, 1)
	go func() {
		_, err := s.Request(life, mcp.MethodSubscriptionsListen, Params{"notifications": filter})
		ended <- err
	}()
	select {
	case <-s.acknowledged:
		return nil
	case err := <-ended:
		return err
	case <-time.After(subscribeTimeout):
		return errors.New("the server did not acknowledge the subscription")
	}
}
