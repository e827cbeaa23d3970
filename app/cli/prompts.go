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

type promptFlags struct {
	copy   bool
	editor string // to send it to
}

func (c *promptCommands) promptsCommand() *cobra.Command {
	var f promptFlags
	command := &cobra.Command{
		Use: "prompts [ID]", Short: "List, print, copy or send a prompt for any chat", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return c.showPrompt(args[0], f)
			}
			if f.copy || f.editor != "" {
				return usage.Errorf("name a prompt, as in `mcpdesk prompts 1 --copy`")
			}
			return c.listPrompts()
		},
	}
	command.Flags().BoolVar(&f.copy, "copy", false, "put it on the clipboard")
	command.Flags().StringVar(&f.editor, "send", "", "copy it, and open the chat of `EDITOR` (vscode or cursor) with it typed in")
	command.MarkFlagsMutuallyExclusive("copy", "send")
	command.AddCommand(
		&cobra.Command{Use: "add TITLE TEXT", Short: "Keep a prompt of your own", Args: cobra.ExactArgs(2), RunE: c.addPrompt},
		&cobra.Command{Use: "remove ID", Short: "Remove a prompt of your own", Args: cobra.ExactArgs(1), RunE: c.removePrompt},
	)
	return command
}

func (c *promptCommands) addPrompt(_ *cobra.Command, args []string) error {
	prompt, err := c.library.Save(assets.Prompt{Title: args[0], Text: args[1]})
	if err != nil {
		return err
	}
	return c.result(prompt, true, func() { c.line("Saved as prompt %s.", prompt.ID) })
}

func (c *promptCommands) removePrompt(_ *cobra.Command, args []string) error {
	if err := c.library.Delete(args[0]); err != nil {
		return err
	}
	return c.listPrompts()
}

type promptsOutput struct {
	Prompts []assets.Prompt `json:"prompts"`
}

func (c *promptCommands) listPrompts() error {
	all, err := c.library.All()
	if err != nil {
		c.remark("mcpdesk: %v", err)
	}
	return c.result(promptsOutput{Prompts: all}, err == nil, func() { c.printPrompts(all) })
}

func (c *promptCommands) printPrompts(all []assets.Prompt) {
	rows := [][]string{{"ID", "TITLE", "TEACHES"}}
	for _, prompt := range all {
		rows = append(rows, []string{prompt.ID, prompt.Title, prompt.Teaches})
	}
	c.table(rows)
}

func (c *promptCommands) showPrompt(id string, f promptFlags) error {
	prompt, err := c.library.Find(id)
	if err != nil {
		return err
	}
	switch {
	case f.editor != "":
		err = c.sendPrompt(prompt, f.editor)
	case f.copy:
		err = c.copyPrompt(prompt)
	}
	if err != nil {
		return err
	}
	return c.result(prompt, true, func() { c.line("%s", prompt.Text) })
}

// sendPrompt copies the prompt too, since no link says whether it arrived.
func (c *promptCommands) sendPrompt(prompt assets.Prompt, editor string) error {
	if _, err := ideconfig.EditorByID(editor); err != nil {
		return usage.Errorf("%w", err)
	}
	if err := c.copyPrompt(prompt); err != nil {
		c.remark("mcpdesk: %v", err)
	}
	return prompts.Send(editor, prompt.Text)
}

func (c *promptCommands) copyPrompt(prompt assets.Prompt) error {
	if err := clipboard.WriteAll(prompt.Text); err != nil {
		return fmt.Errorf("cannot reach the clipboard (%w): copy the output of `mcpdesk prompts %s` instead", err, prompt.ID)
	}
	c.remark("Copied prompt %s to the clipboard.", prompt.ID)
	return nil
}
