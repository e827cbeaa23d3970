package cli

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
)

func (c *manageCommands) exportCommand() *cobra.Command {
	var scope edits.Scope
	command := &cobra.Command{
		Use: "export [NAME...]", Short: "Print your servers as one portable file, with no secret in it",
		Long:    "Print the servers as one mcpServers file. Each secret becomes a variable, and your home folder ${userHome}.",
		Example: "  mcpdesk export > servers.json",
		RunE: func(_ *cobra.Command, names []string) error {
			export, err := c.servers.Export(scope, names...)
			if err != nil {
				return err
			}
			if len(export.Variables) > 0 {
				c.remark("These variables stand for secrets, and `mcpdesk import` asks for them: %s.", strings.Join(export.Variables, ", "))
			}
			if export.Remark != "" {
				c.remark("%s", export.Remark)
			}
			c.json = true
			return c.result(json.RawMessage(export.Text), true, nil)
		},
	}
	addScopeFlags(command, &scope, "also take the servers of the project in `DIR` (default: the project setting)")
	return command
}

func (c *manageCommands) importCommand() *cobra.Command {
	var values []string
	command := &cobra.Command{
		Use: "import FILE", Short: "Add the servers of an exported file to your editors", Args: cobra.ExactArgs(1),
		Long: "Add each server in a file from `mcpdesk export`, or in any editor's file. A FILE of - is read from stdin.\n" +
			"It asks for the values that are missing, and shows every command before it writes.",
		Example: "  mcpdesk import servers.json\n  mcpdesk import servers.json --env GITHUB_TOKEN=- --yes < token.txt",
	}
	command.Flags().StringArrayVar(&values, "env", nil, "fill a missing value in, as `NAME=VALUE`; a VALUE of - is read from stdin; repeatable")
	c.runAsEdit(command, func(ctx context.Context, scope edits.Scope) (*edits.Edit, error) {
		text, err := c.readText(command.Flags().Arg(0), servers.MaxSnippetBytes)
		if err != nil {
			return nil, err
		}
		wanted := servers.Addition{Scope: scope, Snippet: text}
		if wanted.Values, err = c.givenValues(values); err != nil {
			return nil, err
		}
		if isDryRun, _ := command.Flags().GetBool("dry-run"); !isDryRun && !c.yes && text != "" {
			if err := c.askForBlanks(ctx, c.servers, wanted); err != nil {
				return nil, err
			}
		}
		return c.servers.PlanImport(ctx, wanted)
	})
	return command
}
