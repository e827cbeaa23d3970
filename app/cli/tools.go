package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/app/form"
	"mcpdesk/diagnose/probe"
)

// takeServer reads the server from the arguments, unless a flag or -- has given it. It returns the others.
func takeServer(command *cobra.Command, args []string, which *app.Which) []string {
	if args, which.Typed.Command = afterDash(command, args); which.IsZero() && len(args) > 0 {
		which.Name, args = args[0], args[1:]
	}
	return args
}

func (run *invocation) talk(ctx context.Context, which app.Which, attendant app.Attendant) (*app.Conversation, error) {
	if err := attendant.Tracing.Check(); err != nil {
		return nil, err
	}
	found, err := run.app.Find(ctx, which)
	if err != nil {
		return nil, err
	}
	if found.Remark != "" {
		run.remark("%s", found.Remark)
	}
	return found.Talk(ctx, attendant)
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

func shown(tool probe.Listing) shownTool {
	return shownTool{tool.Name, tool.Description, tool.ReadOnly, tool.Destructive, json.RawMessage(tool.InputSchema), json.RawMessage(tool.OutputSchema)}
}

func effectOf(tool probe.Listing) string {
	if tool.ReadOnly {
		return "reads"
	}
	return map[bool]string{true: "may destroy", false: "writes"}[tool.Destructive]
}

func (run *invocation) toolsCommand() *cobra.Command {
	var which app.Which
	var attendant app.Attendant
	command := &cobra.Command{
		Use: "tools [SERVER [TOOL]]", Short: "List any server's tools, or describe one",
		Long: "List a server's tools, or describe one. SERVER is an entry's name or a URL; leave it out after\n--url or before -- COMMAND. It may also be an extension's id. With no server, it lists the ticket\nserver's tools, and then the other servers and the extensions that have some.",
		RunE: func(command *cobra.Command, args []string) error {
			if args = takeServer(command, args, &which); len(args) > 1 {
				return app.Usagef("give one tool, or none to list them")
			}
			server, err := run.talk(command.Context(), which, attendant)
			if err != nil {
				return err
			}
			defer server.Close()
			if len(args) == 0 {
				var others app.Providers
				if which.IsZero() {
					others, _ = run.app.Providers(which.Project) // the project has been found
				}
				return run.listTools(server.Tools, others)
			}
			tool, err := server.Tool(args[0])
			if err != nil {
				return err
			}
			return run.result(shown(tool), true, func() { run.describeTool(tool) })
		},
	}
	run.addWhichFlags(command, &which, &attendant.Tracing)
	return command
}

func (run *invocation) listTools(tools []probe.Listing, others app.Providers) error {
	all := struct {
		Tools     []shownTool    `json:"tools"`
		Providers []app.Provider `json:"providers,omitempty"`
		Notes     []string       `json:"notes,omitempty"`
	}{[]shownTool{}, others.All, others.Notes}
	rows := [][]string{{"TOOL", "EFFECT", "DESCRIPTION"}}
	for _, tool := range tools {
		first, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
		first, _, _ = strings.Cut(first, ". ")
		all.Tools, rows = append(all.Tools, shown(tool)), append(rows, []string{tool.Name, effectOf(tool), fmt.Sprintf("%.100s", first)})
	}
	if len(tools) == 0 {
		run.remark("The server connects, and lists no tools.")
	}
	return run.result(all, len(tools) > 0, func() {
		run.table(rows)
		run.printProviders(others)
	})
}

func (run *invocation) printProviders(providers app.Providers) {
	rows := [][]string{{"PROVIDER", "KIND", "BRIDGED", "TOOLS, OR COMMAND OR URL"}}
	for _, p := range providers.All {
		rows = append(rows, []string{p.ID, p.Kind, map[bool]string{true: "allowed", false: "no"}[p.Allowed], fmt.Sprintf("%.100s", cmp.Or(p.Target, strings.Join(p.Tools, ", ")))})
	}
	if len(providers.All) > 0 {
		run.line("")
		run.table(rows)
	}
	for _, note := range providers.Notes {
		run.remark("%s", note)
	}
}

func (run *invocation) describeTool(tool probe.Listing) {
	run.line("%s (%s)\n%s\n", tool.Name, effectOf(tool), tool.Description)
	rows := [][]string{{"ARGUMENT", "NEEDED", "TAKES", "MEANING"}}
	for _, field := range form.Of(tool.InputSchema) {
		rows = append(rows, []string{field.Name, map[bool]string{true: "yes", false: "no"}[field.Required], cmp.Or(strings.Join(field.Choices, ", "), field.Hint, "a text"), field.Help})
	}
	if len(rows) == 1 {
		run.line("It names no arguments.")
	} else {
		run.table(rows)
	}
	if tool.HasOutputSchema {
		run.line("\nIts result follows this schema:\n%s", app.Indented([]byte(tool.OutputSchema)))
	}
}
