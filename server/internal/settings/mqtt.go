package settings

import (
	"cmp"
	"net"
	"net/url"
	"strings"

	"mcpdesk/server/desk"
	"mcpdesk/server/events"
)

// MQTT says where announced events are published. With no URL, they are not.
type MQTT struct {
	URL         string `json:"url"`
	TopicPrefix string `json:"topicPrefix"`
	Username    string `json:"username"`
	Password    string `json:"password"`
	QoS         int    `json:"qos"`
	Retain      bool   `json:"retain"`
}

// MQTTPatch is a change of MQTT. What it leaves out stays as it is.
type MQTTPatch struct {
	URL         *string `json:"url,omitempty" jsonschema:"the broker, such as mqtt://localhost:1883; also mqtts, ws and wss; an empty string stops publishing"`
	TopicPrefix *string `json:"topicPrefix,omitempty" jsonschema:"events go to PREFIX/KIND/TOPIC"`
	Username    *string `json:"username,omitempty" jsonschema:"for a broker that wants one"`
	Password    *string `json:"password,omitempty" jsonschema:"never shown again; forgotten when the broker changes"`
	QoS         *int    `json:"qos,omitempty" jsonschema:"0, 1 (the default) or 2"`
	Retain      *bool   `json:"retain,omitempty" jsonschema:"have the broker keep the last event of each topic"`
}

// Apply makes the change. After an error the settings must be thrown away.
func (m *MQTT) Apply(patch MQTTPatch) error {
	if patch.URL != nil {
		broker, err := brokerURL(*patch.URL)
		if err != nil {
			return err
		}
		if broker != m.URL {
			m.URL = broker
			m.Password = "" // otherwise a caller could learn it by naming a broker of their own
		}
	}
	m.TopicPrefix = strings.Trim(*cmp.Or(patch.TopicPrefix, &m.TopicPrefix), "/ ")
	m.Username = strings.TrimSpace(*cmp.Or(patch.Username, &m.Username))
	m.Password = *cmp.Or(patch.Password, &m.Password)
	m.QoS = *cmp.Or(patch.QoS, &m.QoS)
	m.Retain = *cmp.Or(patch.Retain, &m.Retain)
	const most = 2_000
	return cmp.Or(
		desk.RequiredText("topicPrefix", m.TopicPrefix, most),
		events.CheckTopic("topicPrefix", m.TopicPrefix),
		desk.Within("qos", m.QoS, 0, 2),
		desk.OptionalText("url", m.URL, most),
		desk.OptionalText("username", m.Username, most),
		desk.OptionalText("password", m.Password, most),
	)
}

// brokerPorts is the default port of each scheme.
var brokerPorts = map[string]string{
	"mqtt": "1883", "tcp": "1883",
	"mqtts": "8883", "ssl": "8883", "tls": "8883",
	"ws": "80", "wss": "443",
}

// brokerURL checks a URL and gives it a port. Its errors do not repeat it, as it may hold a password.
func brokerURL(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return "", nil
	}
	broker, err := url.Parse(typed)
	if err != nil || brokerPorts[broker.Scheme] == "" || broker.Hostname() == "" {
		return "", desk.Refuse("Give one such as mqtt://localhost:1883.",
			"url is not a broker's address: it needs mqtt, mqtts, ws or wss, and a host.")
	}
	if broker.User != nil {
		return "", desk.Refuse("Pass them as username and password.",
			"url holds a login, which would be shown wherever the URL is.")
	}
	broker.Host = net.JoinHostPort(broker.Hostname(), cmp.Or(broker.Port(), brokerPorts[broker.Scheme]))
	return broker.String(), nil
}
