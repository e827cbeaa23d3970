package operate

import "context"

// Broker is a server's MQTT settings, and the outcome of a test message if one was asked for.
type Broker struct {
	MQTT struct {
		URL         string `json:"url"`
		TopicPrefix string `json:"topicPrefix"`
		Username    string `json:"username"`
		HasPassword bool   `json:"hasPassword"`
		QoS         int    `json:"qos"`
		Retain      bool   `json:"retain"`
	} `json:"mqtt"`
	Status struct {
		State   string `json:"state"`
		Summary string `json:"summary"`
	} `json:"broker"`
	PasswordDropped bool `json:"passwordDropped,omitempty"`
	Test            *struct {
		OK    bool   `json:"ok"`
		Topic string `json:"topic"`
		Error string `json:"error,omitempty"`
	} `json:"test,omitempty"`
}

// TestFailed reports whether a test message was asked for, and did not arrive.
func (b Broker) TestFailed() bool { return b.Test != nil && !b.Test.OK }

// Verdict says how the broker stands, and whether that is well.
func (b Broker) Verdict() (summary string, ok bool) {
	summary = b.Status.Summary
	ok = b.Status.State == "publishing" || b.Status.State == "unset"
	switch {
	case b.TestFailed():
		summary = "The test message failed (" + b.Test.Error + "). Check the broker's address and login."
		ok = false
	case b.Test != nil:
		summary = "The broker took a test message on " + b.Test.Topic + ". " + summary
	}
	if b.PasswordDropped {
		summary += " The saved password is never sent to another broker: give the password again, if this one needs it."
	}
	return summary, ok
}

// MQTT changes the broker's settings, from text as a person types it. With none, it only reads.
func (s *Server) MQTT(ctx context.Context, values map[string]string) (Broker, error) {
	if len(values) == 0 {
		return call[Broker](ctx, s, "set_mqtt", struct{}{})
	}
	arguments, err := s.argumentsFor(ctx, "set_mqtt", values)
	if err != nil {
		return Broker{}, err
	}
	return change[Broker](ctx, s, "set_mqtt", arguments)
}
