package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/bridge"
	"mcpdesk/app/form"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/signin"
	"mcpdesk/app/toolbook"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
)

// workbenchCommands list, call and test the tools of any server.
type workbenchCommands struct {
	editing
	workbench *workbench.Service
	providers *bridge.Directory
	signIn    *signin.Service
}

func (c *workbenchCommands) openSession(
	ctx context.Context, selector workbench.Selector, callbacks workbench.Callbacks,
) (*workbench.Session, error) {
	if err := callbacks.Tracing.Check(); err != nil {
		return nil, err
	}
	target, err := c.workbench.Find(ctx, selector)
	if err != nil {
		return nil, err
	}
	if target.Remark != "" {
		c.remark("%s", target.Remark)
	}
	var session *workbench.Session
	err = c.withSignIn(ctx, target, func() (err error) {
		session, err = target.Open(ctx, callbacks)
		return err
	})
	if err == nil && session.NotRemembered != nil {
		c.remark("The tools could not be compared with the accepted ones: %v", session.NotRemembered)
	}
	return session, err
}

func (c *workbenchCommands) toolsCommand() *cobra.Command {
	var selector workbench.Selector
	var tracing traffic.Tracing
	var accept, dryRun bool
	var switches ideconfig.ToolSwitches
	command := &cobra.Command{
		Use: "tools [SERVER [TOOL]]", Short: "List any server's tools, or describe one",
		Long: "List a server's tools, or describe one. SERVER is an entry's name or a URL; leave it out after\n" +
			"--url or before -- COMMAND. It may also be an extension's id. With no server, it lists the ticket\n" +
			"server's tools, and then the other servers and the extensions that have some.",
		RunE: func(command *cobra.Command, args []string) error {
			args = takeServer(command, args, &selector)
			if len(switches.Hide)+len(switches.Show) > 0 {
				return c.switchTools(command.Context(), args, selector, switches, dryRun)
			}
			if accept {
				return c.acceptChanges(command.Context(), args, selector)
			}
			return c.showTools(command.Context(), args, selector, tracing)
		},
	}
	c.addSelectorFlags(command, &selector, &tracing)
	command.Flags().BoolVar(&accept, "accept", false, "accept the changes to the server's tools, which ends the warning")
	command.Flags().StringSliceVar(&switches.Hide, "hide", nil, "switch `TOOL` off in each editor; repeatable")
	command.Flags().StringSliceVar(&switches.Show, "show", nil, "switch `TOOL` on again; repeatable")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "with --hide or --show: show the diffs, and write nothing")
	command.MarkFlagsMutuallyExclusive("accept", "hide")
	command.MarkFlagsMutuallyExclusive("accept", "show")
	command.MarkFlagsMutuallyExclusive("accept", "dry-run")
	return command
}

func (c *workbenchCommands) showTools(
	ctx context.Context, args []string, selector workbench.Selector, tracing traffic.Tracing,
) error {
	if len(args) > 1 {
		return usage.Errorf("give one tool, or none to list them")
	}
	session, err := c.openSession(ctx, selector, workbench.Callbacks{Tracing: tracing})
	if err != nil {
		return err
	}
	defer session.Close()
	if len(args) == 0 {
		return c.listTools(session, selector)
	}
	tool, err := session.Tool(args[0])
	if err != nil {
		return err
	}
	return c.result(newToolOutput(tool, session.Options), true, func() { c.describeTool(tool) })
}

