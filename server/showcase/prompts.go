package showcase

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// addPrompt offers a prompt. The texts from write become messages of the user and the assistant in turn.
func (s *Showcase) addPrompt(prompt mcp.Prompt, write func(given map[string]string) []string) {
	roles := []mcp.Role{mcp.RoleUser, mcp.RoleAssistant}
	s.MCP.AddPrompt(prompt, func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		for _, argument := range prompt.Arguments {
			if argument.Required && request.Params.Arguments[argument.Name] == "" {
				return nil, server.NewHandlerError(missingArgument(argument.Name))
			}
		}
		result := &mcp.GetPromptResult{Description: prompt.Description}
		for i, text := range write(request.Params.Arguments) {
			result.Messages = append(result.Messages, mcp.NewPromptMessage(roles[i%2], mcp.NewTextContent(text)))
		}
		return result, nil
	})
}

func (s *Showcase) addPrompts() {
	s.addPrompt(mcp.Prompt{
		Name:        "code-review",
		Description: "Asks for a review of some code.",
		Arguments: []mcp.PromptArgument{
			{Name: "code", Description: "the code to review", Required: true},
			{Name: "language", Description: "what it is written in"},
		},
	}, writeCodeReview)
	s.addPrompt(mcp.Prompt{
		Name:        "commit-message",
		Description: "Asks for a commit message, in a conversation of three messages.",
		Arguments: []mcp.PromptArgument{
			{Name: "changes", Description: "what was changed", Required: true},
			{Name: "style", Description: "the form of the message"},
		},
	}, writeCommitMessage)
}

func writeCodeReview(given map[string]string) []string {
	what := strings.TrimSpace(given["language"] + " code")
	return []string{fmt.Sprintf("Review this %s for faults first, and then for clarity:\n\n%s", what, given["code"])}
}

func writeCommitMessage(given map[string]string) []string {
	return []string{
		"Write a commit message in the " + cmp.Or(given["style"], "plain") + " style.",
		"Gladly. What was changed?",
		given["changes"],
	}
}

// completer offers the values of each argument, by the prompt or template that has it.
type completer struct{}

// argumentKey names an argument of a prompt or of a resource template.
type argumentKey struct{ owner, name string }

var choices = map[argumentKey][]string{
	{"code-review", "language"}: {"go", "java", "javascript", "python", "rust", "typescript"},
	{"commit-message", "style"}: {"conventional", "detailed", "plain"},
	{greetingURI, "name"}:       names,
	{userURI, "id"}:             {users[0].ID, users[1].ID, users[2].ID},
}

func (completer) CompletePromptArgument(
	_ context.Context, owner string, argument mcp.CompleteArgument, _ mcp.CompleteContext,
) (*mcp.Completion, error) {
	typed := strings.ToLower(strings.TrimSpace(argument.Value))
	values := []string{}
	for _, choice := range choices[argumentKey{owner, argument.Name}] {
		if strings.HasPrefix(choice, typed) {
			values = append(values, choice)
		}
	}
	return &mcp.Completion{Values: values, Total: len(values)}, nil
}

func (c completer) CompleteResourceArgument(
	ctx context.Context, template string, argument mcp.CompleteArgument, given mcp.CompleteContext,
) (*mcp.Completion, error) {
	return c.CompletePromptArgument(ctx, template, argument, given)
}

type missingArgument string

func (m missingArgument) Error() string { return "the argument " + string(m) + " is required" }

func (m missingArgument) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.RequestId{}, mcp.INVALID_PARAMS, m.Error(), nil)
}
