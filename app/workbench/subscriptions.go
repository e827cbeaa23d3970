package workbench

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"mcpdesk/app/state"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wait"
)

// updates gathers the URIs that a server says have changed, until they are taken.
type updates struct {
	signal state.Signal
	mu     sync.Mutex
	uris   []string
}

func (u *updates) note(uri string) {
	const mostURIs = 1000
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.uris) < mostURIs && !slices.Contains(u.uris, uri) {
		u.uris = append(u.uris, uri)
	}
	u.signal.Send()
}

func (u *updates) take() (uris []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	uris, u.uris = u.uris, nil
	return uris
}

// Follow calls changed whenever the server says that a resource has changed, until ctx or the connection ends.
// It calls it once at the start too, so that no change is missed.
func (s *Session) Follow(ctx context.Context, uri string, changed func() error) error {
	if err := s.client.Subscribe(ctx, uri); err != nil {
		return s.server.HideIn(err)
	}
	for {
		if err := changed(); err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-s.updates.signal:
			wait.Sleep(ctx, newsPause)
		case <-s.client.Conn().Done():
			return errors.New(s.server.Hide(s.client.Conn().Ending()))
		case <-ctx.Done():
			return nil
		}
	}
}

// Subscribe reads a resource again whenever the server says that it has changed. It holds across restarts.
func (c *Connection) Subscribe(ctx context.Context, uri string) error {
	running, err := c.ensureRunning(ctx)
	if err != nil {
		return err
	}
	return c.subscribeIn(running, uri)
}

func (c *Connection) subscribeIn(running *serverLaunch, uri string) error {
	life, end := context.WithCancel(running.life)
	if err := running.client.Subscribe(life, uri); err != nil {
		end()
		return running.server.HideIn(err)
	}
	c.update(func() { c.subscribed[uri] = end })
	return nil
}

// Unsubscribe returns at once.
func (c *Connection) Unsubscribe(uri string) {
	c.update(func() {
		if end := c.subscribed[uri]; end != nil {
			end()
		}
		delete(c.subscribed, uri)
	})
}

// renewSubscriptions drops one that the restarted server turns down.
func (c *Connection) renewSubscriptions(started *serverLaunch, uris []string) {
	for _, uri := range uris {
		if c.subscribeIn(started, uri) != nil && started.life.Err() == nil {
			c.Unsubscribe(uri)
		}
	}
}

// readUpdated allows for a server that names a part of the resource which was subscribed to.
func (c *Connection) readUpdated(started *serverLaunch) {
	changed := started.updates.take()
	for _, uri := range c.View().Subscriptions {
		if !slices.ContainsFunc(changed, func(part string) bool { return strings.HasPrefix(part, uri) }) {
			continue
		}
		ctx, cancel := context.WithTimeout(started.life, suite.DefaultTimeout)
		request := Request{Item: ResourceItem(client.Resource{URI: uri})}
		c.perform(ctx, started, c.beginRun(Run{Request: request, IsUpdate: true, cancel: cancel}))
		cancel()
	}
}
