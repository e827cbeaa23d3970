package cli

import (
	"fmt"

	"github.com/atotto/clipboard"
	"github.com/spf13/cobra"

	"mcpdesk/app/tickets/prompts"
	"mcpdesk/app/usage"
	"mcpdesk/assets"
	"mcpdesk/ideconfig"
)

// promptCommands list, keep and hand over prompts.
type promptCommands struct {
	*terminal
	library *prompts.Library
}

func (c *promptCommands) promptsCommand() *cobra.Command {
	var toClipboard bool
	var editor string
	command := &cobra.Command{
		Use: "prompts [ID]", Short: "List, print, copy or send a prompt for any chat", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			handOver := toClipboard || editor != ""
			if len(args) == 0 && handOver {
				return usage.Errorf("name a prompt, as in `mcpdesk prompts 1 --copy`")
			}
			if len(args) == 0 {
				return c.listPrompts()
			}
			prompt, err := c.library.Find(args[0])
			if err == nil && handOver {
				err = c.handOver(prompt, editor)
			}
			if err != nil {
				return err
			}
			return c.result(prompt, true, func() { c.line("%s", prompt.Text) })
		},
	}
	command.Flags().BoolVar(&toClipboard, "copy", false, "put it on the clipboard")
	command.Flags().StringVar(&editor, "send", "", "copy it, and open the chat of `EDITOR` (vscode or cursor) with it typed in")
	command.MarkFlagsMutuallyExclusive("copy", "send")
	command.AddCommand(&cobra.Command{
		Use: "add TITLE TEXT", Short: "Keep a prompt of your own", Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			prompt, err := c.library.Save(assets.Prompt{Title: args[0], Text: args[1]})
			if err != nil {
				return err
			}
			return c.result(prompt, true, func() { c.line("Saved as prompt %s.", prompt.ID) })
		},
	}, &cobra.Command{
		Use: "remove ID", Short: "Remove a prompt of your own", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := c.library.Delete(args[0]); err != nil {
				return err
			}
			return c.listPrompts()
		},
	})
	return command
}

func (c *promptCommands) listPrompts() error {
	all, err := c.library.All()
	if err != nil {
		c.remark("mcpdesk: %v", err)
	}
	return c.result(struct {
		Prompts []assets.Prompt `json:"prompts"`
	}{all}, err == nil, func() {
		rows := [][]string{{"ID", "TITLE", "TEACHES"}}
		for _, prompt := range all {
			rows = append(rows, []string{prompt.ID, prompt.Title, prompt.Teaches})
		}
		c.table(rows)
	})
}

// handOver always copies the prompt, since no link says whether it arrived. With an editor, it opens the link too.
func (c *promptCommands) handOver(prompt assets.Prompt, editor string) error {
	if _, err := ideconfig.EditorByID(editor); editor != "" && err != nil {
		return usage.Errorf("%w", err)
	}
	err := clipboard.WriteAll(prompt.Text)
	if err == nil {
		c.remark("Copied prompt %s to the clipboard.", prompt.ID)
	} else {
		err = fmt.Errorf("cannot reach the clipboard (%w): copy the output of `mcpdesk prompts %s` instead", err, prompt.ID)
	}
	if editor == "" {
		return err
	}
	if err != nil {
		c.remark("mcpdesk: %v", err)
	}
	return prompts.Send(editor, prompt.Text)
}
