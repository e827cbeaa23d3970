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
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

// workbenchCommands list, call and test the tools of any server.
type workbenchCommands struct {
	*terminal
	workbench *workbench.Service
	providers *bridge.Directory
}

// takeServer reads the server from the arguments, unless a flag or -- has given it. It returns the others.
func takeServer(command *cobra.Command, args []string, selector *workbench.Selector) []string {
	if args, selector.Spec.Command = afterDash(command, args); selector.IsZero() && len(args) > 0 {
		selector.Name, args = args[0], args[1:]
	}
	return args
}

func (c *workbenchCommands) talk(ctx context.Context, selector workbench.Selector, callbacks workbench.Callbacks) (*workbench.Session, error) {
	if err := callbacks.Tracing.Check(); err != nil {
		return nil, err
	}
	found, err := c.workbench.Find(ctx, selector)
	if err != nil {
		return nil, err
	}
	if found.Remark != "" {
		c.remark("%s", found.Remark)
	}
	return found.Open(ctx, callbacks)
}

// shownTool is a tool in the protocol's own keys.
type shownTool struct {
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	ReadOnly     bool            `json:"read_only"`
	Destructive  bool            `json:"destructive"`
	InputSchema  json.RawMessage `json:"inputSchema,omitempty"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
}

func shown(tool client.Tool) shownTool {
	return shownTool{tool.Name, tool.Description, tool.ReadOnly, tool.Destructive, json.RawMessage(tool.InputSchema), json.RawMessage(tool.OutputSchema)}
}

func effectOf(tool client.Tool) string {
	if tool.ReadOnly {
		return "reads"
	}
	return map[bool]string{true: "may destroy", false: "writes"}[tool.Destructive]
}

func (c *workbenchCommands) toolsCommand() *cobra.Command {
	var selector workbench.Selector
	var callbacks workbench.Callbacks
	command := &cobra.Command{
		Use: "tools [SERVER [TOOL]]", Short: "List any server's tools, or describe one",
		Long: "List a server's tools, or describe one. SERVER is an entry's name or a URL; leave it out after\n--url or before -- COMMAND. It may also be an extension's id. With no server, it lists the ticket\nserver's tools, and then the other servers and the extensions that have some.",
		RunE: func(command *cobra.Command, args []string) error {
			if args = takeServer(command, args, &selector); len(args) > 1 {
				return usage.Errorf("give one tool, or none to list them")
			}
			server, err := c.talk(command.Context(), selector, callbacks)
			if err != nil {
				return err
			}
			defer server.Close()
			if len(args) == 0 {
				var others bridge.Providers
				if selector.IsZero() {
					others, _ = c.providers.List(selector.Project) // the project has been found
				}
				return c.listTools(server.Tools, others)
			}
			tool, err := server.Tool(args[0])
			if err != nil {
				return err
			}
			return c.result(shown(tool), true, func() { c.describeTool(tool) })
		},
	}
	c.addSelectorFlags(command, &selector, &callbacks.Tracing)
	return command
}

func (c *workbenchCommands) listTools(tools []client.Tool, others bridge.Providers) error {
	all := struct {
		Tools     []shownTool       `json:"tools"`
		Providers []bridge.Provider `json:"providers,omitempty"`
		Notes     []string          `json:"notes,omitempty"`
	}{[]shownTool{}, others.All, others.Notes}
	rows := [][]string{{"TOOL", "EFFECT", "DESCRIPTION"}}
	for _, tool := range tools {
		first, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
		first, _, _ = strings.Cut(first, ". ")
		all.Tools, rows = append(all.Tools, shown(tool)), append(rows, []string{tool.Name, effectOf(tool), fmt.Sprintf("%.100s", first)})
	}
	if len(tools) == 0 {
		c.remark("The server connects, and lists no tools.")
	}
	return c.result(all, len(tools) > 0, func() {
		c.table(rows)
		c.printProviders(others)
	})
}

func (c *workbenchCommands) printProviders(providers bridge.Providers) {
	rows := [][]string{{"PROVIDER", "KIND", "BRIDGED", "TOOLS, OR COMMAND OR URL"}}
	for _, p := range providers.All {
		rows = append(rows, []string{p.ID, p.Kind, map[bool]string{true: "allowed", false: "no"}[p.Allowed], fmt.Sprintf("%.100s", cmp.Or(p.Target, strings.Join(p.Tools, ", ")))})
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
	rows := [][]string{{"ARGUMENT", "NEEDED", "TAKES", "MEANING"}}
	for _, field := range form.Of(tool.InputSchema) {
		rows = append(rows, []string{field.Name, map[bool]string{true: "yes", false: "no"}[field.Required], cmp.Or(strings.Join(field.Choices, ", "), field.Hint, "a text"), field.Help})
	}
	if len(rows) == 1 {
		c.line("It names no arguments.")
	} else {
		c.table(rows)
	}
	if tool.HasOutputSchema() {
		c.line("\nIts result follows this schema:\n%s", plaintext.IndentJSON([]byte(tool.OutputSchema)))
	}
}
