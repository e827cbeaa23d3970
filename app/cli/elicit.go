package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"mcpdesk/app/form"
	"mcpdesk/runtime/client"
)

// elicit answers a server's question with the given JSON, or else asks for each field in turn. With nobody to ask it declines.
func (t *terminal) elicit(ctx context.Context, question client.Question, given string) client.Answer {
	t.remark("The server asks: %s", strings.TrimSpace(question.Message+" "+question.URL))
	if given != "" {
		return client.Answer{Action: "accept", Content: json.RawMessage(given)}
	}
	if !t.canAsk() || !t.confirm(ctx, "Answer it?") {
		t.remark("Declined. --answer gives an answer.")
		return client.Answer{Action: "decline"}
	}
	fields := form.OfQuestion(question.Schema)
	values := map[string]string{}
	for _, field := range fields {
		if !t.askField(ctx, fields, field, values) {
			return client.Answer{Action: "cancel"}
		}
	}
	content, _ := fields.Arguments(values) // each has been checked
	return client.Answer{Action: "accept", Content: content}
}

// askField asks until it has put a valid value into values. It reports false if the input or ctx ends first.
func (t *terminal) askField(ctx context.Context, fields form.Form, field form.Field, values map[string]string) bool {
	hint := cmp.Or(strings.Join(field.Choices, ", "), field.Help, field.Hint, "a text")
	for {
		line, ok := t.askLine(ctx, field.Name+" ("+hint+"):")
		if !ok {
			return false
		}
		values[field.Name] = line
		_, err := fields.Arguments(values)
		switch {
		case err != nil:
			t.remark("%v", err)
		case line == "" && field.Required:
			t.remark("that one is needed")
		default:
			return true
		}
	}
}
