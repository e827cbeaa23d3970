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
	workbenchCommands
	library *prompts.Library
}

type promptFlags struct {
	copy   bool
	editor string // to send it to
}

func (c *promptCommands) promptsCommand() *cobra.Command {
	var f promptFlags
	var ofServer offerFlags
	command := &cobra.Command{
		Use:   "prompts [ID | --server SERVER [NAME [ARG=VALUE...]]]",
		Short: "List or fill in a server's prompts, or copy a canned one for the ticket demo",
		Long: "Without --server, list the canned prompts and your own, or print one.\n" +
			"With --server, --url or -- COMMAND, list that server's prompts, or fill one in.",
		Example: "  mcpdesk prompts 1 --copy\n" +
			"  mcpdesk prompts --server showcase code-review language=go code='x := 1'",
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			args, ofServer.selector.Spec.Command = splitAtDash(command, args)
			if !ofServer.selector.IsZero() {
				return c.serversPrompts(command.Context(), args, ofServer, f)
			}
			if len(args) > 1 || ofServer.complete != "" || ofServer.outcome.save != "" {
				return usage.Errorf("give one prompt's ID, or name the server whose prompt it is with --server")
			}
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
	command.Flags().StringVar(&ofServer.selector.Name, "server", "", "take the prompts of the entry with this `NAME`, or of a URL")
	c.addOfferFlags(command, &ofServer)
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
	if err := c.handOver(prompt, f); err != nil {
		return err
	}
	return c.result(prompt, true, func() { c.line("%s", prompt.Text) })
}

func (c *promptCommands) handOver(prompt assets.Prompt, f promptFlags) error {
	switch {
	case f.editor != "":
		return c.sendPrompt(prompt, f.editor)
	case f.copy:
		return c.copyPrompt(prompt)
	}
	return nil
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
		return fmt.Errorf("cannot reach the clipboard (%w): leave --copy out, and copy the output instead", err)
	}
	c.remark("Copied prompt %s to the clipboard.", prompt.ID)
	return nil
}
