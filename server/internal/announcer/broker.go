package announcer

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"mcpdesk/server/events"
	"mcpdesk/server/internal/settings"
)

const timeout = 3 * time.Second

// connection is an open line to a broker. It does not reconnect: its owner does, and resumes from the
// store, which unlike paho's queue outlives the process.
type connection struct {
	client mqtt.Client
	config settings.MQTT
}

func connect(ctx context.Context, config settings.MQTT) (*connection, error) {
	options := mqtt.NewClientOptions().AddBroker(config.URL).SetClientID("mcpdesk" + rand.Text()[:16]).
		SetUsername(config.Username).SetPassword(config.Password).SetProtocolVersion(4).
		SetAutoReconnect(false).SetConnectTimeout(timeout).SetWriteTimeout(timeout)
	opened := &connection{client: mqtt.NewClient(options), config: config}
	if err := await(ctx, opened.client.Connect()); err != nil {
		go opened.close() // it waits for the attempt to end
		return nil, fmt.Errorf("connecting to the broker: %w", err)
	}
	return opened, nil
}

// publish sends events in order, and returns once the broker has them, as far as the QoS tells.
func (c *connection) publish(ctx context.Context, all ...events.Event) error {
	tokens := make([]mqtt.Token, len(all))
	for i, event := range all {
		payload, err := json.Marshal(event)
		if err != nil {
			return err
		}
		tokens[i] = c.client.Publish(topicOf(c.config, event), byte(c.config.QoS), c.config.Retain, payload)
		if tokens[i].Error() != nil {
			break
		}
	}
	for _, token := range tokens {
		if err := await(ctx, token); err != nil {
			return fmt.Errorf("publishing to the broker: %w", err)
		}
	}
	return nil
}

func topicOf(config settings.MQTT, event events.Event) string {
	return config.TopicPrefix + "/" + string(event.Kind) + "/" + event.Topic
}

func (c *connection) close() { c.client.Disconnect(100) }

func await(ctx context.Context, token mqtt.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(timeout):
		return errors.New("no answer in " + timeout.String())
	}
}
