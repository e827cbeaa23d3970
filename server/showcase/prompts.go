package showcase

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// addPrompt takes the messages in turns, the person's first.
func (s *Showcase) addPrompt(name, description string, arguments []mcp.PromptArgument, write func(given map[string]string) []string) {
	s.MCP.AddPrompt(mcp.Prompt{Name: name, Description: description, Arguments: arguments}, func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		for _, argument := range arguments {
			if argument.Required && request.Params.Arguments[argument.Name] == "" {
				return nil, server.NewHandlerError(missingArgument(argument.Name))
			}
		}
		result := &mcp.GetPromptResult{Description: description}
		for i, text := range write(request.Params.Arguments) {
			result.Messages = append(result.Messages, mcp.NewPromptMessage([]mcp.Role{mcp.RoleUser, mcp.RoleAssistant}[i%2], mcp.NewTextContent(text)))
		}
		return result, nil
	})
}

func (s *Showcase) addPrompts() {
	s.addPrompt("code-review", "Asks for a review of some code.", []mcp.PromptArgument{
		{Name: "code", Description: "the code to review", Required: true}, {Name: "language", Description: "what it is written in"},
	}, func(given map[string]string) []string {
		return []string{fmt.Sprintf("Review this %s for faults first, and then for clarity:\n\n%s", strings.TrimSpace(given["language"]+" code"), given["code"])}
	})
	s.addPrompt("commit-message", "Asks for a commit message, in a conversation of three messages.", []mcp.PromptArgument{
		{Name: "changes", Description: "what was changed", Required: true}, {Name: "style", Description: "the form of the message"},
	}, func(given map[string]string) []string {
		return []string{"Write a commit message in the " + cmp.Or(given["style"], "plain") + " style.", "Gladly. What was changed?", given["changes"]}
	})
}

// completer offers the values of each argument, by the prompt or template that has it.
type completer struct{}

var choices = map[[2]string][]string{
	{"code-review", "language"}: {"go", "java", "javascript", "python", "rust", "typescript"},
	{"commit-message", "style"}: {"conventional", "detailed", "plain"},
	{greetingURI, "name"}:       names,
	{userURI, "id"}:             {users[0].ID, users[1].ID, users[2].ID},
}

func (completer) CompletePromptArgument(_ context.Context, owner string, argument mcp.CompleteArgument, _ mcp.CompleteContext) (*mcp.Completion, error) {
	values := slices.DeleteFunc(append([]string{}, choices[[2]string{owner, argument.Name}]...), func(value string) bool {
		return !strings.HasPrefix(value, strings.ToLower(strings.TrimSpace(argument.Value)))
	})
	return &mcp.Completion{Values: values, Total: len(values)}, nil
}

func (c completer) CompleteResourceArgument(ctx context.Context, template string, argument mcp.CompleteArgument, given mcp.CompleteContext) (*mcp.Completion, error) {
	return c.CompletePromptArgument(ctx, template, argument, given)
}

type missingArgument string

func (m missingArgument) Error() string { return "the argument " + string(m) + " is required" }

func (m missingArgument) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.RequestId{}, mcp.INVALID_PARAMS, m.Error(), nil)
}
