package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/assets"
	"mcpdesk/runtime/client"
)

// serversPrompts lists the prompts of any server, or fills one in.
func (c *promptCommands) serversPrompts(ctx context.Context, args []string, f offerFlags, handing promptFlags) error {
	if len(args) == 0 {
		if f.complete != "" || f.outcome.save != "" || handing != (promptFlags{}) {
			return usage.Errorf("name one of the server's prompts")
		}
		return c.listServersPrompts(ctx, f)
	}
	find := func(session *workbench.Session) (workbench.Item, error) { return findPrompt(ctx, session, args[0]) }
	return c.useItem(ctx, f, args[1:], find, func(outcome workbench.Outcome) error {
		return c.handOver(assets.Prompt{ID: outcome.Prompt, Text: outcome.Result.Text()}, handing)
	})
}

func findPrompt(ctx context.Context, session *workbench.Session, name string) (workbench.Item, error) {
	prompts, err := session.Prompts(ctx)
	if err != nil {
		return workbench.Item{}, err
	}
	var names []string
	for _, prompt := range prompts {
		if prompt.Name == name {
			return workbench.PromptItem(prompt), nil
		}
		names = append(names, prompt.Name)
	}
	return workbench.Item{}, fmt.Errorf("%s has no prompt %q: it has %.1000s", session.Label, name, cmp.Or(strings.Join(names, ", "), "none"))
}

type serversPromptsOutput struct {
	Prompts []client.Prompt `json:"prompts"`
}

func (c *promptCommands) listServersPrompts(ctx context.Context, f offerFlags) error {
	session, err := c.openSession(ctx, f.selector, workbench.Callbacks{Tracing: f.tracing})
	if err != nil {
		return err
	}
	defer session.Close()
	prompts, err := session.Prompts(ctx)
	if err != nil {
		return err
	}
	rows := [][]string{{"PROMPT", "ARGUMENTS", "DESCRIPTION"}}
	for _, prompt := range prompts {
		rows = append(rows, []string{prompt.Name, argumentsText(prompt), fmt.Sprintf("%.100s", firstSentence(prompt.Description))})
	}
	output := serversPromptsOutput{Prompts: append([]client.Prompt{}, prompts...)}
	return c.result(output, true, func() { c.tableOr(rows, "The server lists no prompts.") })
}

// argumentsText has the optional ones in brackets.
func argumentsText(prompt client.Prompt) string {
	var names []string
	for _, argument := range prompt.Arguments {
		if argument.Required {
			names = append(names, argument.Name)
		} else {
			names = append(names, "["+argument.Name+"]")
		}
	}
	return cmp.Or(strings.Join(names, " "), "-")
}