// toolOutput is a tool in the protocol's own keys.
type toolOutput struct {
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	ReadOnly     bool            `json:"read_only"`
	Destructive  bool            `json:"destructive"`
	Hidden       bool            `json:"hidden"`
	Tokens       int             `json:"tokens"`
	InputSchema  json.RawMessage `json:"inputSchema,omitempty"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
}

func newToolOutput(tool client.Tool, options ideconfig.Options) toolOutput {
	return toolOutput{
		Name:         tool.Name,
		Description:  tool.Description,
		ReadOnly:     tool.ReadOnly,
		Destructive:  tool.Destructive,
		Hidden:       !options.Offers(tool.Name),
		Tokens:       toolbook.TokensOf(json.RawMessage(tool.Definition)),
		InputSchema:  json.RawMessage(tool.InputSchema),
		OutputSchema: json.RawMessage(tool.OutputSchema),
	}
}

type toolsOutput struct {
	Tools     []toolOutput      `json:"tools"`
	Changes   []toolbook.Change `json:"changes,omitempty"`
	Providers []bridge.Provider `json:"providers,omitempty"`
	Notes     []string          `json:"notes,omitempty"`
}

func (c *workbenchCommands) listTools(session *workbench.Session, selector workbench.Selector) error {
	tools := session.Tools
	var providers bridge.Providers
	if selector.IsZero() {
		providers, _ = c.providers.List(selector.Project) // the project has been found
	}
	output := toolsOutput{Tools: []toolOutput{}, Changes: session.Changes(), Providers: providers.All, Notes: providers.Notes}
	for _, tool := range tools {
		output.Tools = append(output.Tools, newToolOutput(tool, session.Options))
	}
	if len(tools) == 0 {
		c.remark("The server connects, and lists no tools.")
	}
	return c.result(output, len(tools) > 0, func() {
		c.printTools(tools, output.Tools)
		c.printPendingChanges(output.Changes)
		c.printProviders(providers)
	})
}

func (c *workbenchCommands) printTools(tools []client.Tool, outputs []toolOutput) {
	rows := [][]string{{"TOOL", "EFFECT", "TOKENS", "DESCRIPTION"}}
	for i, tool := range tools {
		tokens := tokensText(outputs[i].Tokens, outputs[i].Hidden)
		rows = append(rows, []string{tool.Name, effectOf(tool), tokens, fmt.Sprintf("%.100s", firstSentence(tool.Description))})
	}
	c.table(rows)
}

func firstSentence(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	sentence, _, _ := strings.Cut(line, ". ")
	return sentence
}

func effectOf(tool client.Tool) string {
	switch {
	case tool.ReadOnly:
		return "reads"
	case tool.Destructive:
		return "may destroy"
	}
	return "writes"
}

func (c *workbenchCommands) printProviders(providers bridge.Providers) {
	rows := [][]string{{"PROVIDER", "KIND", "BRIDGED", "TOOLS, OR COMMAND OR URL"}}
	for _, provider := range providers.All {
		bridged := "no"
		if provider.Allowed {
			bridged = "allowed"
		}
		detail := cmp.Or(provider.Target, strings.Join(provider.Tools, ", "))
		rows = append(rows, []string{provider.ID, provider.Kind, bridged, fmt.Sprintf("%.100s", detail)})
	}
	if len(providers.All) > 0 {
		c.line("")
		c.table(rows)
	}
	for _, note := range providers.Notes {
		c.remark("%s", note)
	}
}

func (c *workbenchCommands) describeTool(tool client.Tool) {
	c.line("%s (%s)\n%s\n", tool.Name, effectOf(tool), tool.Description)
	c.printArguments(form.Of(tool.InputSchema))
	if tool.HasOutputSchema() {
		c.line("\nIts result follows this schema:\n%s", plaintext.IndentJSON([]byte(tool.OutputSchema)))
	}
}

func (c *workbenchCommands) printArguments(fields form.Form) {
	rows := [][]string{{"ARGUMENT", "NEEDED", "TAKES", "MEANING"}}
	for _, field := range fields {
		takes := cmp.Or(strings.Join(field.Choices, ", "), field.Hint, "a text")
		if field.Range != "" {
			takes += ", " + field.Range
		}
		if field.Default != "" {
			takes += "; by default " + field.Default
		}
		rows = append(rows, []string{field.Name, yesOrNo(field.Required), takes, field.Help})
	}
	if len(rows) == 1 {
		c.line("It names no arguments.")
	} else {
		c.table(rows)
	}
}
