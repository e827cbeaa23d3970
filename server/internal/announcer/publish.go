package announcer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"mcpdesk/runtime/wait"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
)

const (
	firstRetry = 250 * time.Millisecond
	lastRetry  = 4 * time.Second
)

// startPublishing works apart from the timers, so that a dead broker does not hold them up.
func (a *Announcer) startPublishing(ctx context.Context, config settings.MQTT) (stop func()) {
	if config.URL == "" {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for retry := firstRetry; ctx.Err() == nil; retry = min(2*retry, lastRetry) {
			err := a.publish(ctx, config, func() { retry = firstRetry })
			isNewOutage := retry == firstRetry
			if isNewOutage && ctx.Err() == nil {
				a.OnBrokerError(err)
			}
			wait.Sleep(ctx, retry)
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// publish sends the events that the broker has not had, until something fails. An event is marked only once the broker has it.
func (a *Announcer) publish(ctx context.Context, config settings.MQTT, onSent func()) error {
	published, err := a.Store.Published(ctx)
	if err != nil {
		return err
	}
	broker, err := connect(ctx, config)
	if err != nil {
		return err
	}
	defer broker.close()
	return a.Feed.Follow(ctx, published, func(batch events.Batch) error {
		if len(batch.Events) == 0 {
			return nil
		}
		last := batch.Events[len(batch.Events)-1].ID
		announced := slices.DeleteFunc(batch.Events, func(e events.Event) bool { return !e.Announced })
		if err := broker.publish(ctx, announced...); err != nil {
			return err
		}
		onSent()
		if batch.Missed > 0 {
			a.OnBrokerError(fmt.Errorf("the broker was away for so long that it missed up to %d events", batch.Missed))
		}
		return a.Store.MarkPublished(ctx, last)
	})
}

// SendTest publishes one message, which is not stored, and returns its topic.
func SendTest(ctx context.Context, config settings.MQTT) (topic string, _ error) {
	event := events.New(events.System, events.Info, "test", "A test from set_mqtt.", nil)
	config.Retain = false
	broker, err := connect(ctx, config)
	if err == nil {
		defer broker.close()
		err = broker.publish(ctx, event)
	}
	return topicOf(config, event), err
}
