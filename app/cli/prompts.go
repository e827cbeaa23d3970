package cli

import (
	"fmt"

	"github.com/atotto/clipboard"
	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/assets"
	"mcpdesk/ideconfig"
)

func (run *invocation) promptsCommand() *cobra.Command {
	var toClipboard bool
	var editor string
	command := &cobra.Command{
		Use: "prompts [ID]", Short: "List, print, copy or send a prompt for any chat", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			handOver := toClipboard || editor != ""
			if len(args) == 0 && handOver {
				return app.Usagef("name a prompt, as in `mcpdesk prompts 1 --copy`")
			}
			if len(args) == 0 {
				return run.listPrompts()
			}
			prompt, err := run.app.Prompt(args[0])
			if err == nil && handOver {
				err = run.handOver(prompt, editor)
			}
			if err != nil {
				return err
			}
			return run.result(prompt, true, func() { run.line("%s", prompt.Text) })
		},
	}
	command.Flags().BoolVar(&toClipboard, "copy", false, "put it on the clipboard")
	command.Flags().StringVar(&editor, "send", "", "copy it, and open the chat of `EDITOR` (vscode or cursor) with it typed in")
	command.MarkFlagsMutuallyExclusive("copy", "send")
	command.AddCommand(&cobra.Command{
		Use: "add TITLE TEXT", Short: "Keep a prompt of your own", Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			prompt, err := run.app.SavePrompt(assets.Prompt{Title: args[0], Text: args[1]})
			if err != nil {
				return err
			}
			return run.result(prompt, true, func() { run.line("Saved as prompt %s.", prompt.ID) })
		},
	}, &cobra.Command{
		Use: "remove ID", Short: "Remove a prompt of your own", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := run.app.DeletePrompt(args[0]); err != nil {
				return err
			}
			return run.listPrompts()
		},
	})
	return command
}

func (run *invocation) listPrompts() error {
	prompts, err := run.app.Prompts()
	if err != nil {
		run.remark("mcpdesk: %v", err)
	}
	return run.result(struct {
		Prompts []assets.Prompt `json:"prompts"`
	}{prompts}, err == nil, func() {
		rows := [][]string{{"ID", "TITLE", "TEACHES"}}
		for _, prompt := range prompts {
			rows = append(rows, []string{prompt.ID, prompt.Title, prompt.Teaches})
		}
		run.table(rows)
	})
}

// handOver always copies the prompt, since no link says whether it arrived. With an editor, it opens the link too.
func (run *invocation) handOver(prompt assets.Prompt, editor string) error {
	if _, err := ideconfig.EditorByID(editor); editor != "" && err != nil {
		return app.Usagef("%w", err)
	}
	err := clipboard.WriteAll(prompt.Text)
	if err == nil {
		run.remark("Copied prompt %s to the clipboard.", prompt.ID)
	} else {
		err = fmt.Errorf("cannot reach the clipboard (%w): copy the output of `mcpdesk prompts %s` instead", err, prompt.ID)
	}
	if editor == "" {
		return err
	}
	if err != nil {
		run.remark("mcpdesk: %v", err)
	}
	return app.SendPrompt(editor, prompt.Text)
}
