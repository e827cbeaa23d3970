package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/cost"
	"mcpdesk/diagnose"
)

// costCommands show what the servers' tools take of a model's context.
type costCommands struct {
	*terminal
	cost *cost.Service
}

func (c *costCommands) costCommand() *cobra.Command {
	var request cost.Request
	command := &cobra.Command{
		Use: "cost [NAME...]", Short: "Estimate the tokens that tool definitions take, by tool, server and editor",
		Long: "Estimate how many tokens of a model's context your servers' tools take. Only servers that are on count.\n" +
			"With names, it launches those servers and shows each of their tools. Without, it uses the tools\n" +
			"that it remembers, and asks before it launches any other server.",
		RunE: func(command *cobra.Command, names []string) error {
			request.Names = names
			return c.show(command.Context(), request)
		},
	}
	addScopeFlags(command, &request.Scope, "also read the files of the project in `DIR` (default: the project setting)")
	return command
}

func (c *costCommands) show(ctx context.Context, request cost.Request) error {
	console := &diagnosisConsole{terminal: c.terminal, answers: map[string]bool{}}
	request.Consent = func(question string) bool { return console.confirmOnce(ctx, question) }
	request.RemembersConsent = !c.yes
	report, err := c.cost.Count(ctx, request)
	if err != nil {
		return err
	}
	return c.result(report, report.OK, func() {
		if len(report.Editors)+len(report.NotCounted) == 0 {
			c.remark("No editor has a server that is on. See `mcpdesk servers`.")
			return
		}
		if len(request.Names) > 0 {
			c.printEachTool(report.Servers)
		}
		c.printServers(report.Servers)
		c.printEditors(report.Editors)
		for _, omitted := range report.NotCounted {
			c.line("Not counted: %s in %s. %s", omitted.Name, strings.Join(omitted.Editors, ", "), omitted.Reason)
		}
		c.line("%s", report.Note)
	})
}

func tokensText(tokens int, hidden bool) string {
	if hidden {
		return fmt.Sprintf("hidden (~%d)", tokens)
	}
	return fmt.Sprintf("~%d", tokens)
}

// section prints a table and an empty line, unless it has only its heading.
func (c *costCommands) section(rows [][]string) {
	if len(rows) > 1 {
		c.table(rows)
		c.line("")
	}
}

func (c *costCommands) printEachTool(all []cost.Server) {
	for _, server := range all {
		rows := [][]string{{fmt.Sprintf("TOOL OF %s (%s)", server.Name, strings.Join(server.Editors, ", ")), "TOKENS"}}
		for _, tool := range server.Tools {
			rows = append(rows, []string{tool.Name, tokensText(tool.Tokens, tool.Hidden)})
		}
		c.section(rows)
	}
}

func (c *costCommands) printServers(all []cost.Server) {
	rows := [][]string{{"SERVER", "TOOLS", "TOKENS", "LISTED", "EDITORS"}}
	for _, server := range all {
		listed := "earlier"
		if server.Fresh {
			listed = "now"
		}
		tokens := tokensText(server.Tokens, false)
		rows = append(rows, []string{server.Name, strconv.Itoa(server.Offered()), tokens, listed, strings.Join(server.Editors, ", ")})
	}
	c.section(rows)
}

func (c *costCommands) printEditors(all []cost.Editor) {
	rows := [][]string{{"EDITOR", "TOOLS", "TOKENS", "SERVERS COUNTED"}}
	for _, editor := range all {
		counted := fmt.Sprintf("%d of %d", editor.Servers, editor.Servers+editor.Uncounted)
		rows = append(rows, []string{editor.Name, strconv.Itoa(editor.Tools), tokensText(editor.Tokens, false), counted})
	}
	c.section(rows)
	for _, editor := range all {
		if editor.Warning != "" {
			c.line("%s %s Switch some servers or tools off.", diagnose.Warn.Symbol(), editor.Warning)
		}
	}
}
