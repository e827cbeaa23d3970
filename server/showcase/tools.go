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

	"mcpdesk/runtime/wait"
)

func newTool(name, description string, options ...mcp.ToolOption) mcp.Tool {
	common := []mcp.ToolOption{
		mcp.WithDescription(description),
		mcp.WithReadOnlyHintAnnotation(true),
		mcp.WithDestructiveHintAnnotation(false),
		mcp.WithOpenWorldHintAnnotation(false),
	}
	return mcp.NewTool(name, append(common, options...)...)
}

func (s *Showcase) addTools() {
	s.MCP.AddTools(server.ServerTool{
		Tool: newTool("echo", "Says a message back, as structured output.",
			mcp.WithTitleAnnotation("Echo"), mcp.WithIdempotentHintAnnotation(true),
			mcp.WithInputSchema[echoArguments](), mcp.WithOutputSchema[echoed]()),
		Handler: mcp.NewStructuredToolHandler(echo),
	}, server.ServerTool{
		Tool:    newTool("roll-dice", "Rolls dice.", mcp.WithInputSchema[diceArguments](), mcp.WithOutputSchema[rolled]()),
		Handler: mcp.NewStructuredToolHandler(rollDice),
	}, server.ServerTool{
		Tool: newTool("long-task", "Works in steps, reports its progress, and stops when cancelled.",
			mcp.WithInputSchema[taskArguments]()),
		Handler: mcp.NewTypedToolHandler(s.longTask),
	}, server.ServerTool{
		Tool:    newTool("ask-user", "Asks the person for their name and a colour, through elicitation."),
		Handler: s.askUser,
	}, server.ServerTool{
		Tool:    newTool("emit-logs", "Logs one message at every level. Those below the client's level are not sent."),
		Handler: s.emitLogs,
	}, server.ServerTool{
		Tool: newTool("toggle-bonus", "Adds or removes a tool, a resource and a prompt, and announces each list's change.",
			mcp.WithReadOnlyHintAnnotation(false), mcp.WithOutputSchema[toggled]()),
		Handler: mcp.NewStructuredToolHandler(s.toggleBonus),
	})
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
		result.Rolls = append(result.Rolls, roll)
		result.Total += roll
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

func (s *Showcase) longTask(
	ctx context.Context, request mcp.CallToolRequest, given taskArguments,
) (*mcp.CallToolResult, error) {
	steps, stepsErr := within("steps", given.Steps, 5, 1, 100)
	stepMs, stepMsErr := within("step_ms", given.StepMs, 1000, 10, 10_000)
	if err := cmp.Or(stepsErr, stepMsErr); err != nil {
		return mcp.NewToolResultErrorFromErr("the task cannot start", err), nil
	}
	running := s.startTask(given.Label)
	for step := 1; step <= steps; step++ {
		s.reportProgress(ctx, request.Params.Meta, step, steps)
		if !wait.Sleep(ctx, time.Duration(stepMs)*time.Millisecond) {
			s.withLock(func() { running.State = "cancelled" })
			return nil, ctx.Err()
		}
	}
	s.withLock(func() { running.State = "done" })
	return mcp.NewToolResultText(fmt.Sprintf("Finished %d steps.", steps)), nil
}

// startTask adds a task to those that the stats show.
func (s *Showcase) startTask(label string) *task {
	const remembered = 20
	started := &task{Label: fmt.Sprintf("%.80s", label), State: "running"}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = append(s.tasks, started)
	if len(s.tasks) > remembered {
		s.tasks = s.tasks[1:]
	}
	return started
}

func (s *Showcase) reportProgress(ctx context.Context, meta *mcp.Meta, step, steps int) {
	if meta == nil || meta.ProgressToken == nil {
		return
	}
	params := map[string]any{
		"progressToken": meta.ProgressToken,
		"progress":      step,
		"total":         steps,
		"message":       fmt.Sprintf("Step %d of %d", step, steps),
	}
	_ = s.MCP.SendNotificationToClient(ctx, "notifications/progress", params) // a slow client misses a step
}

func (s *Showcase) withLock(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *Showcase) emitLogs(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	levels := []mcp.LoggingLevel{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}
	for _, level := range levels {
		message := mcp.NewLoggingMessageNotification(level, "showcase", "A message at the level "+string(level)+".")
		if err := s.MCP.SendLogMessageToClient(ctx, message); err != nil {
			return mcp.NewToolResultErrorFromErr("the messages cannot be sent", err), nil
		}
	}
	return mcp.NewToolResultText("Logged one message at each of the 8 levels. You get those at your level and above."), nil
}

type toggled struct {
	Bonus bool `json:"bonus" jsonschema:"whether bonus-tool, demo://bonus and bonus-prompt are now listed"`
}

func (s *Showcase) toggleBonus(context.Context, mcp.CallToolRequest, struct{}) (toggled, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bonus = !s.bonus
	if s.bonus {
		s.addBonus()
	} else {
		s.removeBonus()
	}
	return toggled{Bonus: s.bonus}, nil
}

func (s *Showcase) addBonus() {
	const (
		description = "Is here only while the bonus is on."
		found       = "You have found the bonus."
	)
	tool := newTool("bonus-tool", description)
	s.MCP.AddTool(tool, func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText(found), nil
	})
	s.addResource("demo://bonus", "Bonus", func() any { return found })
	prompt := mcp.Prompt{Name: "bonus-prompt", Description: description}
	s.addPrompt(prompt, func(map[string]string) []string { return []string{found} })
}

func (s *Showcase) removeBonus() {
	s.MCP.DeleteTools("bonus-tool")
	s.MCP.DeleteResources("demo://bonus")
	s.MCP.DeletePrompts("bonus-prompt")
}
