package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
	"mcpdesk/app/usage"
)

func (c *operatorCommands) mqttCommand() *cobra.Command {
	var test bool
	configure := func(ctx context.Context, server *tickets.Operator, args []string) error {
		return c.configureBroker(ctx, server, args, test)
	}
	command := c.command("mqtt [NAME=VALUE...]", "Show or change the MQTT broker", cobra.ArbitraryArgs, configure)
	command.Long = "Show or change the MQTT broker. The names are url, topicPrefix, username, password, qos and retain.\n" +
		"password=- reads it from stdin, and url= stops publishing."
	command.Example = "  mcpdesk events mqtt url=mqtt://localhost:1883 username=desk password=- --test"
	command.Flags().BoolVar(&test, "test", false, "send a test message, and fail unless the broker takes it")
	return command
}

func (c *operatorCommands) configureBroker(ctx context.Context, server *tickets.Operator, args []string, test bool) error {
	values, err := parseAssignments(args)
	if err != nil {
		return err
	}
	if err := c.fillBrokerPassword(values); err != nil {
		return err
	}
	if test {
		values["test"] = "true"
	}
	broker, err := server.MQTT(ctx, values)
	if err != nil {
		return err
	}
	ok := !broker.TestFailed() // a broker may be set before it is up
	return c.result(broker, ok, func() { c.printBroker(broker) })
}

// fillBrokerPassword replaces the value of password=- with a line of stdin.
func (c *operatorCommands) fillBrokerPassword(values map[string]string) error {
	for name, value := range values {
		if !strings.EqualFold(name, "password") || value == emptyValue {
			continue
		}
		if value != "-" {
			return usage.Errorf("other programs can read a command line: write password=- and give it on stdin")
		}
		password, err := c.readPassword("The broker's password")
		if err != nil {
			return err
		}
		values[name] = password
	}
	return nil
}

func (c *operatorCommands) printBroker(broker operate.Broker) {
	if mqtt := broker.MQTT; mqtt.URL != "" {
		c.line("url=%s topicPrefix=%s username=%s qos=%d retain=%t",
			mqtt.URL, mqtt.TopicPrefix, mqtt.Username, mqtt.QoS, mqtt.Retain)
	}
	summary, _ := broker.Verdict()
	c.line("%s", summary)
}
