package showcase

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func tool(name, description string, readOnly bool, options ...mcp.ToolOption) mcp.Tool {
	return mcp.NewTool(name, append(options, mcp.WithDescription(description),
		mcp.WithReadOnlyHintAnnotation(readOnly), mcp.WithDestructiveHintAnnotation(false), mcp.WithOpenWorldHintAnnotation(false))...)
}

func (s *Showcase) addTools() {
	s.MCP.AddTool(tool("echo", "Says a message back, as structured output.", true, mcp.WithTitleAnnotation("Echo"), mcp.WithIdempotentHintAnnotation(true),
		mcp.WithInputSchema[echoArguments](), mcp.WithOutputSchema[echoed]()), mcp.NewStructuredToolHandler(echo))
	s.MCP.AddTool(tool("roll-dice", "Rolls dice.", true, mcp.WithInputSchema[diceArguments](), mcp.WithOutputSchema[rolled]()), mcp.NewStructuredToolHandler(rollDice))
	s.MCP.AddTool(tool("long-task", "Works in steps, reports its progress, and stops when cancelled.", true, mcp.WithInputSchema[taskArguments]()), mcp.NewTypedToolHandler(s.longTask))
	s.MCP.AddTool(tool("ask-user", "Asks the person for their name and a colour, through elicitation.", true), s.askUser)
	s.MCP.AddTool(tool("emit-logs", "Logs one message at every level. Those below the client's level are not sent.", true), s.emitLogs)
	s.MCP.AddTool(tool("toggle-bonus", "Adds or removes a tool, a resource and a prompt, and announces each list's change.", false, mcp.WithOutputSchema[toggled]()),
		mcp.NewStructuredToolHandler(s.toggleBonus))
}

type echoArguments struct {
	Message string `json:"message" jsonschema:"what to say back"`
}

type echoed struct {
	Message string `json:"message"`
	Length  int    `json:"length" jsonschema:"in characters"`
}

func echo(_ context.Context, _ mcp.CallToolRequest, given echoArguments) (echoed, error) {
	return echoed{given.Message, utf8.RuneCountInString(given.Message)}, nil
}

// within gives an argument its default, and says if it is out of range.
func within(name string, given *int, usual, least, most int) (int, error) {
	value := *cmp.Or(given, &usual)
	if value < least || value > most {
		return 0, fmt.Errorf("%s must be from %d to %d", name, least, most)
	}
	return value, nil
}

type diceArguments struct {
	Count *int `json:"count,omitempty" jsonschema:"how many dice: 2 by default, at most 100"`
	Sides *int `json:"sides,omitempty" jsonschema:"of each die: 6 by default, at most 1000"`
}

type rolled struct {
	Rolls []int `json:"rolls"`
	Total int   `json:"total"`
}

func rollDice(_ context.Context, _ mcp.CallToolRequest, given diceArguments) (result rolled, _ error) {
	count, countErr := within("count", given.Count, 2, 1, 100)
	sides, sidesErr := within("sides", given.Sides, 6, 2, 1000)
	if err := cmp.Or(countErr, sidesErr); err != nil {
		return result, err
	}
	for range count {
		roll := 1 + rand.IntN(sides)
		result.Rolls, result.Total = append(result.Rolls, roll), result.Total+roll
	}
	return result, nil
}

type taskArguments struct {
	Steps  *int   `json:"steps,omitempty" jsonschema:"5 by default, at most 100"`
	StepMs *int   `json:"step_ms,omitempty" jsonschema:"the length of a step in milliseconds: 1000 by default, from 10 to 10000"`
	Label  string `json:"label,omitempty" jsonschema:"by which to find the task in demo://live/stats"`
}

type task struct {
	Label string `json:"label"`
	State string `json:"state"`
}

func (s *Showcase) longTask(ctx context.Context, request mcp.CallToolRequest, given taskArguments) (*mcp.CallToolResult, error) {
	const remembered = 20
	steps, stepsErr := within("steps", given.Steps, 5, 1, 100)
	length, lengthErr := within("step_ms", given.StepMs, 1000, 10, 10_000)
	if err := cmp.Or(stepsErr, lengthErr); err != nil {
		return mcp.NewToolResultErrorFromErr("the task cannot start", err), nil
	}
	running, state := &task{fmt.Sprintf("%.80s", given.Label), "running"}, "cancelled"
	s.change(func() { s.tasks = append(s.tasks[max(0, len(s.tasks)-remembered+1):], running) })
	defer s.change(func() { running.State = state })
	for step := 1; step <= steps; step++ {
		if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
			_ = s.MCP.SendNotificationToClient(ctx, "notifications/progress", map[string]any{ // a slow client misses a step
				"progressToken": meta.ProgressToken, "progress": step, "total": steps, "message": fmt.Sprintf("Step %d of %d", step, steps),
			})
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Duration(length) * time.Millisecond):
		}
	}
	state = "done"
	return mcp.NewToolResultText(fmt.Sprintf("Finished %d steps.", steps)), nil
}

func (s *Showcase) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *Showcase) emitLogs(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	for _, level := range []mcp.LoggingLevel{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"} {
		if err := s.MCP.SendLogMessageToClient(ctx, mcp.NewLoggingMessageNotification(level, "showcase", "A message at the level "+string(level)+".")); err != nil {
			return mcp.NewToolResultErrorFromErr("the messages cannot be sent", err), nil
		}
	}
	return mcp.NewToolResultText("Logged one message at each of the 8 levels. You get those at your level and above."), nil
}

type toggled struct {
	Bonus bool `json:"bonus" jsonschema:"whether bonus-tool, demo://bonus and bonus-prompt are now listed"`
}

func (s *Showcase) toggleBonus(context.Context, mcp.CallToolRequest, struct{}) (toggled, error) {
	const found = "You have found the bonus."
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bonus = !s.bonus; !s.bonus {
		s.MCP.DeleteTools("bonus-tool")
		s.MCP.DeleteResources("demo://bonus")
		s.MCP.DeletePrompts("bonus-prompt")
		return toggled{false}, nil
	}
	s.MCP.AddTools(server.ServerTool{Tool: tool("bonus-tool", "Is here only while the bonus is on.", true), Handler: func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText(found), nil
	}})
	s.addResource("demo://bonus", "Bonus", func() any { return found })
	s.addPrompt("bonus-prompt", "Is here only while the bonus is on.", nil, func(map[string]string) []string { return []string{found} })
	return toggled{true}, nil
}
