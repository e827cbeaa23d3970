package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mcpdesk/app/doctor"
)

func (c *doctorCommands) readyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "ready", Short: "Get ready for a talk: reset the tickets after a backup, start the server and diagnose it", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return c.getReady(command.Context()) },
	}
}

func (c *doctorCommands) getReady(ctx context.Context) error {
	consent := c.consent(ctx)
	report, err := c.ready.GetReady(ctx, consent, doctor.Diagnosis{Consent: consent, OnWait: c.progress})
	if err != nil {
		return err
	}
	return c.result(report, report.OK, func() {
		c.line("The server is running at %s, with the seed tickets.\nThe store as it was: %s\n", report.URL, report.Backup)
		c.printLeftovers(report.Leftovers)
		c.block(report.Diagnosis.Text())
	})
}

func (c *doctorCommands) printLeftovers(leftovers []string) {
	if len(leftovers) == 0 {
		c.line("No tool is locked or rate-limited.\n")
		return
	}
	for _, leftover := range leftovers {
		c.line("! %s", leftover)
	}
	c.line("    → `mcpdesk settings set` or `mcpdesk demo remove` lifts them.\n")
}
