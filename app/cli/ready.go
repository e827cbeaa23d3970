package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/doctor"
)

func (c *doctorCommands) readyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "ready", Short: "Before a talk: back up, put the seed tickets back, start and diagnose", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			consent := func(question string) bool { return c.agrees(command.Context(), question) }
			ready, err := c.ready.GetReady(command.Context(), consent, doctor.Diagnosis{Consent: consent, OnWait: c.progress})
			if err != nil {
				return err
			}
			return c.result(ready, ready.OK, func() {
				c.line("The server is running at %s, with the seed tickets.\nThe store as it was: %s\n", ready.URL, ready.Backup)
				for _, leftover := range ready.Leftovers {
					c.line("! %s", leftover)
				}
				if len(ready.Leftovers) == 0 {
					c.line("No gate or limit is left over.\n")
				} else {
					c.line("    → `mcpdesk settings set` or `mcpdesk demo remove` lifts them.\n")
				}
				c.line("%s", strings.TrimSuffix(ready.Diagnosis.Text(), "\n"))
			})
		},
	}
}
